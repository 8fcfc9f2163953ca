"""Every metric, and how it is worked out from counts or scores."""

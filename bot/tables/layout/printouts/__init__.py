"""Results in text that is no table: what a tool printed, a log, or JSON."""

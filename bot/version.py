"""The one place that says which version this is. The package's metadata reads it too."""

VERSION = "0.2.0"

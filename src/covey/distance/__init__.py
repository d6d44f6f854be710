"""The metrics, each written once."""

"""K-prototypes."""

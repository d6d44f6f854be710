"""k-medoids, by FasterPAM."""

"""Whatever refits: choosing k, the verdict and stability."""

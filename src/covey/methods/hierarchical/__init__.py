"""Agglomerative trees: every linkage, their cuts, and the rows kept for placing new ones."""

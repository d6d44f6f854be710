"""Validity indices: how well a given partition fits a table."""

from covey.metrics.fuzzy import fuzzy_indices
from covey.metrics.scores import indices
from covey.metrics.silhouette import silhouette_samples, silhouette_score, silhouette_scorer

__all__ = [
    "fuzzy_indices",
    "indices",
    "silhouette_samples",
    "silhouette_score",
    "silhouette_scorer",
]

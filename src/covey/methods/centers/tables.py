"""Tables that several methods' summaries show."""

from collections.abc import Sequence

import pandas as pd

from covey.arrays import Floats, Ints
from covey.table.matrix import Column, Matrix


def by_column(centers: Floats, columns: Sequence[Column]) -> pd.DataFrame:
    """Return centres under their columns' names and levels."""
    return Matrix(centers, tuple(columns)).to_frame().rename_axis("cluster")


def quartiles_by_cluster(values: Floats, labels: Ints) -> pd.DataFrame:
    """Return what R's `summary` prints of the values, for each cluster."""
    placed = labels >= 0
    groups = pd.Series(values[placed]).groupby(labels[placed])
    table = groups.quantile([0, 0.25, 0.5, 0.75, 1]).unstack()
    table.columns = ["min", "q1", "median", "q3", "max"]
    table.insert(3, "mean", groups.mean())
    return table.rename_axis("cluster")

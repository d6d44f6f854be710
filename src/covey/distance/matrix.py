"""The labelled matrix of distances between a table's rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from covey.distance.inputs import read_measured
from covey.distance.memory import check_fits
from covey.distance.metric import Metric


def distance_matrix(
    data: Any,
    metric: str | Metric = "euclidean",
    column_weights: Mapping[Any, float] | Sequence[float] | None = None,
    *,
    n_jobs: int | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Return the distances between all rows, as R's `dist` and `daisy` compute them.

    A column that is blank in either row is left out, and the others stand for it. Rows that
    share no column are at distance NaN. Time and memory grow as the square of the rows.

    Parameters
    ----------
    data : dataframe or array
        It is not scaled. A pandas index labels the result.
    metric : str
        "euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "canberra", "binary",
        "cosine", "correlation", or "gower", which also measures categories.
    column_weights : mapping or sequence, optional
        Multiplies each column's term. Columns that a mapping omits have weight 1.
    n_jobs : int, optional
        Threads; by default, every core.
    **options
        `p`, the power of "minkowski". `asymmetric_binary`, for "gower": the names of 0/1 columns
        in which two zeros are no sign of likeness.

    Examples
    --------
    >>> towns = pd.DataFrame({"x": [0, 3, 6], "y": [0, 4, 8]}, index=["Ely", "Rye", "Wem"])
    >>> distance_matrix(towns)
          Ely  Rye   Wem
    Ely   0.0  5.0  10.0
    Rye   5.0  0.0   5.0
    Wem  10.0  5.0   0.0
    """
    matrix, fitted = read_measured(data, metric, column_weights, **options)
    check_fits(
        8 * len(matrix) ** 2,
        f"The distance matrix of {len(matrix):,} rows",
        "Take a sample, or give the table itself to KMedoids, Hierarchical or silhouette_score.",
    )
    distances = fitted.points(matrix, keep_undefined=True).square(n_jobs)
    names = data.index if isinstance(data, pd.DataFrame | pd.Series) else None
    return pd.DataFrame(distances, index=names, columns=names, copy=False)

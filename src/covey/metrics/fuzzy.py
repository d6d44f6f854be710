"""Validity indices of a fuzzy partition."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist, pdist
from scipy.special import entr

from covey.arrays import Floats
from covey.distance.inputs import read_measured
from covey.errors import CoveyError, check_number
from covey.metrics.labels import compact
from covey.metrics.scatter import Scatter
from covey.metrics.silhouette import widths_from_sums
from covey.metrics.weights import Counts
from covey.table.frames import in_order_of


def fuzzy_indices(
    X: Any,
    memberships: Any,
    centers: Any,
    m: float = 2.0,
    *,
    alpha: float = 1.0,
    sample_weight: Any = None,
) -> pd.Series:
    """Return `pc`, `pe`, `mpc`, `sil_f`, `xb` and `fukuyama_sugeno`, exactly and in linear time.

    Higher is better for the partition coefficient `pc`, its modified form `mpc` and the fuzzy
    silhouette `sil_f`. Lower is better for the partition entropy `pe`, Xie and Beni's `xb` and
    Fukuyama and Sugeno's index. An undefined index is NaN, and ``.attrs["reasons"]`` says why.

    Parameters
    ----------
    X : dataframe or array
        The rows as they were clustered. Blanks are skipped.
    memberships, centers, m
        A fit's memberships (rows by clusters), centres and fuzziness. Dataframes with labels of
        their own are matched to `X` by those.
    alpha : float
        The fuzzy silhouette weights each row by the gap between its two largest memberships, to
        this power.
    sample_weight : sequence, optional
        A row of weight 3 counts as three copies.

    Examples
    --------
    >>> shares = [[1.0, 0.0], [0.9, 0.1], [0.1, 0.9], [0.0, 1.0]]
    >>> round(float(fuzzy_indices([[0], [1], [5], [6]], shares, [[0.5], [5.5]], 2)["pc"]), 2)
    0.91
    """
    values = read_measured(X, "euclidean")[0].euclidean().values
    m, alpha = check_number("m", m, 1), check_number("alpha", alpha)
    if isinstance(X, pd.DataFrame):
        memberships, centers = _matched(memberships, X.index), _matched(centers, X.columns, axis=1)
    shares, centers = _check_fit(values, memberships, centers)
    counts = Counts.read(sample_weight, len(values))
    kept = (counts.weights > 0) & ~np.isnan(shares).any(axis=1) & ~np.isnan(values).all(axis=1)
    if not kept.any():
        raise CoveyError("No row has both a value and memberships, so there is nothing to score.")
    values, shares, counts = values[kept].astype(np.float64), shares[kept], counts.take(kept)

    weights, k = counts.weights, len(centers)
    pc = np.average((shares**2).sum(axis=1), weights=weights)
    pulls = shares**m * weights[:, None]
    error = (pulls * _squared_distances(values, centers)).sum()
    mean = Scatter(values, np.zeros(len(values), np.intp), weights).centroids
    separation = weights.sum() * pdist(centers, "sqeuclidean").min()
    found = pd.Series(
        {
            "pc": pc,
            "pe": np.average(entr(shares).sum(axis=1), weights=weights),
            "mpc": (k * pc - 1) / (k - 1),
            "sil_f": _fuzzy_silhouette(values, shares, counts, alpha),
            "xb": error / separation if separation else np.nan,
            "fukuyama_sugeno": error - pulls.sum(axis=0) @ ((centers - mean) ** 2).sum(axis=1),
        }
    )
    reasons = {"sil_f": "no two rows lean to different clusters", "xb": "two centres coincide"}
    found.attrs["reasons"] = {name: why for name, why in reasons.items() if np.isnan(found[name])}
    return found


def _matched(given: Any, labels: pd.Index, axis: Literal[0, 1] = 0) -> Any:
    """Put a dataframe's rows or columns in the table's order, if it has the same labels."""
    if not isinstance(given, pd.DataFrame) or isinstance(given.axes[axis], pd.RangeIndex):
        return given
    positions = pd.Series(range(given.shape[axis]), given.axes[axis])
    return given.take(in_order_of(labels, positions).to_numpy(), axis=axis)


def _check_fit(values: Floats, memberships: Any, centers: Any) -> tuple[Floats, Floats]:
    shares, centers = np.asarray(memberships, np.float64), np.asarray(centers, np.float64)
    if centers.shape[1:] != values.shape[1:] or len(centers) < 2 or not np.isfinite(centers).all():
        raise CoveyError(
            f"centers has shape {centers.shape}, but it must hold at least 2 rows "
            f"of {values.shape[1]} finite numbers."
        )
    if shares.shape != (len(values), len(centers)) or ((shares < 0) | (shares > 1 + 1e-6)).any():
        raise CoveyError(
            f"memberships has shape {shares.shape}, but it must be {len(values)} rows by "
            f"{len(centers)} clusters, with values from 0 to 1."
        )
    return shares, centers


def _squared_distances(values: Floats, centers: Floats) -> Floats:
    if not np.isnan(values.min()):
        return cdist(values, centers, "sqeuclidean")
    return np.column_stack([np.nansum((values - center) ** 2, axis=1) for center in centers])


def _fuzzy_silhouette(values: Floats, shares: Floats, counts: Counts, alpha: float) -> float:
    labels = compact(shares.argmax(axis=1))
    second, first = np.sort(shares, axis=1)[:, -2:].T
    weights = counts.weights * (first - second) ** alpha
    if not labels.any() or not weights.any():
        return np.nan
    # Squared distances to a cluster's rows add up from its centroid and its spread alone.
    scatter = Scatter(values, labels, counts.weights)
    sums = scatter.squared_to_centroids * scatter.sizes + scatter.within
    widths = widths_from_sums(sums, labels, scatter.sizes, counts)
    return float(np.average(widths, weights=weights))

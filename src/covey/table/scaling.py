"""The centre and spread by which a column is scaled."""

import numpy as np

from covey.arrays import Floats

SCALINGS = ("standard", "robust", "range", "none")


def measure(values: Floats, method: str, weights: Floats | None = None) -> tuple[float, float]:
    """Return a column's centre and spread, skipping blanks. A constant's spread counts as 1."""
    present = ~np.isnan(values) if weights is None else ~np.isnan(values) & (weights > 0)
    if not present.all():
        values, weights = values[present], None if weights is None else weights[present]
    if method == "none" or not len(values):
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    if low == high or method == "range":
        return low, high - low or 1.0
    if weights is not None and (weights != np.rint(weights)).any():
        weights = weights / weights.mean()  # These are shares, not counts of rows.
    # Between 0 and 1, squares neither overflow nor vanish.
    mean, spread = _mean_and_deviation((values - low) / (high - low), weights)
    if method == "standard":
        return low + mean * (high - low), spread * (high - low)
    lower, median, upper = _quartiles(values, weights)
    return median, upper - lower or spread * (high - low)


def deviation(values: Floats, weights: Floats | None) -> float:
    """Return the standard deviation, which for a constant or for no values is 0."""
    is_varied = np.fmin.reduce(values) < np.fmax.reduce(values)
    return measure(values, "standard", weights)[1] if is_varied else 0.0


def _mean_and_deviation(values: Floats, weights: Floats | None) -> tuple[float, float]:
    n = len(values) if weights is None else weights.sum()
    mean = np.average(values, weights=weights)
    variance = np.average(np.square(values - mean), weights=weights) * n / (n - 1)
    return float(mean), float(np.sqrt(variance))


def _quartiles(values: Floats, weights: Floats | None) -> list[float]:
    """Interpolate as NumPy would if each value were repeated as often as its weight says."""
    shares = np.array([0.25, 0.5, 0.75])
    if weights is None:
        return np.quantile(values, shares).tolist()
    order = np.argsort(values)
    ends = np.cumsum(weights[order])
    ranks = shares * (ends[-1] - 1)
    below, above = (
        values[order[np.searchsorted(ends[:-1], np.floor(ranks) + step, side="right")]]
        for step in (0, 1)
    )
    return (below + (above - below) * (ranks % 1)).tolist()

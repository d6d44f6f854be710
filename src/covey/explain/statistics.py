"""Count, mean, spread and quartiles of one column's observed values."""

import numpy as np

from covey.arrays import Floats

STATISTICS = ["count", "mean", "sd", "min", "q1", "median", "q3", "max"]
_QUANTILES = np.linspace(0, 1, 5)


def summarize(values: Floats, weights: Floats | None = None) -> Floats:
    """Return the `STATISTICS` of the values that are not NaN. A weight counts repeats of a row."""
    if weights is None:
        ordered = np.sort(values)
        ordered = ordered[: ordered.searchsorted(np.nan)]
    else:
        order = np.argsort(values)[: np.count_nonzero(values == values)]
        ordered, weights = values[order], weights[order]
    count = len(ordered) if weights is None else weights.sum()
    if not len(ordered):
        return np.array([0, *[np.nan] * (len(STATISTICS) - 1)])

    places = _QUANTILES * (count - 1)
    around = np.array([np.floor(places), np.ceil(places)])
    if weights is not None:
        around = weights.cumsum().searchsorted(around, side="right")
    below, above = ordered[np.minimum(around, len(ordered) - 1).astype(np.intp)]
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        quartiles = below + (above - below) * (places % 1)
        # Measuring from the median keeps the digits of a column that sits at a large offset.
        deviations = ordered - quartiles[2]
        shift = np.average(deviations, weights=weights)
        deviations -= shift
        squares = np.average(np.square(deviations, out=deviations), weights=weights)
        sd = np.sqrt(squares * count / (count - 1))
    return np.array([count, quartiles[2] + shift, sd, *quartiles])


def as_repeats(weights: Floats) -> Floats:
    """Rescale row weights so that the lightest row that counts stands for at least one row."""
    return weights / min(weights[weights > 0].min(), 1)

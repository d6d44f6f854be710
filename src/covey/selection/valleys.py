"""Tests whether two components of a mixture are really apart, or parts of one lump."""

from itertools import combinations

import numpy as np
from scipy.special import xlogy

from covey.arrays import Floats
from covey.selection.mixture import Components, Mixture
from covey.selection.points import Points

_WIDEST_PEAK = 1.5  # Standard deviations on each side of a mean.
_TUBE = 1.5  # Standard deviations on each side of the line between two means.
_STEPS = 6
_STARTS, _ENDS = np.triu_indices(_STEPS + 1, 2)
_LEAST_CONTRAST = 0.35  # The share of rows whose level would have to change.


def apartness(points: Points, mixture: Mixture) -> Floats:
    """Return, for each pair of components, the evidence that they are apart, in standard errors."""
    evidence = np.zeros((len(mixture), len(mixture)))
    for a, b in combinations(range(len(mixture)), 2):
        evidence[a, b] = evidence[b, a] = max(
            _valley(points, mixture, a, b), _second_contrast(points, mixture.parts, a, b)
        )
    return evidence


def _valley(points: Points, mixture: Mixture, a: int, b: int) -> float:
    """Measure how far the rows thin out, on the line that best tells `a` from `b`.

    The thinnest stretch between the two means is compared with the sparser of the two peaks.
    """
    covariances = mixture.parts.covariances[[a, b]]
    precision = np.linalg.inv(covariances.mean(axis=0))
    offsets = mixture.parts.means - mixture.parts.means[a]
    squared_length = offsets[b] @ precision @ offsets[b]
    if squared_length < 1:
        return 0.0
    direction = precision @ offsets[b] / squared_length
    values = points.numbers - mixture.parts.means[a]
    along = values @ direction  # 0 at one mean and 1 at the other.
    spreads = np.sqrt(covariances @ direction @ direction)
    halves = spreads * min(_WIDEST_PEAK, 0.5 / spreads.sum())
    own = mixture.memberships[a] + mixture.memberships[b]
    peaks = (np.abs(along - [[0], [1]]) <= halves[:, None]) @ (points.mass * own)

    # A neighbour that claims the rows between the two would leave a false valley, so its rows
    # count there too if they lie near the line.
    sideways = offsets - np.outer(offsets @ direction, offsets[b])
    normals = sideways @ precision
    lengths = np.sqrt(np.abs((normals * sideways).sum(axis=1, keepdims=True)))
    near = np.abs(normals @ values.T) <= _TUBE * lengths
    near[[a, b]] = True
    mass = points.mass * (near * mixture.memberships).sum(axis=0)

    edges = np.linspace(halves[0], 1 - halves[1], _STEPS + 1)
    below = np.cumsum(
        np.bincount(np.searchsorted(edges, along), mass, _STEPS + 2), dtype=np.float64
    )
    counts, widths = below[_ENDS] - below[_STARTS], edges[_ENDS] - edges[_STARTS]
    return float(_shortfall(counts, widths, peaks[:, None], 2 * halves[:, None]).min(axis=0).max())


def _shortfall(count: Floats, width: Floats, peak: Floats, peak_width: Floats) -> Floats:
    """Return the signed root of the likelihood ratio against equal density in two windows."""
    total = count + peak + 1e-9
    expected, of_peak = (total * own / (width + peak_width) for own in (width, peak_width))
    deviance = 2 * (xlogy(count, count / expected) + xlogy(peak, peak / of_peak))
    return np.sign(expected - count) * np.sqrt(np.maximum(deviance, 0))


def _second_contrast(points: Points, parts: Components, a: int, b: int) -> float:
    """Measure the difference in the category that differs second most.

    Any one category can be cut in two; it takes two that agree to show separate groups.
    """
    n_levels = points.levels.max(axis=0)
    if len(n_levels) < 2:
        return 0.0
    firsts = np.cumsum(n_levels) - n_levels
    sizes, shares = parts.sizes[[a, b]], np.exp(parts.log_shares[[a, b]])
    change = shares[1] - shares[0]
    variances = sizes @ shares / sizes.prod()
    z = np.sqrt(np.add.reduceat(change**2 / variances, firsts)) - np.sqrt(n_levels - 1)
    large = np.add.reduceat(np.abs(change), firsts) / 2 >= _LEAST_CONTRAST
    return float(np.sort(z * large)[-2])

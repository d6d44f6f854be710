"""Tells overlapping Gaussian groups from the pieces that a mixture cuts a flat or skewed lump into.

Both are two or three standard deviations apart, with too shallow a valley for a count to show. But
a Gaussian group tails off on its far side, where a flat lump ends short and a skewed one runs on.
"""

from typing import NamedTuple

import numpy as np

from covey.arrays import Bools
from covey.selection.mixture import Mixture
from covey.selection.points import Points

_TAIL, _TAIL_SHARE = 2.0, 0.02275  # A Gaussian has this share beyond this many deviations.
# In standard deviations. Groups that are not clearly apart are counted only if their tails should
# hold a few rows each. They prove nothing, since one lopsided lump can look just the same.
_CLEAR_SEPARATION, _LEAST_SEPARATION = 2.7, 2.0
_MOST_SPREAD_RATIO = 1.5
_FULLNESS = (0.7, 1.4)  # Rows in all the tails together, over those expected.
_MOST_SHORTFALL = 2.5  # Standard errors by which any one tail may fall short.
_FAIR_TAIL, _TELLING_TAIL = 3, 6


class Bells(NamedTuple):
    """Whether close components look like Gaussian groups, and whether enough rows say so."""

    plausible: bool = False
    proven: bool = False


def check_bells(points: Points, mixture: Mixture, close: Bools) -> Bells:
    """Examine each pair of components that `close` marks, on the line that best parts the two."""
    sizes, means, covariances, _ = mixture.parts
    counts, expected = [], []
    is_clear = (
        not points.levels.size
    )  # Any one category that is cut in two looks like a clean split.
    for own, other in np.argwhere(close & ~np.eye(len(mixture), dtype=bool)):
        pair, step = covariances[[own, other]], means[own] - means[other]
        outwards = np.linalg.solve(pair.mean(axis=0), step)
        spread, other_spread = np.sqrt(pair @ outwards @ outwards)
        if outwards @ step < _LEAST_SEPARATION**2 or spread > _MOST_SPREAD_RATIO * other_spread:
            return Bells()
        is_clear &= bool(outwards @ step >= _CLEAR_SEPARATION**2)
        in_tail = (points.numbers - means[own]) @ outwards > _TAIL * spread
        counts.append(in_tail @ (points.mass * mixture.memberships[own]))
        expected.append(_TAIL_SHARE * sizes[own])
    if not counts or not (is_clear or np.mean(expected) >= _FAIR_TAIL):
        return Bells()
    shortfall = (np.subtract(expected, counts) / np.sqrt(expected)).max()
    is_full = _FULLNESS[0] <= sum(counts) / sum(expected) <= _FULLNESS[1]
    plausible = bool(is_full and shortfall <= _MOST_SHORTFALL)
    return Bells(plausible, plausible and is_clear and bool(min(counts) >= _TELLING_TAIL))

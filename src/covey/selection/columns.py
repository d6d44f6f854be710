"""The distribution of one column of numbers: its ties, and whether it has one hump or two."""

import numpy as np
from scipy.optimize import isotonic_regression

from covey.arrays import Bools, Floats, Ints

FEW_VALUES = 10
"""A column with no more values than this holds scores or codes, not measurements."""

_GAP_IN_STEPS = 2.01  # One absent score, as between 2 and 4, is no gap.
_FEWEST_IN_LUMP, _LEAST_LUMP = 15, 0.05
_FEWEST_IN_PILE = 5  # Times as many rows as any other value has.
_NEARLY = 0.1  # In standard deviations.
_LEAST_SIDE = 0.1
_TWO_HUMPS = 0.8
_CLEAR_DIP = 1.5  # Fewer than one flat column in 200 reaches this.


def count_values(values: Floats) -> Ints:
    """Count each column's distinct values, blanks aside."""
    ordered = np.sort(values, axis=0)
    return (np.diff(ordered, axis=0) > 0).sum(axis=0) + ~np.isnan(ordered[0])


def spread_ties(column: Floats, rng: np.random.Generator) -> Floats:
    """Undo rounding: spread equal values evenly, half-way to their neighbours on each side."""
    order = rng.permutation(np.flatnonzero(~np.isnan(column)))
    order = order[np.argsort(column[order], kind="stable")]
    rises = np.diff(column[order])
    if rises.all() or not rises.any():
        return column
    firsts = np.flatnonzero(np.concatenate([[1], rises]))
    counts, steps = np.diff(firsts, append=len(order)), rises[firsts[1:] - 1]
    before, after = np.concatenate([steps[:1], steps]), np.concatenate([steps, steps[-1:]])
    # A step much longer than the one beside it is a real gap, and stays open.
    below, above = np.minimum(before, 2 * after), np.minimum(after, 2 * before)
    own = np.repeat(np.arange(len(firsts)), counts)
    share = (np.arange(len(order)) - firsts[own] + 0.5) / counts[own]
    spread = column.copy()
    spread[order] += np.where(counts[own] > 1, share * (below + above)[own] - below[own], 0) / 2
    return spread


def without_imputed(column: Floats) -> Floats:
    """Blank a pile of values at the mean or median of the others, where blanks were filled in."""
    values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    if len(values) <= FEW_VALUES:
        return column
    second, most = np.sort(counts)[-2:]
    if most < _FEWEST_IN_PILE * second:
        return column
    is_piled = column == values[counts.argmax()]
    others = column[~is_piled & ~np.isnan(column)]
    offsets = np.abs(values[counts.argmax()] - np.array([others.mean(), np.median(others)]))
    return np.where(is_piled, np.nan, column) if offsets.min() < _NEARLY * others.std() else column


def is_in_lumps(column: Floats, mass: Floats) -> bool:
    """Tell whether a column has just two values, or a few with a gap, and many rows each side."""
    seen = ~np.isnan(column)
    values, ties = np.unique(column[seen], return_inverse=True)
    if not 1 < len(values) <= FEW_VALUES:
        return False
    steps, below = np.diff(values), np.bincount(ties, mass[seen]).cumsum()
    beside = np.minimum(np.append(steps[1:], np.inf), np.append(np.inf, steps[:-1]))
    is_gap = (steps > _GAP_IN_STEPS * beside) | (len(values) == 2)
    if np.diff([-1, *np.flatnonzero(is_gap), len(steps)]).min() > 1:
        return False  # With several values between any two gaps, those are humps.
    smaller_side = np.minimum(below, below[-1] - below)[:-1]
    return bool((is_gap & (smaller_side >= max(_FEWEST_IN_LUMP, _LEAST_LUMP * below[-1]))).any())


def one_humped(ordered: Floats) -> Floats:
    """Move sorted values so that their density only rises to one mode, and then only falls.

    This is Grenander's estimate: the steps between values shrink up to the mode, then grow.
    """
    steps = np.diff(ordered)
    if len(steps) < 2:
        return ordered
    window = max(len(ordered) // 4, 1)
    mode = int(np.argmin(ordered[window:] - ordered[:-window])) + (window + 1) // 2
    mode = min(mode, len(steps) - 1)
    rising = isotonic_regression(steps[:mode], increasing=False).x
    falling = isotonic_regression(steps[mode:]).x
    return ordered[0] + np.cumsum(np.concatenate([[0], rising, falling]))


def has_humps(values: Floats) -> Bools:
    """Mark the columns that seem to have two humps or more."""
    ordered = np.sort(values, axis=0)
    dips = np.array([_dip(column) for column in ordered.T])
    return (dips > _CLEAR_DIP) | (_split_shares(ordered) > _TWO_HUMPS)


def _dip(ordered: Floats) -> float:
    """Return Kolmogorov's distance from the nearest single hump, times the root of the count."""
    ranks = np.searchsorted(one_humped(ordered), ordered)
    return float(np.abs(ranks - np.arange(len(ordered))).max() / np.sqrt(len(ordered)))


def _split_shares(ordered: Floats) -> Floats:
    """Return the share of each column's variance that its best cut in two explains.

    It is 0.64 for a Gaussian and 0.75 for a flat column. More than that suggests two humps.
    """
    n = len(ordered)
    centered = ordered - ordered.mean(axis=0)
    left = np.arange(1, n)[:, None]
    between = np.cumsum(centered, axis=0)[:-1] ** 2 * n / (left * (n - left))
    skipped = int(_LEAST_SIDE * (n - 1))
    return between[skipped : n - 1 - skipped].max(axis=0) / (centered**2).sum(axis=0)

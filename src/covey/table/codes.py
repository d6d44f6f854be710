"""Numbers that stand for a missing value, such as 999 among ages or -1 among scores."""

import numpy as np

from covey.arrays import Bools, Floats

FEWEST_SHARING = 5
"""Fewer rows with one odd value may be chance."""

_SAMPLED = 1000
_NINES = np.array([10.0**digits - less for digits in range(2, 13) for less in (1, 2, 3)])
_SURVEY_CODES = [-9, 77, 88, 777, 888, 7777, 8888]
_INSTRUMENT_CODES = [-999.25, 32767, -32768, 65535, 2**31 - 1, -(2**31)]
_CODES = np.concatenate(
    [_NINES, -_NINES, _NINES[::3] + 0.9, -_NINES[::3] - 0.9, _SURVEY_CODES, _INSTRUMENT_CODES]
)
_BELOW_ZERO, _ABOVE_A_SCALE = np.arange(-9.0, 0), np.arange(7.0, 10)
_IN_CODEBOOKS = [-9, -8, -7, -3, -2, -1]
_MOST_DECLINING = 0.25
_GAP_IN_STEPS = 2


def are_codes(values: Floats, low: float, high: float) -> Bools:
    """Flag the usual codes that lie well outside the range, or below zero when nothing else is."""
    margin = 2 * (high - low) or np.inf
    apart = (values > high + margin) | (values < low - margin) | ((values <= -99) & (low >= 0))
    return apart & np.isin(values, _CODES)


def without_codes(ordered: Floats) -> tuple[Floats, tuple[float, ...]]:
    """Take the codes out of sorted values. Also list those that `are_codes` could not know."""
    ordered = _without_usual_codes(ordered)
    first = _count_negative_codes(ordered)
    stop = len(ordered) - _count_codes_above_a_scale(ordered[first:])
    small = np.unique(np.concatenate([ordered[:first], ordered[stop:]]))
    return ordered[first:stop], tuple(small.tolist())


def are_prices(values: Floats) -> bool:
    """Where prices such as 9, 19 and 49 are the rule, one of 99 or 499 is just a dearer plan."""
    distinct = np.unique(values[values != 0])
    return len(distinct) > 1 and bool((np.floor(distinct) % 10 == 9).mean() > 0.7)


def _without_usual_codes(ordered: Floats) -> Floats:
    starts, stops = (np.searchsorted(ordered, _CODES, side) for side in ("left", "right"))
    if (starts == stops).all():
        return ordered
    suspect = np.zeros(len(ordered), dtype=bool)
    for start, stop in zip(starts, stops, strict=True):
        suspect[start:stop] = True
    others = ordered[~suspect]
    if not len(others) or are_prices(_some(others)):
        return ordered
    suspect[suspect] = are_codes(ordered[suspect], float(others[0]), float(others[-1]))
    return ordered[~suspect]


def _count_negative_codes(ordered: Floats) -> int:
    """Count a survey's -1 to -9: the only negative values, with a gap between them and the rest."""
    count = int(np.searchsorted(ordered, 0))
    if not FEWEST_SHARING <= count < len(ordered) or ordered[0] < _BELOW_ZERO[0]:
        return 0
    codes, others = np.unique(ordered[:count]), np.unique(_some(ordered[count:]))
    # A scale from -2 to 2 may skip its 0, and a group of rows may lie below zero.
    is_mirrored = codes[-1] == -ordered[count] and codes[0] == -ordered[-1]
    if len(others) < 2 or is_mirrored or not _look_like_codes(codes, count / len(ordered)):
        return 0
    return count * bool(ordered[count] - codes[-1] >= _GAP_IN_STEPS * np.median(np.diff(others)))


def _look_like_codes(negatives: Floats, share_of_rows: float) -> bool:
    """Tell one code, or a few of those that codebooks list, from measurements."""
    if len(negatives) == 1:
        return bool(negatives[0] in _BELOW_ZERO)
    return share_of_rows < _MOST_DECLINING and bool(np.isin(negatives, _IN_CODEBOOKS).all())


def _count_codes_above_a_scale(ordered: Floats) -> int:
    """Count a survey's 9, and any 7 and 8, beyond a gap above scores such as 1 to 5."""
    if ordered[-1] != 9 or ordered[0] not in (0, 1) or (ordered == 9).sum() < FEWEST_SHARING:
        return 0
    values = np.unique(ordered)
    n_scores = np.count_nonzero(values == values[0] + np.arange(len(values)))
    if n_scores < 2 or not np.isin(values[n_scores:], _ABOVE_A_SCALE).all():
        return 0
    return int(np.count_nonzero(ordered > values[n_scores - 1]))


def _some(ordered: Floats) -> Floats:
    return ordered[:: max(1, len(ordered) // _SAMPLED)]

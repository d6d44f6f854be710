"""Numbers that stand for a missing value, such as 999 among ages or -1 among scores."""

from collections.abc import Sequence

import numpy as np

from covey.arrays import Bools, Floats

_FEWEST_SHARING = 5  # Fewer rows with one odd value may be chance.
_SAMPLED = 1000
_NINES = np.array([10.0**digits - less for digits in range(2, 13) for less in (1, 2, 3)])
_SURVEY_CODES = [-9, 77, 88, 777, 888, 7777, 8888]
_INSTRUMENT_CODES = [-999.25, 32767, -32768, 65535, 2**31 - 1, -(2**31)]
_WITH_DECIMAL = np.concatenate([_NINES[::3] + 0.9, _NINES[:12:3].astype(np.float32) + 0.9])
_CODES = np.concatenate(
    [_NINES, -_NINES, _WITH_DECIMAL, -_WITH_DECIMAL, _SURVEY_CODES, _INSTRUMENT_CODES]
)
_BELOW_ZERO, _ABOVE_A_SCALE = [-9, -8, -7, -3, -2, -1], [7, 8, 9]
_MOST_CODED = 0.25  # More of the rows are a group of their own, unless they share a -1 or a -9.
_GAP_IN_STEPS = 2
_APART, _TIGHT = 2.5, 0.35  # In standard deviations of the other rows.


def are_usual_codes(values: Floats, low: float, high: float) -> Bools:
    """Flag the usual codes that lie well outside the range, or below zero when nothing else is."""
    margin = 2 * (high - low) or np.inf
    apart = (values > high + margin) | (values < low - margin) | ((values <= -99) & (low >= 0))
    return apart & np.isin(values, _CODES)


def without_codes(ordered: Floats) -> tuple[Floats, tuple[float, ...]]:
    """Take the codes out of sorted values. Also list the small ones, the column's own."""
    ordered = _without_usual_codes(ordered)
    first = _count_negative_codes(ordered)
    stop = len(ordered) - _count_codes_above_a_scale(ordered[first:])
    small = np.unique(np.concatenate([ordered[:first], ordered[stop:]]))
    return ordered[first:stop], tuple(small.tolist())


def are_a_group(rows: Bools, others: Sequence[Floats]) -> bool:
    """Tell whether some rows lie apart or close together in another column.

    Their small "codes" are then likelier to be that group's own values.
    """
    for values in others:
        own, rest = (values[side & ~np.isnan(values)] for side in (rows, ~rows))
        if len(own) < _FEWEST_SHARING or len(rest) < 2:
            continue
        spread = rest.std()
        is_tight = len(own) >= 2 * _FEWEST_SHARING and own.std() < _TIGHT * spread
        if is_tight or abs(np.median(own) - np.median(rest)) > _APART * spread:
            return True
    return False


def are_prices(values: Floats) -> bool:
    """Where prices such as 9, 19 and 49 are the rule, one of 99 or 499 is just a dearer plan."""
    distinct = np.unique(values[values != 0])
    is_a_list = len(distinct) > 1 or (len(distinct) == 1 and not values.all())
    return is_a_list and bool((np.floor(distinct) % 10 == 9).mean() > 0.7)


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
    suspect[suspect] = are_usual_codes(ordered[suspect], float(others[0]), float(others[-1]))
    return ordered[~suspect]


def _count_negative_codes(ordered: Floats) -> int:
    """Count a survey's -1 to -9: the only negative values, with a gap between them and the rest."""
    count = int(np.searchsorted(ordered, 0))
    if not _FEWEST_SHARING <= count < len(ordered) or ordered[0] < min(_BELOW_ZERO):
        return 0
    codes, others = np.unique(ordered[:count]), np.unique(_some(ordered[count:]))
    # A scale from -2 to 2 may skip its 0, as do sales and returns.
    is_mirrored = codes[-1] == -ordered[count] and len(codes) > 1
    is_a_group = count >= _MOST_CODED * len(ordered) and codes.tolist() not in ([-1], [-9])
    if len(others) < 2 or is_mirrored or is_a_group or not np.isin(codes, _BELOW_ZERO).all():
        return 0
    return count * bool(ordered[count] - codes[-1] >= _GAP_IN_STEPS * np.median(np.diff(others)))


def _count_codes_above_a_scale(ordered: Floats) -> int:
    """Count a survey's 9, and any 7 and 8, beyond a gap above scores such as 1 to 5."""
    if ordered[-1] != 9 or ordered[0] not in (0, 1) or (ordered == 9).sum() < _FEWEST_SHARING:
        return 0
    values = np.unique(ordered)
    n_scores = np.count_nonzero(values == values[0] + np.arange(len(values)))
    if n_scores < 2 or not np.isin(values[n_scores:], _ABOVE_A_SCALE).all():
        return 0
    count = int(np.count_nonzero(ordered > values[n_scores - 1]))
    # Scores of 1 to 3 and 7 to 9 may be the two ends of one scale.
    is_polarized = values[n_scores - 1] == 3 and len(values) - n_scores == len(_ABOVE_A_SCALE)
    return 0 if is_polarized or count >= _MOST_CODED * len(ordered) else count


def _some(ordered: Floats) -> Floats:
    return ordered[:: max(1, len(ordered) // _SAMPLED)]

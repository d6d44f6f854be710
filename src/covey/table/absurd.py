"""Tells absurd values from honest long tails and from small clusters that lie far away.

A tail thins out gradually, so each value has a neighbour not much nearer the median. An absurd
value lies beyond a gap, or is a code such as 999 that stands for "missing". Five or more rows that
lie together beyond a gap are a cluster, and so are over ten that are alike in order of magnitude.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.arrays import Bools, Floats
from covey.table.codes import are_a_group, are_prices, are_usual_codes, without_codes
from covey.table.columnwise import map_columns
from covey.table.scaling import measure

GAP = 5.0
"""An absurd value lies this many times farther from the median than every sound one, or more."""

SKEWED_GAP = 100.0
"""The same for a column whose logarithm is taken, since that tames a tail."""

SMALLEST_CLUSTER = 5

_SMALL_TABLE = 30  # With fewer values, one alone may well stand for a whole group.
_LONG_TAIL_GAP = 15.0
_SHARED_GAP = 30.0
_VAST_GAP = 1000.0
_TOGETHER = 5.0  # In standard deviations of the other rows.
_ALIKE = 3.0  # A ratio of distances from the median.
_FEW_ROWS = 10
_WITNESSES = 16  # Columns in which rows with small codes may show that they are a group.
_UNLIKELY = 1e-3


@dataclass(frozen=True)
class Bounds:
    """A column's sound values run from `low` to `high`. Past `floor` or `ceiling` is absurd.

    So are the usual codes for "missing", and the column's own `codes`.
    """

    low: float
    high: float
    floor: float
    ceiling: float
    codes: tuple[float, ...] = ()

    def holds(self, values: Floats) -> Bools:
        return (values >= self.low) & (values <= self.high)

    def flag(self, values: Floats) -> Bools:
        absurd = (values < self.low) | (values > self.high)
        if len(outside := values[absurd]):
            beyond = (outside < self.floor) | (outside > self.ceiling)
            absurd[absurd] = beyond | self.flag_codes(outside)
        return absurd

    def flag_codes(self, values: Floats) -> Bools:
        return are_usual_codes(values, self.low, self.high) | np.isin(values, self.codes)


class Extent(NamedTuple):
    """A column's bounds. Those of the `bulk` leave out any far cluster that `sound` takes in."""

    sound: Bounds
    bulk: Bounds


def learn_bounds(
    columns: Sequence[Floats], gaps: Sequence[float], literal: Collection[int] = ()
) -> list[Extent]:
    """Find the bounds of each column of numbers. None may be all blank.

    The columns at the positions `literal` hold no codes.
    """

    def alone(j: int) -> Bounds:
        bounds = _bounds_alone(columns[j], gaps[j], is_literal=j in literal)
        others = [values for i, values in enumerate(columns[:_WITNESSES]) if i != j]
        if bounds.codes and are_a_group(np.isin(columns[j], bounds.codes), others):
            return _bounds_alone(columns[j], gaps[j], is_literal=True)
        return bounds

    bulks = map_columns(alone, range(len(columns)), max(map(len, columns), default=0))
    widened = dict(_take_in_clusters(columns, bulks))
    return [Extent(widened.get(j, bulk), bulk) for j, bulk in enumerate(bulks)]


def _take_in_clusters(
    columns: Sequence[Floats], bulks: Sequence[Bounds]
) -> Iterator[tuple[int, Bounds]]:
    """Yield the position and the wider bounds of each column in which a cluster lies far out."""
    far = {j: flags for j, values in enumerate(columns) if (flags := _far(values, bulks[j])).any()}
    rows = np.flatnonzero(np.any(list(far.values()), axis=0))
    if len(rows) < SMALLEST_CLUSTER:
        return
    sound = [columns[j][bulks[j].holds(columns[j])] for j in far]
    spreads = np.array([measure(values, "standard")[1] for values in sound])
    medians = np.array([np.median(values) for values in sound])
    cells = np.column_stack([columns[j][rows] for j in far])
    is_far = np.column_stack([flags[rows] for flags in far.values()])
    scores = (np.where(np.isnan(cells), medians, cells) - medians) / spreads
    together = _lie_together(scores, _TOGETHER) | _form_a_population(scores, cells, is_far, sound)
    for i, j in enumerate(far):
        members = together & is_far[:, i]
        only_here = (is_far[members].sum(axis=1) == 1).all()
        if only_here and (not members.any() or _are_slips(cells[members, i], sound[i], spreads[i])):
            continue
        yield j, _widened(bulks[j], cells[members, i], float(medians[i]))


def _bounds_alone(values: Floats, gap: float, *, is_literal: bool) -> Bounds:
    ordered = np.sort(values)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    ordered, codes = (ordered, ()) if is_literal else without_codes(ordered)
    median = float(ordered[len(ordered) // 2])
    distances = np.sort(np.abs(ordered - median), kind="stable")  # Merges two sorted runs.
    # Where most rows share one value, the others set the scale.
    distances = distances[np.searchsorted(distances, 0, side="right") :]
    if len(distances) < SMALLEST_CLUSTER - 1:
        gap = _VAST_GAP
    if len(distances) < 2:
        return Bounds(float(ordered[0]), float(ordered[-1]), -np.inf, np.inf, codes)
    reach = _reach(distances, gap)
    sound = ordered[np.abs(ordered - median) <= reach]
    return Bounds(float(sound[0]), float(sound[-1]), median - reach, median + reach, codes)


def _reach(distances: Floats, gap: float) -> float:
    """Return how far from the median a sound value may lie, given the sorted distances."""
    n = len(distances)
    gap *= max(1, _SMALL_TABLE / n)
    n_beyond = np.arange(max(1, int(0.3 * n)), -1, -1)
    inner = distances[n - n_beyond - 1]
    outer = np.append(inner[1:], np.inf)
    # The longer a tail already is, the wider the gaps that it leaves by chance.
    needed = np.maximum(gap, np.minimum(inner / distances[n // 2], _LONG_TAIL_GAP))
    # Slips of many sizes can form a ladder with no wide gap, far above the other values.
    needed[(outer / _VAST_GAP > distances[int(0.9 * (n - 1))]) & (n_beyond > 0)] = gap
    # Many rows are a population of their own, unless they are vastly far away.
    are_many = n_beyond > max(0.05 * n, min(_FEW_ROWS, 0.2 * n), 1)
    # One value that they all share, in a column of many values, is a code.
    is_shared = (outer == distances[-1]) & (np.count_nonzero(np.diff(distances)) > _SMALL_TABLE)
    needed[are_many] = np.where(is_shared[are_many], _SHARED_GAP, _VAST_GAP)
    first = np.argmax(outer / needed > inner)
    return float(inner[first]) * float(needed[first])


def _far(values: Floats, bounds: Bounds) -> Bools:
    """Flag the absurd values that could yet prove to be a cluster."""
    far = (values < bounds.floor) | (values > bounds.ceiling)
    far[far] = ~bounds.flag_codes(values[far])
    return far


def _form_a_population(scores: Floats, cells: Floats, is_far: Bools, sound: list[Floats]) -> Bools:
    """Flag the rows that lie together at their own scale, as wholesalers do among shoppers."""
    magnitudes = np.maximum(np.abs(scores) / _TOGETHER, 1)
    alike = _lie_together(np.sign(scores) * np.log(magnitudes), np.log(_ALIKE))
    alike &= (magnitudes < _VAST_GAP).all(axis=1)
    members = is_far & alike[:, None]
    are_honest = [
        rows.sum() > _FEW_ROWS and not _are_in_other_units(values[rows], others)
        for rows, values, others in zip(members.T, cells.T, sound, strict=True)
    ]
    return np.count_nonzero(members[:, are_honest], axis=1) > 0


def _are_in_other_units(far: Floats, sound: Floats) -> bool:
    """Tell whether the far values are like the others but for a power of ten, as grams are."""
    from scipy.stats import ks_2samp

    if not (sound := sound[sound != 0]).size or not (far := far[far != 0]).size:
        return False
    power = np.rint(np.log10(np.median(np.abs(far)) / np.median(np.abs(sound))))
    return bool(ks_2samp(far / 10**power, sound, method="asymp").pvalue > _UNLIKELY)


def _lie_together(points: Floats, radius: float) -> Bools:
    """Flag the points that have four others close by, and those close to such a point."""
    from scipy.spatial import KDTree

    distinct, inverse, copies = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    tree = KDTree(distinct)
    _, near = tree.query(distinct, SMALLEST_CLUSTER, p=np.inf, distance_upper_bound=radius)
    # The tree gives the position after the last for a neighbour that it did not find.
    is_core = np.append(copies, 0)[near].sum(axis=1) >= SMALLEST_CLUSTER
    return np.append(is_core, False)[near].any(axis=1)[inverse]


def _are_slips(far: Floats, sound: Floats, spread: float) -> bool:
    """Tell whether values that are far in one column only are a code or lost decimal points."""
    distinct = np.unique(far)
    is_code = 2 * len(distinct) < len(far) and (np.diff(distinct) > _TOGETHER * spread).all()
    lost_points = (far == np.rint(far)).all() and (sound != np.rint(sound)).mean() > 0.5
    return bool((is_code or lost_points) and distinct.any() and not are_prices(sound))


def _widened(bounds: Bounds, members: Floats, median: float) -> Bounds:
    """Take in a cluster. A value is then absurd only beyond a gap from that."""
    low, high = min(bounds.low, float(members.min())), max(bounds.high, float(members.max()))
    floor, ceiling = (median + GAP * (end - median) for end in (low, high))
    return Bounds(low, high, min(bounds.floor, floor), max(bounds.ceiling, ceiling), bounds.codes)

"""Tells absurd values from honest long tails and from small clusters that lie far away.

A tail thins out gradually, so each value has a neighbour not much nearer the median. An absurd
value lies beyond a gap, or is a run of nines that stands for "missing". Five or more rows that
lie together beyond a gap are a cluster.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Bools, Floats
from covey.table.scaling import measure

GAP = 5.0
"""An absurd value lies this many times farther from the median than every sound one, or more."""

SKEWED_GAP = 100.0
"""The same for a column whose logarithm is taken, since that tames a tail."""

SMALLEST_CLUSTER = 5

_SMALL_TABLE = 30  # With fewer values, one alone may well stand for a whole group.
_LONG_TAIL_GAP = 15.0
_VAST_GAP = 1000.0
_TOGETHER = 5.0  # In standard deviations of the other rows.
_NINES = np.array([10.0**digits - less for digits in range(2, 13) for less in (1, 2, 3)])
_CODES = np.concatenate([_NINES, -_NINES, _NINES[::3] + 0.9, -_NINES[::3] - 0.9, [-9.0]])


@dataclass(frozen=True)
class Bounds:
    """A column's sound values run from `low` to `high`. Past `floor` or `ceiling` is absurd."""

    low: float
    high: float
    floor: float
    ceiling: float

    def flag(self, values: Floats) -> Bools:
        absurd = (values < self.low) | (values > self.high)
        outside = values[absurd]
        beyond = (outside < self.floor) | (outside > self.ceiling)
        absurd[absurd] = beyond | _are_codes(outside, self.low, self.high)
        return absurd


def learn_bounds(columns: Sequence[Floats], gaps: Sequence[float]) -> list[Bounds]:
    """Find the bounds of each column of numbers. None may be all blank."""
    bounds = [_bounds_alone(values, gap) for values, gap in zip(columns, gaps, strict=True)]
    far = {j: flags for j, values in enumerate(columns) if (flags := _far(values, bounds[j])).any()}
    if not far:
        return bounds
    rows = np.flatnonzero(np.any(list(far.values()), axis=0))
    if len(rows) < SMALLEST_CLUSTER:
        return bounds
    sound = [
        columns[j][(columns[j] >= bounds[j].low) & (columns[j] <= bounds[j].high)] for j in far
    ]
    spreads = np.array([measure(values, "standard")[1] for values in sound])
    cells = np.column_stack([columns[j][rows] for j in far])
    is_far = np.column_stack([flags[rows] for flags in far.values()])
    medians = np.array([np.median(values) for values in sound])
    together = _lie_together((np.where(np.isnan(cells), medians, cells) - medians) / spreads)
    for i, j in enumerate(far):
        members = together & is_far[:, i]
        only_here = not (is_far[members].sum(axis=1) > 1).any()
        if members.any() and not (
            only_here and _are_slips(cells[members, i], sound[i], spreads[i])
        ):
            bounds[j] = _widened(bounds[j], cells[members, i], _TOGETHER * spreads[i])
    return bounds


def _bounds_alone(values: Floats, gap: float) -> Bounds:
    ordered = np.sort(values)
    ordered = _without_codes(ordered[: np.searchsorted(ordered, np.nan)])
    median = float(ordered[len(ordered) // 2])
    distances = np.sort(np.abs(ordered - median), kind="stable")  # Merges two sorted runs.
    # Where most rows share one value, the others set the scale.
    distances = distances[np.searchsorted(distances, 0, side="right") :]
    if len(distances) < SMALLEST_CLUSTER - 1:
        return Bounds(float(ordered[0]), float(ordered[-1]), -np.inf, np.inf)
    reach = _reach(distances, gap)
    sound = ordered[np.abs(ordered - median) <= reach]
    return Bounds(float(sound[0]), float(sound[-1]), median - reach, median + reach)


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
    needed[n_beyond > max(0.05 * n, min(10, 0.2 * n), 1)] = _VAST_GAP
    first = np.argmax(outer / needed > inner)
    return float(inner[first]) * float(needed[first])


def _without_codes(ordered: Floats) -> Floats:
    starts, stops = (np.searchsorted(ordered, _CODES, side) for side in ("left", "right"))
    if (starts == stops).all():
        return ordered
    suspect = np.zeros(len(ordered), dtype=bool)
    for start, stop in zip(starts, stops, strict=True):
        suspect[start:stop] = True
    others = ordered[~suspect]
    if not len(others):
        return ordered
    suspect[suspect] = _are_codes(ordered[suspect], float(others[0]), float(others[-1]))
    return ordered[~suspect]


def _are_codes(values: Floats, low: float, high: float) -> Bools:
    """Flag runs of nines that lie well outside the range, or below zero when nothing else does."""
    margin = 2 * (high - low) or np.inf
    apart = (values > high + margin) | (values < low - margin) | ((values <= -99) & (low >= 0))
    return apart & np.isin(values, _CODES)


def _far(values: Floats, bounds: Bounds) -> Bools:
    """Flag the absurd values that could yet prove to be a cluster."""
    far = (values < bounds.floor) | (values > bounds.ceiling)
    far[far] = ~_are_codes(values[far], bounds.low, bounds.high)
    return far


def _lie_together(points: Floats) -> Bools:
    """Flag the points that have four others close by, and those close to such a point."""
    from scipy.spatial import KDTree

    distinct, inverse, copies = np.unique(points, axis=0, return_inverse=True, return_counts=True)
    tree = KDTree(distinct)
    _, near = tree.query(distinct, SMALLEST_CLUSTER, p=np.inf, distance_upper_bound=_TOGETHER)
    # The tree gives the position after the last for a neighbour that it did not find.
    is_core = np.append(copies, 0)[near].sum(axis=1) >= SMALLEST_CLUSTER
    return np.append(is_core, False)[near].any(axis=1)[inverse]


def _are_slips(far: Floats, sound: Floats, spread: float) -> bool:
    """Tell whether values that are far in one column only are a code or lost decimal points."""
    is_code = (np.diff(np.unique(far)) > _TOGETHER * spread).all()
    lost_points = (far == np.rint(far)).all() and (sound != np.rint(sound)).mean() > 0.5
    return bool(is_code or lost_points)


def _widened(bounds: Bounds, members: Floats, margin: float) -> Bounds:
    low, high = min(bounds.low, float(members.min())), max(bounds.high, float(members.max()))
    return Bounds(low, high, min(bounds.floor, low - margin), max(bounds.ceiling, high + margin))

"""The conditions that rules are made of, and the best one that a column offers."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from covey.arrays import Bools, Floats
from covey.explain.variables import OTHER_LEVELS, Variable

_MOST_LEVELS_LISTED = 4
# A second bound must add this share of the cluster's rows, or it only fits noise.
_BOUND_COST = 0.01


@dataclass(frozen=True, eq=False)
class Range:
    """``low <= value < high``, of a number or of an order's positions. A blank fails it."""

    variable: Variable
    low: float
    high: float

    def holds(self, values: Floats) -> Bools:
        return (values >= self.low) & (values < self.high)

    def __str__(self) -> str:
        name, levels = self.variable.name, self.variable.levels
        if levels:
            kept = np.flatnonzero(self.holds(np.arange(len(levels), dtype=float)))
            first, last = levels[kept[0]], levels[kept[-1]]
            return f"{name} is {first}" + (f" to {last}" if len(kept) > 1 else "")
        if self.low == -math.inf:
            return f"{name} < {_exactly(self.high)}"
        if self.high == math.inf:
            return f"{name} >= {_exactly(self.low)}"
        return f"{_exactly(self.low)} <= {name} < {_exactly(self.high)}"


@dataclass(frozen=True, eq=False)
class Membership:
    """A category's value is, or is not, one of a few levels. A blank fails either."""

    variable: Variable
    codes: tuple[int, ...]
    negated: bool = False

    def holds(self, values: Floats) -> Bools:
        listed = np.isin(values, self.codes)
        return ~listed & ~np.isnan(values) if self.negated else listed

    def __str__(self) -> str:
        levels = " or ".join(str(self.variable.levels[code]) for code in self.codes)
        return f"{self.variable.name} is {'not ' if self.negated else ''}{levels}"


Condition = Range | Membership


def best_condition(
    variable: Variable, values: Floats, gains: Floats, size: float
) -> Condition | None:
    """Find the condition that keeps the most gain, or None if it is best to keep everything.

    `values` are the variable's distinct values in order, each with its rows' total gain. `size`
    is the weight of the cluster.
    """
    if len(values) < 2:
        return None
    if variable.kind == "category":
        return _best_levels(variable, values, gains)
    start, stop = _best_run(gains, _BOUND_COST * size)
    if (start, stop) == (0, len(values)):
        return None
    low = _roundest(*values[start - 1 : start + 1]) if start else -math.inf
    high = _roundest(*values[stop - 1 : stop + 1]) if stop < len(values) else math.inf
    return Range(variable, low, high)


def _best_run(gains: Floats, bound_cost: float) -> tuple[int, int]:
    """Return the non-empty run with the largest sum, charging for each end that is not open."""
    totals = np.concatenate([[0], gains.cumsum()])
    starts, stops = totals[:-1] + bound_cost, totals[1:] - bound_cost
    starts[0], stops[-1] = 0, totals[-1]
    stop = int((stops - np.minimum.accumulate(starts)).argmax()) + 1
    return int(starts[:stop].argmin()), stop


def _best_levels(variable: Variable, values: Floats, gains: Floats) -> Membership | None:
    order = np.argsort(-gains, kind="stable")
    if OTHER_LEVELS in variable.levels:
        order = order[values[order] != variable.levels.index(OTHER_LEVELS)]
    wanted, unwanted = order[gains[order] > 0], order[gains[order] <= 0][::-1]
    if not len(wanted) or not len(unwanted):
        return None
    negated = len(wanted) > _MOST_LEVELS_LISTED and len(unwanted) < len(wanted)
    listed = (unwanted if negated else wanted)[:_MOST_LEVELS_LISTED]
    return Membership(variable, tuple(sorted(values[listed].astype(int).tolist())), negated)


def _roundest(below: Any, above: Any) -> float:
    """Return the number with the fewest digits in (below, above], near the middle."""
    below, above = float(below), float(above)
    if below < 0 <= above:
        return 0.0
    middle = below / 2 + above / 2
    for digits in range(17):
        if below < (rounded := float(f"{middle:.{digits}e}")) <= above:
            return rounded
        if float(f"{above:.{digits}e}") == above:
            break
    return above


def _exactly(number: float) -> str:
    return repr(number).removesuffix(".0")

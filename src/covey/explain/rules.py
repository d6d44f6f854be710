"""A rule of up to three conditions for each cluster, with its precision and recall.

The search climbs the F1 score, 2 hits / (rows covered + cluster's size). A condition beats a
score F exactly when its rows' sum of (2 if a hit) - F passes F times the size (Dinkelbach, 1967),
so a column's best condition is a largest sum, which one pass over its sorted values finds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.explain.comparison import Comparison, Groups
from covey.explain.conditions import Condition, best_condition
from covey.explain.variables import Variable

_MOST_CONDITIONS = 3
_COLUMNS_TRIED = 8
_LEAST_IMPROVEMENT = 0.01
_MOST_STEPS = 6
_ROUNDING = 1e-9


class Rule(NamedTuple):
    """Of the matching rows, `precision` are in the cluster; of its rows, `recall` match."""

    rule: str
    precision: float
    recall: float


@dataclass(frozen=True, eq=False)
class _Column:
    """A variable on the sampled rows: their values, the distinct ones, and each row's rank."""

    variable: Variable
    values: Floats
    distinct: Floats
    ranks: Ints

    @classmethod
    def of(cls, variable: Variable, rows: Ints) -> "_Column":
        values = variable.values[rows]
        distinct = np.unique(values[~np.isnan(values)])
        return cls(variable, values, distinct, distinct.searchsorted(values))

    def add_up(self, weights: Floats) -> Floats:
        return np.bincount(self.ranks, weights, len(self.distinct) + 1)[:-1].astype(np.float64)


class _Step(NamedTuple):
    """A condition, which sampled rows meet it, and the score of the rule that it completes."""

    score: float
    column: _Column
    condition: Condition
    holds: Bools


def find_rules(comparisons: Sequence[Comparison], groups: Groups, sample: Ints) -> list[Rule]:
    """Search for each cluster's rule on the rows of `sample`, then measure it on all rows."""
    labels = groups.labels[sample]
    weights = _sample_weights(groups, sample)
    columns: dict[int, _Column] = {}
    rules = []
    for cluster in range(groups.k):
        tried = _promising(comparisons, cluster)
        columns |= {j: _Column.of(comparisons[j].variable, sample) for j in tried - columns.keys()}
        steps = _search([columns[j] for j in sorted(tried)], weights * (labels == cluster), weights)
        rules.append(_measure([step.condition for step in steps], groups, cluster))
    return rules


def _sample_weights(groups: Groups, sample: Ints) -> Floats:
    """Weigh sampled rows so that each cluster counts for its true size."""
    labels = groups.labels[sample]
    sizes = np.array([len(rows) for rows in groups.rows])
    weights = sizes[labels] / np.bincount(labels)[labels]
    return weights if groups.weights is None else weights * groups.weights[sample]


def _promising(comparisons: Sequence[Comparison], cluster: int) -> set[int]:
    """Pick the columns where the cluster stands out, or lies between others that do."""
    promise = [
        np.nanmax(np.abs(comparison.contrasts[cluster]), initial=0) + comparison.importance
        for comparison in comparisons
    ]
    return set(np.argsort(promise, kind="stable")[::-1][:_COLUMNS_TRIED].tolist())


def _search(columns: list[_Column], hits: Floats, weights: Floats) -> list[_Step]:
    if not hits.any():
        return []
    steps: list[_Step] = []
    while len(steps) < _MOST_CONDITIONS:
        unused = [column for column in columns if all(step.column is not column for step in steps)]
        found = [step for column in unused if (step := _extend(steps, column, hits, weights))]
        best = max(found, key=lambda step: step.score, default=None)
        if best is None or (steps and best.score < steps[-1].score + _LEAST_IMPROVEMENT):
            break
        steps.append(best)
        if len(steps) > 1:
            steps = _refit(steps, hits, weights)
    return steps


def _refit(steps: list[_Step], hits: Floats, weights: Floats) -> list[_Step]:
    """Choose each condition's bounds again, now that the others share its work."""
    for _ in range(len(steps)):
        first, *others = steps
        kept = first._replace(score=steps[-1].score)
        again = _extend(others, first.column, hits, weights)
        steps = [*others, again if again and again.score > kept.score - _ROUNDING else kept]
    return steps


def _extend(steps: list[_Step], column: _Column, hits: Floats, weights: Floats) -> _Step | None:
    """Find the condition on one column that best completes a rule."""
    size = hits.sum()
    for step in steps:
        hits, weights = hits * step.holds, weights * step.holds
    totals = column.add_up(weights)
    present = totals > 0
    values, found, totals = column.distinct[present], column.add_up(hits)[present], totals[present]
    best, score = None, 2 * found.sum() / (totals.sum() + size)
    for _ in range(_MOST_STEPS):
        condition = best_condition(column.variable, values, 2 * found - score * totals, size)
        if condition is None:
            break
        kept = condition.holds(values)
        reached = 2 * found[kept].sum() / (totals[kept].sum() + size)
        if reached <= score:
            break
        best, score = condition, reached
    return None if best is None else _Step(score, column, best, best.holds(column.values))


def _measure(conditions: list[Condition], groups: Groups, cluster: int) -> Rule:
    if not conditions:
        return Rule("", np.nan, np.nan)
    first, *others = conditions
    rows = np.flatnonzero(first.holds(first.variable.values))
    for condition in others:
        rows = rows[condition.holds(condition.variable.values[rows])]
    covered = np.bincount(groups.labels[rows] + 1, groups.weights_of(rows), groups.k + 1)[1:]
    members = groups.rows[cluster]
    size = len(members) if groups.weights is None else groups.weights[members].sum()
    text = " and ".join(map(str, conditions))
    return Rule(text, covered[cluster] / covered.sum(), covered[cluster] / size)

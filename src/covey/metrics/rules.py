"""The rules that turn an index's values over k into a vote."""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats
from covey.metrics.statistics import Partition

Rule = Callable[[Floats, list[Partition]], Floats]
"""Scores each k: the highest wins, and NaN cannot.

It is given an index's values at consecutive k, with NaN where there is none, and the partitions.
"""


def highest(values: Floats, _: list[Partition]) -> Floats:
    return values


def lowest(values: Floats, _: list[Partition]) -> Floats:
    return -values


def jump(values: Floats, _: list[Partition]) -> Floats:
    """Score the size of the change from k - 1."""
    return np.abs(np.diff(values, prepend=np.nan))


def highest_bend(values: Floats, _: list[Partition]) -> Floats:
    """Score the second difference."""
    return np.diff(values, 2, prepend=np.nan, append=np.nan)


def lowest_bend(values: Floats, parts: list[Partition]) -> Floats:
    return -highest_bend(values, parts)


def before_first_below_one(values: Floats, _: list[Partition]) -> Floats:
    below = values < 1
    is_first = below & (below.cumsum() == 1)
    return np.where(np.append(is_first[1:], False), 0.0, np.nan)


def no_vote(values: Floats, _: list[Partition]) -> Floats:
    """Abstain, for an index whose plot is read by eye."""
    return np.full(len(values), np.nan)


def first_to_pass(passes: Callable[[Partition], bool]) -> Rule:
    """Return the rule that votes for the smallest k that passes a test."""

    def score(values: Floats, parts: list[Partition]) -> Floats:
        tried = zip(np.isfinite(values), parts, strict=True)
        return np.array([0.0 if defined and passes(part) else np.nan for defined, part in tried])

    return score

"""The rules that turn an index's values over k into a vote."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.metrics.statistics import Partition


class Rule(NamedTuple):
    """A rule in words, and as a score for each k: the highest wins, and NaN cannot.

    `score` is given an index's values at consecutive k, with NaN where there is none, and the
    partitions at those k.
    """

    text: str
    score: Callable[[Floats, list[Partition]], Floats]


def _steps(values: Floats) -> Floats:
    return np.diff(values, prepend=np.nan)


def _bends(values: Floats) -> Floats:
    return np.diff(_steps(values), append=np.nan)


def _before_first_below_one(values: Floats, _: list[Partition]) -> Floats:
    below = values < 1
    is_first = below & (below.cumsum() == 1)
    return np.where(np.append(is_first[1:], False), 0.0, np.nan)


def first_to_pass(text: str, passes: Callable[[Partition], bool]) -> Rule:
    """Return the rule that votes for the smallest k that passes a test."""

    def score(values: Floats, parts: list[Partition]) -> Floats:
        tried = zip(np.isfinite(values), parts, strict=True)
        return np.array([0.0 if defined and passes(part) else np.nan for defined, part in tried])

    return Rule(text, score)


HIGHEST = Rule("the highest value", lambda values, _: values)
LOWEST = Rule("the lowest value", lambda values, _: -values)
JUMP = Rule("the largest change from k - 1", lambda values, _: np.abs(_steps(values)))
BEND_UP = Rule("the highest second difference", lambda values, _: _bends(values))
BEND_DOWN = Rule("the lowest second difference", lambda values, _: -_bends(values))
BEFORE_DROP = Rule("the k before the first value below 1", _before_first_below_one)
BY_EYE = Rule("a knee in its plot; it casts no vote", lambda values, _: values * np.nan)

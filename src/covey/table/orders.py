"""The order of a column's levels, where words such as low, medium and high give one."""

import re
from collections.abc import Sequence
from typing import Any

from covey.table.cells.text import as_text, fold, is_number

_NEUTRAL = "neutral|neither|undecided"


def _two_sided(high: str, *lows: str) -> str:
    degrees = "slightly ", "somewhat ", "", "very ", "extremely "
    below = ("|".join(degree + low for low in lows) for degree in reversed(degrees))
    middles = (f"neither {low} nor {high}|neither {high} nor {low}" for low in lows)
    return ", ".join([*below, "|".join([_NEUTRAL, *middles]), *(d + high for d in degrees)])


_SCALES = (
    "none, very low, low, medium|moderate|mid|middle|normal|average, high, very high",
    "none, mild, moderate, severe, very severe",
    "very small, small, medium, large, very large|extra large",
    "xxs, xs, s, m, l, xl, xxl, xxxl",
    "very poor|very bad, poor|bad, fair|average|ok, good, very good, excellent",
    "never, rarely|seldom, occasionally, sometimes, often|frequently, usually|very often, always",
    "never, yearly, quarterly, monthly, weekly, daily",
    "beginner, intermediate, advanced, expert",
    f"strongly disagree, disagree, somewhat disagree, {_NEUTRAL}|neither agree nor disagree, "
    "somewhat agree, agree, strongly agree",
    _two_sided("satisfied", "dissatisfied", "unsatisfied"),
    _two_sided("likely", "unlikely"),
    _two_sided("important", "unimportant"),
    _two_sided("easy", "difficult", "hard"),
    "not at all important|not important, slightly important, somewhat important, "
    "moderately important, important, very important, extremely important",
)
_RANKS = [
    {word: rank for rank, step in enumerate(scale.split(", ")) for word in step.split("|")}
    for scale in _SCALES
]
MOST_STEPS = max(map(len, _RANKS))
_COUNT = r"\d+(?:,\d{3})*"
_BAND = re.compile(
    rf"(?:[<>] ?|under |over |less than |more than )?[$€£]?{_COUNT}k?"
    rf"(?: ?(?:[-\u2013]|to) ?[$€£]?{_COUNT}k?| ?\+| or (?:more|older|over))?(?: years)?"
)
_LABELED_STEP = re.compile(r"\d+ ?[-=(\u2013] ?\D+")


def familiar_order(levels: Sequence[Any]) -> list[Any] | None:
    """Sort three or more levels, if they are steps of a scale or bands of a number."""
    return (scale_order(levels) or band_order(levels)) if len(levels) > 2 else None


def scale_order(levels: Sequence[Any]) -> list[Any] | None:
    """Sort the levels if they are all steps of one familiar scale."""
    words = {level: fold(level).replace("_", " ") for level in levels}
    for ranks in _RANKS:
        if ranks.keys() >= set(words.values()):
            return sorted(levels, key=lambda level: (ranks[words[level]], words[level]))
    return None


def band_order(levels: Sequence[Any]) -> list[Any] | None:
    """Sort bands such as ``18-24`` and ``65+``, or numbered steps with words at some of them."""
    ordered = sorted(levels, key=_index_key)
    words = [fold(level) for level in ordered]
    n_plain = sum(map(str.isdecimal, words))
    are_steps = (_BAND.fullmatch(w) or (n_plain and _LABELED_STEP.fullmatch(w)) for w in words)
    if n_plain == len(words) or not all(are_steps):  # Digits that stayed text are codes.
        return None
    limits = [float(n.replace(",", "")) for n in re.findall(_COUNT, " ".join(words))]
    return ordered if limits == sorted(limits) else None


def natural_order(levels: Sequence[Any]) -> list[Any]:
    """Sort levels by a familiar scale, or else as an index would: ``9-12`` before ``13-20``."""
    if all(map(is_number, levels)):
        return sorted(levels)
    return scale_order(levels) or sorted(levels, key=_index_key)


def _index_key(level: Any) -> tuple[bool, list[Any]]:
    text = as_text(level).casefold()
    unsigned = re.sub(r"^(?:> ?|over |more than )|(?<=\d),(?=\d{3})", "", text)
    pieces = re.split(r"(\d+)", unsigned)
    is_lowest = text.startswith(("<", "under ", "less than "))
    return not is_lowest, [float(piece) if i % 2 else piece for i, piece in enumerate(pieces)]

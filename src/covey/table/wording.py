"""Counts, lists and rows as notes and messages word them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

RowNamer = Callable[[int], str]
"""Turns a row's position into words that let the user find it."""

MOST_LISTED = 10
_LONGEST_QUOTE = 60


class Alert(str):
    """A note that says something is amiss, and so deserves a warning where notes are not shown."""

    __slots__ = ()


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


def counted(count: int | np.integer[Any], noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[Any] | Any, word: Callable[[Any], str] = repr) -> str:
    """Word the first few items, and count the rest."""
    shown = ", ".join(word(item) for item in items[:MOST_LISTED])
    return f"{shown} and {len(items) - MOST_LISTED:,} more" if len(items) > MOST_LISTED else shown


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...")


def name_by_index(index: pd.Index, noun: str = "row") -> RowNamer:
    """Name rows by their labels, as ``.loc`` takes them."""
    return partial(_by_label, index, noun)


def with_identifier(name_row: RowNamer, identifier: pd.Series) -> RowNamer:
    """Add a row's identifier to its name, as in ``line 8 (id 00085)``."""
    return partial(_with_identifier, name_row, identifier)


# Not lambdas, so that an analysis can be pickled.
def _by_label(index: pd.Index, noun: str, position: int) -> str:
    return f"{noun} {index[position]}"


def _with_identifier(name_row: RowNamer, identifier: pd.Series, position: int) -> str:
    return f"{name_row(position)} ({identifier.name} {identifier.iloc[position]})"


def distinct_names(names: Iterable[Any], taken: Iterable[Any] = ()) -> list[Any]:
    """Number the repeats of a name, as in ``age, age_2``, avoiding the names `taken`."""
    names = list(names)
    seen = set(taken)
    reserved = seen | set(names)
    last_number: dict[Any, int] = {}
    distinct = []
    for name in names:
        free = name
        while free in (seen if free is name else reserved):
            last_number[name] = last_number.get(name, 1) + 1
            free = f"{name}_{last_number[name]}"
        seen.add(free)
        reserved.add(free)
        distinct.append(free)
    return distinct

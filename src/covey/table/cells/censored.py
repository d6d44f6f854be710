"""Measurements given only as a limit, as laboratories write ``<0.5``."""

from dataclasses import replace

import pyarrow.compute as pc

from covey.table.cells.numbers import STARTS_AS_NUMBER
from covey.table.cells.text import Spellings, matches

_SIGN = r"^(?:[<>]=?|[≤≥]) ?"
_FEWEST_LIMITS = 5  # Fewer are strays, and their rows can be placed by their other values.
_FEWEST_MEASURED = 5  # Beside fewer numbers, limits are the end steps of a scale.


def at_their_limits(spellings: Spellings, *, is_expected: bool) -> tuple[Spellings, str | None]:
    """Write each limit as its number, and also return one of them, if there are any.

    As blanks, the lowest values would seem to be typical.
    """
    is_limit = matches(spellings.text, _SIGN)
    if not is_limit.any():
        return spellings, None
    bare = pc.replace_substring_regex(spellings.text, _SIGN, "")
    is_number = matches(bare, STARTS_AS_NUMBER)
    n_measured, is_limit = (is_number & ~is_limit).sum(), is_limit & is_number
    are_many = spellings.count(is_limit) >= _FEWEST_LIMITS
    is_measurement = n_measured >= max(_FEWEST_MEASURED, is_limit.sum())
    if not (is_limit.any() and (is_expected or (are_many and is_measurement))):
        return spellings, None
    return replace(spellings, text=bare), spellings.pick(is_limit)[0]

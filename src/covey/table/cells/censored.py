"""Measurements given only as a limit, as laboratories write ``<0.5``."""

from dataclasses import replace

import pyarrow.compute as pc

from covey.table.cells.text import Spellings, matches

_SIGN = r"^(?:[<>]=?|[≤≥]) ?"
_NUMBER = r"\d[\d.,]*$"
_FEWEST_LIMITS = 5  # Fewer are strays, and their rows can be placed by their other values.
_FEWEST_MEASURED = 5  # Beside fewer numbers, limits are the end steps of a scale.


def at_their_limits(spellings: Spellings) -> Spellings:
    """Write each limit as its number. As blanks, the lowest values would seem to be typical."""
    is_limit = matches(spellings.text, _SIGN + _NUMBER)
    if spellings.count(is_limit) < _FEWEST_LIMITS:
        return spellings
    if matches(spellings.text, f"^{_NUMBER}").sum() < max(_FEWEST_MEASURED, is_limit.sum()):
        return spellings
    return replace(spellings, text=pc.replace_substring_regex(spellings.text, _SIGN, ""))

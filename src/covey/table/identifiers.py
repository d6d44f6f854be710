"""Tells columns that name rows from columns that measure or group them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from covey.arrays import Ints
from covey.table import names
from covey.table.cells.text import Text, matches

MANY_LEVELS = 20
_NEARLY_ALL = 0.9
_ADDRESS = r"^[^@ ]+@[^@ ]+\.\w+$|^https?://"
_SHORTEST_POSTCODE = 1000
_LONG_CODE = 10**8
_LONG_RUN = 10
# Measured values would tie about n^2 / (2 * range) times. Twelve ties due and none seen is no luck.
_TIES_DUE = 12

RowCounter = Callable[[], int]
"""Counts a table's different rows. That is slow, and only matters if rows may be repeated."""


def is_one_a_row(counts: Ints, count_rows: RowCounter, share: float = _NEARLY_ALL) -> bool:
    """Tell whether values with these counts are nearly all different, repeated rows aside."""
    if len(counts) >= share * counts.sum():
        return True
    may_repeat = len(counts) >= _LONG_RUN and counts.min() > 1 and counts.mean() < MANY_LEVELS
    return bool(may_repeat and len(counts) >= share * count_rows())


def why_numbers_identify(
    cells: pd.Series, values: Ints, counts: Ints, is_first: bool, count_rows: RowCounter
) -> str | None:
    """Say why a column of whole numbers is an identifier, given its sorted distinct values."""
    if names.names_contact(cells.name) and values[-1] >= _SHORTEST_POSTCODE:
        return "its name says so"
    if names.names_code(cells.name) and len(values) > MANY_LEVELS:
        return "it holds many different codes"
    if names.names_measurement(cells.name) or values[0] < 0:
        return None
    if names.names_numbering(cells.name) or names.names_code(cells.name):
        starts_again = is_first and MANY_LEVELS < len(values) == values[-1] - values[0] + 1
        return "it numbers the rows" if starts_again or is_one_a_row(counts, count_rows) else None
    if _is_running(cells, values, is_first):
        reason = "it is a running number"
    elif _are_long_codes(values):
        reason = "it holds long codes of one length, all different"
    else:
        return None
    return reason if is_one_a_row(counts, count_rows, share=0.98) else None


def _are_long_codes(values: Ints) -> bool:
    """Large measurements vary in length, or are round, or are too large to be exact."""
    if values[0] < _LONG_CODE or len(str(values[0])) != len(str(values[-1])):
        return False
    return bool((values % 10).any() and (values % 2).any())


def _is_running(cells: pd.Series, values: Ints, is_first: bool) -> bool:
    """Look for a numbering, which may be shuffled or have gaps. The first column needs less."""
    n, span = len(values), int(values[-1]) - int(values[0]) + 1
    if n < _LONG_RUN:
        return is_first and n == span >= 5 and values[0] <= 1 and cells.is_monotonic_increasing
    if is_first:
        is_grid = np.gcd.reduce(np.diff(values)) > 1
        return not is_grid and (n == span or n * n > 2 * _TIES_DUE * span)
    return n == span or (n >= 3 * _TIES_DUE and span <= 1.25 * n)


def why_words_identify(
    name: object, levels: Text, counts: Ints, count_rows: RowCounter
) -> str | None:
    """Say why a column of text is an identifier, given some of its levels and all their counts."""
    if names.names_identifier(name) and len(counts) > 2:
        return "its name says so"
    if matches(levels, _ADDRESS).mean() > 0.5:
        return "it holds e-mail or web addresses"
    if names.names_contact(name) and matches(levels, r"\d").all():
        return "its name says so"
    if is_one_a_row(counts, count_rows):
        return "nearly every row has a different value"
    if len(counts) <= MANY_LEVELS:
        return None
    if is_one_a_row(counts, count_rows, share=0.5):
        return "most rows have a value of their own"
    if matches(levels, r"^\+?[\d -]+$").all() or names.names_numbering(name):
        return "it holds many different codes"
    if np.median(counts) < MANY_LEVELS and names.names_person_or_thing(name):
        return "it holds many different names"
    return None

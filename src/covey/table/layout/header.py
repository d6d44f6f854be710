"""Finds the row of column names beneath any titles."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property

import numpy as np

from covey.arrays import Bools
from covey.table.cells.text import fold_name
from covey.table.layout.block import Block
from covey.table.names import is_familiar

_MOST_TITLE_ROWS = 25
_FEWEST_RECORDS = 3
_MANY_RECORDS = 10
_UNIT = (
    r"[(\[].*[)\]]|.{0,6}[/%°$€£¥²³µ].{0,6}|in \S+|\d+ ?(-|to) ?\d+|[kcdmnμu]?[gmlswvj]|"
    r"yrs?|h|hrs?|mins?|secs?|pts|usd|eur|gbp|chf|dollars|euros|lbs?|oz|ft|in|mph|kwh|[kh]?pa|bar|"
    r"mmhg|bpm|ppm|kcal|hz|c|f|k|deg(rees)? ?[cf]?|celsius|volts?|knots|grams|met(re|er)s|"
    r"numeric|integer|string|float|double|decimal|factor|(u?int|float)\d*|str|chr|dbl|bool(ean)?"
)
_UNIT_OR_NAME = (
    r"units?|y|years?|months?|weeks?|days?|hours?|minutes|seconds|miles|n|count|times|points|"
    r"score|stars|percent|pct|text|date|number"
)
_TITLE_WORD = re.compile(
    r"\b(report|export(ed)?|extract|survey|summary|overview|list|data|results|draft|confidential)\b",
    re.IGNORECASE,
)
_is_surely_unit = re.compile(_UNIT, re.IGNORECASE).fullmatch
_may_be_unit = re.compile(f"{_UNIT}|{_UNIT_OR_NAME}", re.IGNORECASE).fullmatch


class Top:
    """The first rows of a grid that are not blank. Positions count those rows.

    `long_lines` are the rows of a text file that have more cells than most.
    """

    def __init__(self, block: Block, long_lines: Collection[int]) -> None:
        self.block = block
        self.long_lines = long_lines
        self.n_filled = block.n_filled
        # A long title may reach over columns that nothing else uses.
        self.is_used = block.is_filled.sum(axis=0) > (len(block) > _FEWEST_RECORDS)
        n_used = block.is_filled[:, self.is_used].sum(axis=1)
        self.is_wide = 2 * n_used > n_used.max()
        self.start = int(self.is_wide.argmax())

    @cached_property
    def holds_values(self) -> Bools:
        """Flags for the columns of numbers or dates."""
        below = np.arange(len(self.block)) > self.start
        return self.block.value_columns(below & (self.n_filled >= min(2, self.n_filled.max())))

    def find_header(self, known_names: Collection[str]) -> tuple[int | None, int]:
        """Return the position of the header, or None, and that of the first row after it."""
        for i, row in enumerate(self.block.text[:_MOST_TITLE_ROWS] if known_names else ()):
            found = set(map(fold_name, row)).intersection(known_names)
            if 2 * len(found) > len(known_names):
                return i, i + 1
        top = self.start
        for i in range(top + 1, min(len(self.block) - 1, top + _MOST_TITLE_ROWS)):
            if self.is_wide[i] and self._could_be_names(i) and self._are_titles(top, i):
                top = i
        if not self._is_record(top):
            return top, top + 1
        if top and self.block.is_word[top - 1, 1:].all() and len(self.holds_values) > 1:
            return top - 1, top  # Only the first column has no name.
        return None, top

    def is_units(self, i: int) -> bool:
        """Spot units or descriptions: words above the columns of values."""
        cells = self.block.text[i]
        if not "".join(cells).strip("-=:") and set(cells) != {"-"}:
            return True  # A rule, or dashes where there is no unit.
        words = cells[self.block.is_word[i] & self.holds_values]
        if not len(words) or self.block.recurring(i).any() or self.block.declines(i):
            return False
        if n_values := self.block.is_value[i].sum():  # A unit may be 1, or (1000).
            return len(words) >= max(2, n_values) and self._looks_like_units(i)
        is_alone = (
            not self.block.is_word[i, ~self.holds_values].any() and not self.holds_values.all()
        )
        return is_alone or len(set(words)) > 1 or any(map(_may_be_unit, words))

    def _could_be_names(self, i: int) -> bool:
        if self.block.recurring(i).any() or self.block.first_cell(i).startswith('{"'):
            return False  # Survey tools put a row of JSON beneath the names.
        if self.block.rows[i] in self.long_lines and self.block.is_value[i].any():
            return False  # A stray separator has pushed a record's words above the numbers.
        if not self.holds_values.any():
            return not self.block.is_value[i].any()
        return bool(self.block.is_word[i, self.holds_values].mean() > 0.5)

    def _are_titles(self, top: int, i: int) -> bool:
        """Tell whether the rows from `top` to just above row i are titles of a table at i."""
        block = self.block
        tests = (self._names_less, self._is_prose, self._says_more)
        if all(any(is_title(j, i) for is_title in tests) for j in range(top, i)):
            return True
        heads_records = i > top + 2 and not block.is_value[top].any()
        is_set_apart = block.follows_gap(i) and bool(self.holds_values.any())
        return is_set_apart and not heads_records and not self._looks_like_units(i)

    def _names_less(self, j: int, header: int) -> bool:
        is_filled = self.block.is_filled
        if not self.holds_values.any():
            # Among columns of words, a header without its first name looks much like a title.
            return bool(self.n_filled[j] < self.n_filled[header] and not is_filled[j, 1:].all())
        spans_columns = (is_filled[header] & ~is_filled[j] & self.holds_values).any()
        return bool(self.n_filled[j] < self.n_filled[header] + spans_columns)

    def _is_prose(self, j: int, header: int) -> bool:
        first = self.block.first_cell(j)
        is_comment = first.startswith(("# ", "//")) or first.endswith(":")
        return is_comment or self.block.is_split_sentence(j, slice(header, None))

    def _says_more(self, j: int, header: int) -> bool:
        """Spot a title as wide as the names. It overhangs them, holds a value, or is less apt."""
        block = self.block
        names = block.text[header, self.is_used]
        are_names = block.is_word[header, self.is_used].all() and len(set(names)) == len(names)
        if not are_names or not self._is_no_record(header):
            return False
        if self._looks_like_units(header) or self._is_record(j):
            return False
        if self.n_filled[j] > self.n_filled[header] or block.is_value[j].sum() == 1:
            return True
        if any(map(_is_surely_unit, names)):
            return False
        upper, lower = ("".join(block.text[i]).count(" ") for i in (j, header))
        if upper > lower:
            return True
        # A wordier row may describe the names above it. All else being equal, names touch the data.
        return self._aptness(header) - self._aptness(j) >= (2 if lower > upper else 0)

    def _aptness(self, i: int) -> int:
        """Count a row's cells that sound like columns' names, less those that sound like titles."""
        cells = self.block.text[i]
        return sum(-1 if _TITLE_WORD.search(cell) else is_familiar(cell) for cell in cells)

    def _is_no_record(self, i: int) -> bool:
        """Spot words above numbers, or words found nowhere else above levels that all repeat."""
        if self.holds_values.any():
            return self.is_units(i)
        below = self.block.text[i + 1 :]
        if len(below) < _MANY_RECORDS or (below == self.block.text[i]).any():
            return False
        return sum(min(Counter(cells).values()) > 1 for cells in below.T) > 2

    def _is_record(self, i: int) -> bool:
        if len(self.block) == i + 1:
            return bool(self.block.is_value[i].any())
        if not self.holds_values.any():
            return bool(self.block.recurring(i).mean() > 0.5)
        is_value = self.block.is_value[i] & self.holds_values
        n_words = self.block.is_word[i, self.holds_values].sum()
        if n_words:
            return bool(is_value.sum() > n_words and self.block.recurring(i).any())
        return bool(is_value.any()) and not self._are_numbered_names(i)

    def _are_numbered_names(self, i: int) -> bool:
        """Spot names such as 2021, 2022, 2023 or 0, 1, 2, which the records do not resemble."""
        columns = self.block.is_value[i]
        if self.block.recurring(i).any() or columns.sum() < 2:
            return False
        first, *rest = (_is_series(row) for row in self.block.text[i:, columns])
        return first and sum(rest) <= len(rest) / 4

    def _looks_like_units(self, i: int) -> bool:
        words = self.block.text[i, self.block.is_word[i]]
        n_units = sum(bool(_may_be_unit(word)) for word in words)
        return 2 * n_units > len(words)


def _is_series(cells: Collection[str]) -> bool:
    """Tell whether cells count up as years, months, positions or wavelengths do."""
    if all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", cell) for cell in cells):
        return list(cells) == sorted(set(cells))
    if not all(re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", cell) for cell in cells):
        return False
    numbers = np.array([float(cell) for cell in cells])
    steps = np.diff(numbers)
    if not (steps > 0).all():
        return False
    are_years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    are_positions = list(cells) == [str(j) for j in range(len(cells))]
    return are_years or are_positions or (len(cells) > 3 and np.allclose(steps, steps[0]))

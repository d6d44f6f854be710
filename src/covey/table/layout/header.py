"""Finds the row of column names beneath any titles, and the units beneath that."""

import re
from collections.abc import Collection
from functools import cached_property

import numpy as np

from covey.arrays import Bools
from covey.table.cells.text import fold_name
from covey.table.layout.block import Block

_MOST_TITLE_ROWS = 25
_MOST_UNIT_ROWS = 2
_UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,6}[/%°$€£¥²³µ].{0,6}|in \S+|\d+ ?(-|to) ?\d+|[kcdmnμu]?[gmlswvj]|"
    r"units?|y|yrs?|years?|months?|weeks?|days?|h|hrs?|hours?|mins?|minutes|secs?|seconds|"
    r"n|count|times|points|pts|score|stars|percent|pct|usd|eur|gbp|chf|dollars|euros|"
    r"lbs?|oz|ft|in|mph|kwh|[kh]?pa|bar|mmhg|bpm|ppm|kcal|hz|c|f|k|text|date|number|numeric",
    re.IGNORECASE,
)


class Top:
    """The first rows of a grid that are not blank. Positions count those rows."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.n_filled = block.n_filled
        self.is_wide = 2 * self.n_filled > self.n_filled.max()
        self.start = int(self.is_wide.argmax())

    @cached_property
    def holds_values(self) -> Bools:
        """Flags for the columns of numbers or dates."""
        below = np.arange(len(self.block)) > self.start
        return self.block.value_columns(below & (self.n_filled >= min(2, self.n_filled.max())))

    def find_header(self, known_names: Collection[str]) -> tuple[int | None, int]:
        """Return the position of the header, or None, and that of the first row after it."""
        if known_names:
            for i, row in enumerate(self.block.text[:_MOST_TITLE_ROWS]):
                if 2 * len({fold_name(cell) for cell in row}.intersection(known_names)) > len(
                    known_names
                ):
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

    def skip_units(self, first: int) -> int:
        """Return the position of the first record, given that of the row after the header."""
        last = min(first + _MOST_UNIT_ROWS, len(self.block) - 1)
        return next((i for i in range(first, last) if not self._is_units(i)), max(first, last))

    def _recurring(self, i: int) -> Bools:
        """Flag the words of a row that occur again lower in their columns."""
        text = self.block.text
        others = text[i + 1 :][(text[i + 1 :] != text[i]).any(axis=1)]
        return self.block.is_word[i] & (others == text[i]).any(axis=0)

    def _could_be_names(self, i: int) -> bool:
        if self._recurring(i).any():
            return False
        if not self.holds_values.any():
            return not self.block.is_value[i].any()
        return bool(self.block.is_word[i, self.holds_values].mean() > 0.5)

    def _are_titles(self, top: int, i: int) -> bool:
        """Tell whether the rows from `top` to just above row i are titles of a table at i."""
        block = self.block
        if all(self._names_less(j, i) or self._is_prose(j, i) for j in range(top, i)):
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

    def _is_record(self, i: int) -> bool:
        if len(self.block) == i + 1:
            return bool(self.block.is_value[i].any())
        if not self.holds_values.any():
            return bool(self._recurring(i).mean() > 0.5)
        is_value = self.block.is_value[i] & self.holds_values
        n_words = self.block.is_word[i, self.holds_values].sum()
        if n_words:
            return bool(is_value.sum() > n_words and self._recurring(i).any())
        return bool(is_value.any()) and not self._are_numbered_names(i)

    def _are_numbered_names(self, i: int) -> bool:
        """Spot names such as 2021, 2022, 2023 or 0, 1, 2, which the records do not resemble."""
        columns = self.block.is_value[i]
        if self._recurring(i).any() or columns.sum() < 2:
            return False
        first, *rest = (_is_series(row) for row in self.block.text[i:, columns])
        return first and sum(rest) <= len(rest) / 4

    def _looks_like_units(self, i: int) -> bool:
        words = self.block.text[i, self.block.is_word[i]]
        n_units = sum(bool(_UNIT.fullmatch(word)) for word in words)
        return 2 * n_units > len(words)

    def _is_units(self, i: int) -> bool:
        """Spot units or descriptions: words above the columns of values."""
        cells = self.block.text[i]
        if not "".join(cells).strip("-=:") and set(cells) != {"-"}:
            return True  # A rule, or dashes where there is no unit.
        words = cells[self.block.is_word[i] & self.holds_values]
        if not len(words) or self._recurring(i).any():
            return False
        if n_values := self.block.is_value[i].sum():  # A unit may be 1, or (1000).
            return len(words) >= max(2, n_values) and self._looks_like_units(i)
        is_alone = (
            not self.block.is_word[i, ~self.holds_values].any() and not self.holds_values.all()
        )
        return is_alone or len(set(words)) > 1 or any(_UNIT.fullmatch(word) for word in words)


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

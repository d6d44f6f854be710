"""A few rows from one end of a grid, with what each cell looks like."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from covey.arrays import Bools, Ints
from covey.table.cells.dates import DATE_OR_TIME
from covey.table.cells.markers import NO_ANSWER, missing_among_numbers
from covey.table.cells.numbers import NUMBER
from covey.table.cells.text import as_text, matches, tidy

_MOST_CELLS = 20_000
_FEWEST_ROWS = 12
_NO_NUMBER = re.compile(rf"{NO_ANSWER}|[<>≤≥~] ?[\d.,]+|pending|tb[acd]", re.IGNORECASE)


def rows_to_study(cells: pd.DataFrame, wanted: int) -> int:
    """Fewer rows will do for a wide table."""
    return min(wanted, max(_FEWEST_ROWS, _MOST_CELLS // cells.shape[1]))


@dataclass(frozen=True, eq=False)
class Block:
    """Rows by columns of tidy text. A value is a number or a date; a word is any other cell.

    Markers for missing values are filled, but are neither. `rows` are positions in the file.
    """

    rows: Ints
    text: Any
    is_filled: Bools
    is_value: Bools
    is_word: Bools
    is_padded: Bools

    @classmethod
    def of(cls, cells: pd.DataFrame) -> "Block":
        given = [as_text(cell) for cell in cells.to_numpy(object, na_value="").ravel()]
        text = np.array([tidy(cell) for cell in given], dtype=object)
        flat = pa.array(text, pa.string())
        is_value = matches(flat, f"{NUMBER}|{DATE_OR_TIME}")
        is_word = ~is_value & ~missing_among_numbers(flat)
        is_padded = np.array([cell.startswith(" ") for cell in given])
        layers = (text, text != "", is_value, is_word, is_padded)
        return cls(cells.index.to_numpy(), *(layer.reshape(cells.shape) for layer in layers))

    def __len__(self) -> int:
        return len(self.rows)

    def head(self, n_rows: int) -> "Block":
        return Block(*(layer[:n_rows] for layer in vars(self).values()))

    @property
    def n_filled(self) -> Ints:
        return self.is_filled.sum(axis=1)

    def value_columns(self, among: Any) -> Bools:
        """Flag the columns that hold mostly numbers or dates in some of the rows."""
        n_values, n_words = self.is_value[among].sum(axis=0), self.is_word[among].sum(axis=0)
        return (n_values > 0) & (n_values >= n_words)

    def recurring(self, i: int) -> Bools:
        """Flag the words of a row that occur again lower in their columns, as names do not."""
        others = self.text[i + 1 :][(self.text[i + 1 :] != self.text[i]).any(axis=1)]
        return self.is_word[i] & (others == self.text[i]).any(axis=0)

    def declines(self, i: int) -> bool:
        """Spot what only a record holds: a bound such as ``<5``, or a reason for no number."""
        return any(map(_NO_NUMBER.fullmatch, self.text[i]))

    def follows_gap(self, i: int) -> bool:
        return bool(i > 0 and self.rows[i] > self.rows[i - 1] + 1)

    def is_split_sentence(self, i: int, records: slice) -> bool:
        """Spot a sentence that was split at its commas: a space follows each, as in no record."""
        padded = self.is_padded[i, 1:][self.is_filled[i, 1:]]
        return bool(padded.size and padded.all() and not self.is_padded[records].any())

    def first_cell(self, i: int) -> str:
        return self.text[i, self.is_filled[i].argmax()]

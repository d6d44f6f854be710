"""Finds the footnotes and totals that are not records."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from covey.arrays import Ints
from covey.table.layout.block import Block, rows_to_study
from covey.table.layout.totals import find_totals

_TAIL_ROWS = 200
_CODE = re.compile(r"\S*\d\S*")
_NAME = re.compile(r"[^\Wa-z]\S*(?: (?:[^\Wa-z]\S*|&|of|de|del|la|da|van|von|der|bin|al))+")
_SUMMARY = re.compile(
    r":$|\b(number|no|count|total|sum|all|average|mean|n|rows|records|responses|sample)\b",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"(data )?(sources?|notes?|quelle|fuente|fonte|legend|key|n\.?b\.?) ?:|[*†‡©]|# |//|"
    r"\(?\d+ (rows?|records?)\b|(generated|exported|printed|created|downloaded) (on|by|at|from|\d)|"
    r"end of (report|file|data)|page \d+ of|copyright ",
    re.IGNORECASE,
)


def find_summaries(body: pd.DataFrame, lone_lines: Collection[int]) -> tuple[Ints, Ints]:
    """Return the positions of the rows that are totals, and of those that are footnotes.

    `lone_lines` are the rows of a text file that have no separator at all.
    """
    block = Block.of(body.iloc[-rows_to_study(body, _TAIL_ROWS) :])
    tail = _Tail(block, lone_lines)
    start = tail.find_footnotes()
    n_kept = len(body) - len(block) + start
    totals = find_totals(body.iloc[:n_kept], block.head(start), tail.holds_values)
    return totals, np.arange(n_kept, len(body))


class _Tail:
    """The last rows of a grid that are not blank."""

    def __init__(self, block: Block, lone_lines: Collection[int]) -> None:
        self.block = block
        self.lone_lines = lone_lines
        self.n_filled = block.n_filled
        self.is_full = 2 * self.n_filled > block.text.shape[1]
        self.holds_values = block.value_columns(self.is_full if self.is_full.any() else slice(None))

    def find_footnotes(self) -> int:
        """Among the odd rows at the end, footnotes begin at the first that cannot be a record."""
        end = start = self._find_appendix()
        while start and self._is_odd(start - 1):
            start -= 1
        return next((i for i in range(start, end) if self._is_remark(i, start)), end)

    def _find_appendix(self) -> int:
        """Find a last block, beyond a blank row, with words all down a column of numbers."""
        block = self.block
        start = max(filter(block.follows_gap, range(len(block))), default=0)
        is_appendix = start and self.holds_values[0] and block.is_word[start:, 0].all()
        is_appendix = is_appendix and not all(map(_CODE.fullmatch, block.text[start:, 0]))
        return start if is_appendix else len(block)

    def _is_odd(self, i: int) -> bool:
        block = self.block
        is_note = bool(_NOTE.match(block.first_cell(i)))
        is_sentence = block.is_split_sentence(i, slice(i // 2 + 1))
        if block.is_value[i, self.holds_values].any():
            is_apart = is_sentence or block.follows_gap(i) or not self.is_full[i]
            return (is_note and is_apart) or self._is_labeled_value(i)
        return bool(is_note or is_sentence or not self.is_full[i] or self.n_filled[i] == 1)

    def _is_labeled_value(self, i: int) -> bool:
        """Spot a line such as ``Staff in all, 60`` beyond the last rows' only blank one."""
        gaps = np.flatnonzero(np.diff(self.block.rows) > 1)
        is_beyond = len(gaps) == 1 and gaps[0] < i and self.is_full[: gaps[0] + 1].mean() > 0.9
        is_pair = self.n_filled[i] == 2 and not self.is_full[i]
        return bool(is_beyond and is_pair and _SUMMARY.search(self.block.first_cell(i)))

    def _is_remark(self, i: int, n_records: int) -> bool:
        """A row with only a name in it is a record. A remark is wordier, or stands apart."""
        block = self.block
        column = block.is_filled[i].argmax()
        cell, above = block.text[i, column], block.text[:n_records, column]
        if _NOTE.match(cell):
            return True
        if not n_records or not block.is_word[i, column] or _CODE.fullmatch(cell):
            return False
        if (block.is_word[i] & (block.text[:n_records] == block.text[i]).any(axis=0)).any():
            return False  # It has a level that records have.
        is_apart = self._stands_apart(i, n_records)
        if block.text.shape[1] == 1:
            return is_apart and bool(self.holds_values[0])
        if self.holds_values[column]:
            return bool(is_apart or column == 0 or " " in cell) and not block.declines(i)
        if block.is_filled[:n_records, :column].any() and not is_apart:
            return False  # A comment, in its own column.
        extra_words = cell.count(" ") - max(text.count(" ") for text in above)
        if all(map(_CODE.fullmatch, filter(None, above))):
            return is_apart or extra_words > 0
        if _NAME.fullmatch(cell) and 2 * sum(" " in text for text in above) > n_records:
            return False  # One more full name.
        return is_apart or (extra_words > 2 and not _NAME.fullmatch(cell))

    def _stands_apart(self, i: int, n_records: int) -> bool:
        """A blank row above, or a lack of separators, says nothing if records have the same."""
        block = self.block
        are_spaced = 2 * sum(map(block.follows_gap, range(n_records))) > n_records
        are_ragged = any(row in self.lone_lines for row in block.rows[:n_records])
        is_lone = block.rows[i] in self.lone_lines
        return (block.follows_gap(i) and not are_spaced) or (is_lone and not are_ragged)

"""Finds the totals and footnotes that are not records."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from covey.arrays import Bools, Floats, Ints
from covey.table.cells.column import as_numbers
from covey.table.cells.text import as_mask, matches, to_arrow
from covey.table.layout.block import Block, rows_to_study

_TAIL_ROWS = 60
_COLUMNS_SUMMED = 8
_TOTALS = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|suma|soma|razem|jumlah|"
    r"toplam|итого|всего|합계|총계|소계|合计|合計|总计|tổng|tổng cộng"
)
_TOTAL = rf"(?i)^\s*(?:(?:{_TOTALS})(?:[ :(].*)?|.* (?:sub)?total)\s*$"
_STATISTIC = re.compile(
    r"(average|avg|mean|median|min|minimum|max|maximum|count|sd|std|stdev|overall|all)[.:]?",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"(data )?(sources?|notes?|quelle|fuente|fonte|legend|key|n\.?b\.?) ?:|[*†‡©]|# |//|"
    r"\(?\d+ (rows?|records?)\b|(generated|exported|printed|created|downloaded) (on|by|at|from|\d)|"
    r"end of (report|file|data)|page \d+ of|copyright ",
    re.IGNORECASE,
)


def find_summaries(body: pd.DataFrame) -> tuple[Ints, Ints]:
    """Return the positions of the rows that are totals, and of those that are footnotes."""
    tail = Block.of(body.iloc[-rows_to_study(body, _TAIL_ROWS) :])
    is_full = 2 * tail.n_filled > body.shape[1]
    holds_values = tail.value_columns(is_full if is_full.any() else slice(None))
    n_notes = _count_footnotes(tail, is_full, holds_values)
    footnotes = np.arange(len(body) - n_notes, len(body))
    if len(body) - n_notes < 3 or not holds_values.any():
        return footnotes[:0], footnotes
    totals = _Totals(body.iloc[: len(body) - n_notes], tail, len(tail) - n_notes, holds_values)
    return totals.find(), footnotes


def _count_footnotes(tail: Block, is_full: Bools, holds_values: Bools) -> int:
    """Among the odd rows at the end, footnotes begin at the first that cannot be a record."""
    start = len(tail)
    while start > 1 and _may_be_footnote(tail, start - 1, is_full, holds_values):
        start -= 1
    openers = (i for i in range(start, len(tail)) if _is_footnote(tail, i, start, holds_values))
    return len(tail) - next(openers, len(tail))


def _may_be_footnote(tail: Block, i: int, is_full: Bools, holds_values: Bools) -> bool:
    is_note = bool(_NOTE.match(tail.first_cell(i)))
    if tail.is_value[i, holds_values].any():
        is_apart = tail.follows_gap(i) or tail.is_split_sentence(i, slice(i // 2 + 1))
        return is_note and (is_apart or not is_full[i])
    is_sparse = not is_full[i] or tail.n_filled[i] == 1
    return is_note or is_sparse or tail.is_split_sentence(i, slice(i // 2 + 1))


def _is_footnote(tail: Block, i: int, n_records: int, holds_values: Bools) -> bool:
    """A row with only a name in it is a record. A remark is wordier, or in the wrong column."""
    column = tail.is_filled[i].argmax()
    cell, above = tail.text[i, column], tail.text[:n_records, column]
    if _NOTE.match(cell):
        return True
    if holds_values[column]:
        is_remark = tail.follows_gap(i) or (len(holds_values) > 1 and (column == 0 or " " in cell))
        return bool(tail.is_word[i, column] and is_remark)
    extra_words = cell.count(" ") - max(text.count(" ") for text in above)
    if tail.follows_gap(i):
        return extra_words > 0
    are_codes = all(re.search(r"\d", text) for text in above if text)
    return extra_words > (0 if are_codes else 2)


class _Totals:
    """A label alone does not make a total, for Total is also a company: the row must prove it."""

    def __init__(self, body: pd.DataFrame, tail: Block, n_tail: int, holds_values: Bools) -> None:
        self.body = body
        self.tail = tail
        self.n_tail = n_tail
        self.holds_values = holds_values
        is_usual = tail.is_word[:n_tail].mean(axis=0) > 0.5
        self.word_columns = np.flatnonzero(~holds_values & is_usual)

    def find(self) -> Ints:
        labeled = np.zeros(len(self.body), dtype=bool)
        for j in {0, *self.word_columns[:1]}:
            text = to_arrow(self.body.iloc[:, j])
            # Digits sort before letters, and comparing is much quicker than matching.
            is_word = as_mask(pc.greater(text, "A") if self.holds_values[j] else text.is_valid())
            labeled[is_word] |= matches(text.filter(is_word), _TOTAL)
        closing = self._closing_statistics(labeled)
        rows = np.flatnonzero(labeled | closing)
        if not len(rows):
            return self._unlabeled_total()
        proved = self._lack_details(rows)
        if not proved.all():
            proved |= self._add_up(rows).any(axis=1)
        # The statistics that close a table stand or fall together.
        proved[closing[rows]] = proved[closing[rows]].any()
        return rows[proved]

    def _closing_statistics(self, labeled: Bools) -> Bools:
        closing = np.zeros(len(self.body), dtype=bool)
        for back in range(1, self.n_tail - 1):
            if not (
                labeled[-back] or _STATISTIC.fullmatch(self.tail.first_cell(self.n_tail - back))
            ):
                break
            closing[-back] = True
        return closing

    def _lack_details(self, rows: Ints) -> Bools:
        """Flag rows whose label stands among numbers, or whose other words are all blank."""
        block = Block.of(self.body.iloc[rows])
        is_misplaced = block.is_word[:, 0] & self.holds_values[0]
        is_bare = block.is_word.sum(axis=1) == 1
        return is_bare & (is_misplaced | (len(self.word_columns) > 1))

    def _unlabeled_total(self) -> Ints:
        last = np.array([len(self.body) - 1])
        is_value = self.tail.is_value[self.n_tail - 1]
        if self.tail.is_word[self.n_tail - 1].any() or len(self.body) < 5:
            return last[:0]
        # A sum is at least as long as the numbers above it, which spares most tables the adding.
        lengths = np.vectorize(lambda cell: len(re.split(r"[.,]\d\d?$|\.", cell)[0]))
        size = lengths(self.tail.text[: self.n_tail, self.holds_values])
        if not (size[-1] > np.median(size[:-1], axis=0))[is_value[self.holds_values]].any():
            return last[:0]
        agree = self._add_up(last, means=False)[0]
        n_given = is_value[self.holds_values][:_COLUMNS_SUMMED].sum()
        has_gaps = not self.tail.is_filled[self.n_tail - 1].all()
        return last if agree.sum() >= (1 if has_gaps and n_given <= 2 else 2) else last[:0]

    def _add_up(self, rows: Ints, *, means: bool = True) -> Bools:
        """For each row and some columns, tell whether the cell sums up the records."""
        columns = np.flatnonzero(self.holds_values)[:_COLUMNS_SUMMED]
        numbers = (as_numbers(self.body.iloc[:, j], str).values for j in columns)
        return np.column_stack([_sums_up(values, rows, means) for values in numbers])


def _sums_up(values: Floats, rows: Ints, means: bool) -> Bools:
    records = np.delete(values, rows)
    if np.isnan(records).all():
        return np.zeros(len(rows), dtype=bool)
    ends = rows - np.arange(len(rows))
    running = np.concatenate([[0], np.nancumsum(records)])
    subtotals = np.where(np.diff(ends, prepend=0) > 1, np.diff(running[ends], prepend=0), np.nan)
    given = np.where(values[rows] == 0, np.nan, values[rows])
    agree = np.isclose(given, subtotals, 1e-4, 0) | np.isclose(given, running[-1], 1e-4, 0)
    if means:
        agree |= (ends == len(records)) & np.isclose(given, np.nanmean(records), 2e-3, 0)
    return agree

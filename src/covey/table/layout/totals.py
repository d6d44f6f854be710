"""Finds rows of totals. A label is not enough, for Total is also the name of a company."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from covey.arrays import Bools, Floats, Ints
from covey.table.cells.column import Reading, type_column
from covey.table.cells.text import as_mask, matches, to_arrow
from covey.table.layout.block import Block

_COLUMNS_SUMMED = 8
_TOTALS = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt|insgesamt|totale|totaal|suma|soma|razem|jumlah|"
    r"toplam|итого|всего|합계|총계|소계|合计|合計|总计|tổng|tổng cộng"
)
_TOTAL = rf"(?i)^\s*(?:(?:{_TOTALS})(?:[ :(].*)?|.* (?:sub)?total)\s*$"
_STATISTIC = re.compile(
    r"(average|avg|mean|median|min|minimum|max|maximum|count|n|sd|std|stdev|overall|all)[.:]?",
    re.IGNORECASE,
)
_DECIMALS = re.compile(r"[.,]\d\d?$|\.\d*$")
_ROUNDING = 1e-4
_MEAN_ROUNDING = 5e-3


class _Agreement(NamedTuple):
    """For each of some rows, how many of its numbers there are, and how many match what."""

    n_given: Ints
    with_total: Ints
    with_subtotal: Ints
    with_mean: Ints
    above_all: Ints


def find_totals(body: pd.DataFrame, tail: Block, holds_values: Bools) -> Ints:
    """Return the positions of totals, subtotals and closing statistics. `tail` ends `body`."""
    if len(body) < 3 or not len(tail) or not holds_values.any():
        return np.empty(0, np.intp)
    word_columns = np.flatnonzero(~holds_values & (tail.is_word.mean(axis=0) > 0.5))
    labeled = np.zeros(len(body), dtype=bool)
    for j in {0, *word_columns[:1]}:
        labeled |= _say_total(body.iloc[:, j], holds_values[j])
    closing = _closing_statistics(tail, labeled)
    rows = np.flatnonzero(labeled | closing)
    if not len(rows):
        return np.array([len(body) - 1] * _ends_in_bare_total(body, tail, holds_values), np.intp)
    block = Block.of(body.iloc[rows])
    # The label stands among numbers, or every other word of the row is blank.
    is_misplaced = block.is_word[:, 0] & holds_values[0]
    proved = (block.is_word.sum(axis=1) == 1) & (is_misplaced | (len(word_columns) > 1))
    if not proved.all():
        agree = _add_up(body, rows, holds_values)
        # A few small numbers can add up by chance, but not under most of the labels.
        is_subtotal = 2 * agree.with_subtotal >= np.maximum(agree.n_given, 1)
        proved |= (agree.with_total > 0) | (is_subtotal & (is_subtotal.mean() >= 0.5))
        proved |= ~labeled[rows] & (2 * agree.with_mean >= np.maximum(agree.n_given, 1))
        # A total may also cover rows that have since been deleted.
        proved |= closing[rows] & labeled[rows] & (2 * agree.above_all > agree.n_given)
    proved[closing[rows]] = proved[closing[rows]].any()
    return rows[proved]


def _say_total(cells: pd.Series, holds_values: bool) -> Bools:
    text = to_arrow(cells)
    if not holds_values:
        return matches(text, _TOTAL)
    # Digits sort before letters, and comparing is much quicker than matching.
    rows = np.flatnonzero(as_mask(pc.greater(text, "A")))
    says_total = np.zeros(len(cells), dtype=bool)
    says_total[rows] = matches(to_arrow(cells.iloc[rows]), _TOTAL)
    return says_total


def _closing_statistics(tail: Block, labeled: Bools) -> Bools:
    """Flag the run of totals, means and the like that ends the table. They stand or fall as one."""
    closing = np.zeros(len(labeled), dtype=bool)
    for back in range(1, len(tail) - 1):
        label = tail.first_cell(len(tail) - back)
        if not (labeled[-back] or (_STATISTIC.fullmatch(label) and label not in tail.text[:-back])):
            break
        closing[-back] = True
    return closing


def _ends_in_bare_total(body: pd.DataFrame, tail: Block, holds_values: Bools) -> bool:
    if tail.is_word[-1].any() or len(tail) < 5:
        return False
    # A sum is longer than most of the numbers above it, which spares most tables the adding.
    length = np.vectorize(lambda cell: len(_DECIMALS.sub("", cell)))(tail.text[:, holds_values])
    is_longer = (length[-1] > np.median(length[:-1], axis=0))[tail.is_value[-1, holds_values]]
    is_sparse = tail.is_value[:, tail.is_value[-1]].mean(axis=0).max(initial=0) <= 0.6
    if is_sparse or not is_longer.size or is_longer.mean() < 0.5:
        return False
    agree = _add_up(body, np.array([len(body) - 1]), holds_values)
    has_gaps = not tail.is_filled[-1].all()
    return bool(agree.with_total[0] >= (1 if has_gaps and agree.n_given[0] <= 2 else 2))


def _add_up(body: pd.DataFrame, rows: Ints, holds_values: Bools) -> _Agreement:
    counts = np.zeros((len(_Agreement._fields), len(rows)), np.intp)
    for j in np.flatnonzero(holds_values)[:_COLUMNS_SUMMED]:
        values = pd.Series(type_column(body.iloc[:, j], Reading(str, is_number=True)).values)
        if values.dtype.kind in "iuf":
            counts += _compare(values.to_numpy(np.float64), rows)
    return _Agreement(*counts)


def _compare(values: Floats, rows: Ints) -> Bools:
    """Return the flags that `_Agreement` counts, for one column."""
    records = np.delete(values, rows)
    running = np.concatenate([[0], np.nancumsum(records)])
    ends = rows - np.arange(len(rows))
    subtotals = np.diff(running[ends], prepend=0)
    mean = running[-1] / max(np.count_nonzero(~np.isnan(records)), 1)
    given = np.where(values[rows] == 0, np.nan, values[rows])
    checks = ((running[-1], _ROUNDING), (subtotals, _ROUNDING), (mean, _MEAN_ROUNDING))
    agree = [np.isclose(given, to, slack, 0) for to, slack in checks]
    return np.array([~np.isnan(given), *agree, given > 2 * np.fmax.reduce(records, initial=0)])

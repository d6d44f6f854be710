"""Finds rows of totals. A label is not enough, for Total is also the name of a company."""

import re
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from covey.arrays import Bools, Floats, Ints
from covey.table.cells.column import Reading, type_column
from covey.table.cells.text import as_mask, matches, to_arrow
from covey.table.columnwise import map_blocks
from covey.table.layout.block import Block

_COLUMNS_SUMMED = 8
_FEWEST_ROWS = 5
_MANY_ROWS = 10
_MOST_SUMMARIES = 1 / 3
_TOTALS = (
    r"(?:grand |sub-? ?)?totals?|sum|(?:zwischen|gesamt)?summe|gesamt(?:ergebnis)?|insgesamt|"
    r"totale|totaal|suma|soma|razem|ogółem|jumlah|toplam|итого|всего|"
    r"합계|총계|소계|合计|合計|总计|tổng|tổng cộng"
)
_AFTER_A_NAME = "(?:sub)?total|ergebnis|summe|totaal|totale|suma|итог|요약|集計|汇总"
_TOTAL = rf"(?i)^\s*(?:(?:{_TOTALS})(?:[ :(].*)?|.* (?:{_AFTER_A_NAME}))\s*$"
_ONLY_TOTAL = re.compile(r"(grand |sub-? ?)?totals?:?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(average|avg|mean|median|min|minimum|max|maximum|count|n|sd|se|sem|variance|overall|all|"
    r"std|st(d|andard)?\.? ?(dev|deviation|error)|mittelwert|durchschnitt|anzahl|stabw|"
    r"standardabweichung|moyenne|médiane|écart[- ]type|promedio|m[eé]dia|mediana)[.:]?",
    re.IGNORECASE,
)
_DECIMALS = re.compile(r"[.,]\d\d?$|\.\d*$")
_ROUNDING = 1e-4
_MEAN_ROUNDING = 5e-3
_ON_MEAN = 5e-3  # In standard deviations.
_MOST_STATISTICS = 8


class _Agreement(NamedTuple):
    """For each of some rows, how many of its numbers there are, and how many match what."""

    n_given: Ints
    with_total: Ints
    with_subtotal: Ints
    with_mean: Ints
    on_mean: Ints
    above_all: Ints


def find_totals(body: pd.DataFrame, tail: Block, holds_values: Bools) -> Ints:
    """Return the positions of totals, subtotals and closing statistics. `tail` ends `body`."""
    if len(body) < 3 or not len(tail) or not holds_values.any():
        return np.empty(0, np.intp)
    word_columns = np.flatnonzero(~holds_values & (tail.is_word.mean(axis=0) > 0.5))
    labeled = np.zeros(len(body), dtype=bool)
    for j in {0, *word_columns[:1]}:
        labeled |= _say_total(body.iloc[:, j], holds_values[j])
    # In the last rows, the label may stand in any column that is not a record's own text.
    has_one_word = tail.is_word.sum(axis=1) == 1
    words = pd.Series(tail.text[has_one_word][tail.is_word[has_one_word]], dtype="str")
    labeled[len(body) - len(tail) + np.flatnonzero(has_one_word)] |= _say_total(words, False)
    closing = _closing_statistics(tail, labeled)
    rows = suspects = np.flatnonzero(labeled | closing)
    if len(rows):
        rows = rows[_prove(body, rows, labeled[rows], closing[rows], holds_values, word_columns)]
    rows = np.union1d(rows, _unlabeled(body, suspects, holds_values, word_columns))
    if len(rows):
        return rows
    ends = (0, len(body) - 1)
    return np.array([i for i in ends if _sums_the_rest(body, i, tail, holds_values)], np.intp)


def _prove(
    body: pd.DataFrame,
    rows: Ints,
    labeled: Bools,
    closing: Bools,
    holds_values: Bools,
    word_columns: Ints,
) -> Bools:
    """Flag those of some suspect rows whose blanks or numbers show that they are no records."""
    block = Block.of(body.iloc[rows])
    has_one_word = block.is_word.sum(axis=1) == 1
    is_plain = np.array(
        [bool(_ONLY_TOTAL.fullmatch(block.first_cell(i))) for i in range(len(rows))]
    )
    # Every other word of the row is blank, or the label stands among numbers.
    is_bare = has_one_word & (len(word_columns) > 1)
    proved = (is_bare & is_plain) | (has_one_word & block.is_word[:, holds_values].any(axis=1))
    if not proved.all():
        agree = _add_up(body, rows, holds_values)
        half = np.maximum(agree.n_given, 1) / 2
        # A few small numbers can add up by chance, but not under most of the labels.
        is_subtotal = agree.with_subtotal >= half
        proved |= (agree.with_total > 0) | (is_subtotal & (is_subtotal.mean() >= 0.5))
        proved |= (is_bare | ~labeled) & (agree.with_mean >= half)
        proved |= is_bare & (agree.with_subtotal + agree.above_all > 0)
        # A total may also cover rows that have since been deleted.
        proved |= closing & labeled & (2 * agree.above_all > agree.n_given)
    proved[closing] = proved[closing].any()
    return proved


def _unlabeled(body: pd.DataFrame, labeled: Ints, holds_values: Bools, word_columns: Ints) -> Ints:
    """Find subtotals and closing statistics by their lack of words, where the table ends in one."""
    others = np.delete(np.arange(len(body)), labeled)
    words = body.iloc[:, word_columns]
    if not len(word_columns) or not len(others) or words.iloc[others[-1]].notna().any():
        return others[:0]
    rows = np.union1d(np.flatnonzero(words.isna().all(axis=1)), labeled)
    if len(rows) > _MOST_SUMMARIES * len(body):
        return others[:0]
    agree = _add_up(body, rows, holds_values)
    # With no label to go by, it takes every number of a row, and at least two in all.
    is_sum = np.maximum(agree.with_subtotal, agree.with_total) == np.maximum(agree.n_given, 1)
    is_mean = agree.on_mean == np.maximum(agree.n_given, 2)
    is_closing = rows > np.delete(np.arange(len(body)), rows)[-1]
    is_sum &= agree.n_given[is_sum].sum() > 1 and is_sum[~is_closing].all()
    are_statistics = is_mean[is_closing].any() and 1 < is_closing.sum() <= _MOST_STATISTICS
    return rows[is_sum | (is_closing & are_statistics)]


def _say_total(cells: pd.Series, holds_values: bool) -> Bools:
    text = to_arrow(cells)
    if not holds_values:
        chunks = text.chunks if isinstance(text, pa.ChunkedArray) and len(text) else [text]
        return np.concatenate(map_blocks(partial(matches, pattern=_TOTAL), chunks))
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


def _sums_the_rest(body: pd.DataFrame, i: int, tail: Block, holds_values: Bools) -> bool:
    """Spot a total by its numbers alone, for it may have no label or one such as World."""
    row = Block.of(body.iloc[i : i + 1])
    given = row.is_value[0] & holds_values
    if len(tail) < _FEWEST_ROWS or not given.any() or tail.is_value[:, given].mean(0).max() <= 0.6:
        return False
    # A sum is longer than most of its terms, which spares most tables the adding. Terms of
    # both signs still gain a digit for every hundredfold.
    length = np.vectorize(lambda cell: len(_DECIMALS.sub("", cell)))
    excess = length(row.text[0, given]) - np.median(length(tail.text[:, given]), axis=0)
    if (excess > max(0, np.log10(len(body)) // 2 - 1)).mean() < 0.5:
        return False
    agree = _add_up(body, np.array([i]), holds_values)
    is_bare = not row.is_word.any() and not row.is_filled.all()
    one_will_do = agree.n_given[0] <= 2 and is_bare
    one_will_do |= agree.n_given[0] == 1 and row.is_word.any() and len(body) > _MANY_ROWS
    return bool(agree.with_total[0] >= (1 if one_will_do else 2))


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
    # Among years or coordinates, every record is within a small share of the mean.
    on_mean = np.abs(given - mean) < _ON_MEAN * pd.Series(records).std()
    above_all = given > 2 * np.fmax.reduce(records, initial=0)
    return np.array([~np.isnan(given), *agree, on_mean, above_all])

"""Finds the other tables that share a file or a sheet: above, below or beside the main one."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
import pandas as pd

from covey.table.formats.grid import table_size
from covey.table.layout.block import Block

_MOST_GAPS = 50  # With more, blank rows space out the records of one table.
_OPENING_ROWS = 6
_MOST_TITLE_ROWS = 25


def find_main_rows(cells: pd.DataFrame, *, take_first: bool) -> range:
    """Return the positions of the largest table, or the first. `cells` has no blank rows.

    A table begins after a blank row, with names that the table before it does not have.
    """
    gaps = (np.flatnonzero(np.diff(cells.index) > 1) + 1).tolist()
    if not 0 < len(gaps) <= _MOST_GAPS:
        return range(len(cells))
    starts: list[int] = []
    known: set[tuple[str, ...]] = set()
    for start, stop in pairwise([0, *gaps, len(cells)]):
        opening = Block.of(cells.iloc[start : min(stop, start + _OPENING_ROWS)])
        names = _names_of(opening)
        is_under_titles = not starts and start <= (1 if take_first else _MOST_TITLE_ROWS)
        if names and names not in known:
            starts.append(0 if is_under_titles else start)
        known.update(map(tuple, opening.text))
    tables = [range(*ends) for ends in pairwise(sorted({0, *starts, len(cells)}))]
    if take_first or len(tables) == 1:
        return tables[0]
    return max(tables, key=lambda rows: table_size(cells.iloc[rows.start : rows.stop]))


def _names_of(opening: Block) -> tuple[str, ...] | None:
    """Return the first row under any titles, if it is different words with values below."""
    i = int((opening.n_filled > 1).argmax())
    names = opening.text[i, opening.is_filled[i]]
    are_words = opening.is_word[i].sum() == len(set(names)) == len(names) > 1
    heads_values = opening.value_columns(slice(i + 1, None))[opening.is_word[i]].any()
    is_record = opening.recurring(i).any() or opening.declines(i)
    return tuple(opening.text[i]) if are_words and heads_values and not is_record else None


def find_side_columns(body: pd.DataFrame, empty: Sequence[int]) -> list[int]:
    """Return the positions of any short table that `empty` columns part from the records."""
    runs = groupby(range(body.shape[1]), key=set(empty).__contains__)
    groups = [list(columns) for is_empty, columns in runs if not is_empty]
    return [j for group in groups[1:] if _is_short_table(body.iloc[:, group]) for j in group]


def _is_short_table(cells: pd.DataFrame) -> bool:
    """Remarks on the records are scattered down a column, while a table is one run of rows."""
    rows = np.flatnonzero(cells.notna().sum(axis=1) > 1)
    is_run = len(rows) > 1 and rows[-1] - rows[0] + 1 == len(rows)
    return bool(is_run and cells.iloc[len(cells) // 2 :].isna().all(axis=None))

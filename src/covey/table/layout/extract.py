"""Cuts the table out of a grid, and reports everything that it leaves behind."""

import re
from collections.abc import Collection
from typing import Literal

import numpy as np
import pandas as pd

from covey.arrays import Ints
from covey.errors import CoveyError, check_count
from covey.table.cells.text import as_text, is_blank, matches, tidy, to_arrow
from covey.table.formats.grid import Grid
from covey.table.layout.block import Block, rows_to_study
from covey.table.layout.footer import find_summaries
from covey.table.layout.header import Top
from covey.table.layout.heading import count_rows_beneath, read_names, read_stacked_names
from covey.table.layout.neighbors import find_main_rows, find_side_columns
from covey.table.wording import counted, distinct_names, listed, quoted

Header = Literal["auto"] | int | None

_HEAD_ROWS = 100
_FEW_CODES = 5
_IF_NAMES = " Set header if the names that you want are there."


def extract_table(
    grid: Grid, header: Header, known_names: Collection[str] = ()
) -> tuple[pd.DataFrame, list[str], list[str]]:
    """Return the records, labelled by position in the file, their columns' names, and notes.

    `known_names` are a model's columns. Under those, there need be no records.
    """
    cut = _Cut(grid)
    if header is not None and header is not False:
        cut.choose_table(header)
        cut.take_header(header, known_names)
    cut.drop_summaries()
    if not known_names:
        cut.check_rows_left("The file has column names but no rows.")
    cut.check_widths()
    cut.drop_spare_columns()
    cut.name_columns()
    return cut.body, cut.names, cut.notes


class _Cut:
    """The records of a grid, as they are narrowed down."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.blank_rows = _blank_rows(grid.cells)
        self.body = _without(grid.cells, self.blank_rows)
        self.check_rows_left("The file is empty.")
        self.header_row: int | None = None
        self.names = [""] * self.body.shape[1]
        self.notes = list(grid.notes)

    def choose_table(self, header: Header) -> None:
        """Keep the table that starts at the row `header`, or else the largest."""
        if header != "auto":
            n_above = 0 if header is True else check_count("header", header, least=0)
            self._leave_out(np.flatnonzero(self.body.index < n_above), "above the table")
            self.check_rows_left(f"header={header}, but the file has no rows from there on.")
        main = find_main_rows(self.body, take_first=header != "auto")
        others = np.r_[: main.start, main.stop : len(self.body)]
        self._leave_out(others, "of other tables", _IF_NAMES)

    def take_header(self, header: Header, known_names: Collection[str]) -> None:
        long_lines = {row for row, n in self.grid.uneven.items() if n > self.grid.usual_width}
        top = Top(Block.of(self.body.iloc[: rows_to_study(self.body, _HEAD_ROWS)]), long_lines)
        if header == "auto" and (stacked := read_stacked_names(top.block)):
            self.names, n_rows = stacked
            self.header_row, self.body = self.body.index[0], self.body.iloc[n_rows:]
            return
        position, first = top.find_header(known_names) if header == "auto" else (0, 1)
        self._leave_out(np.arange(first if position is None else position), "above the table")
        if position is None:
            self._check_commas_separate()
            self.notes.append(
                f"The first row, {self.grid.name_row(self.body.index[0])}, looks like data, so "
                "columns are named by position. Set header if it holds their names."
            )
            return
        self.header_row = self.body.index[0]
        if header == "auto" and not top.block.is_word[position].any():
            self.notes.append(
                f"Took the numbers in {self.grid.name_row(self.header_row)} for column names. "
                "Set header to none if they are data."
            )
        n_beneath = count_rows_beneath(top, position)
        self.names = read_names(top, position, n_beneath)
        self.body = self.body.iloc[1:]
        self._leave_out(np.arange(n_beneath), "of units or descriptions", _IF_NAMES)
        self._leave_out(self._repeated_headers(), "repeating the column names")

    def drop_summaries(self) -> None:
        if self.body.empty:
            return
        rows = self.grid.cells.index[self.blank_rows]
        if n_blank := np.count_nonzero(rows > self.body.index[0]):
            self.notes.append(f"Left out {counted(n_blank, 'blank row')}.")
        lone_lines = {row for row, width in self.grid.uneven.items() if width == 1}
        totals, footnotes = find_summaries(self.body, lone_lines)
        self._leave_out(footnotes, "of footnotes")
        self._leave_out(totals, "of totals")

    def check_widths(self) -> None:
        """Refuse lines with more cells than there are names, since their cells may have moved."""
        grid = self.grid
        if not grid.uneven:
            return
        width = grid.usual_width if self.header_row is None else grid.width_of(self.header_row)
        if width == grid.usual_width - 1 and self._has_row_names():
            self.names = ["", *self.names[:-1]]
            width += 1
        beyond = self.body.iloc[:, width:]
        if len(long := np.delete(self.body.index, _blank_rows(beyond))):
            raise CoveyError(
                f"There are {grid.width_of(long[0])} cells in {grid.name_row(long[0])}, but "
                f"{counted(width, 'column')}. Put quotation marks around any cell that holds "
                f"{grid.separator!r}, or set sep or header."
            )
        short = [row for row, n in grid.uneven.items() if n < min(width, grid.usual_width)]
        if len(short := self.body.index.intersection(short)):
            rows = listed(short, grid.name_row)
            self.notes.append(f"The last cells are absent, and count as blank, in {rows}.")

    def drop_spare_columns(self) -> None:
        """Drop empty columns that have no name, and any small table beyond one."""
        unnamed = [j for j, name in enumerate(self.names) if not name]
        empty = [j for j in unnamed if len(_blank_rows(self.body.iloc[:, [j]])) == len(self.body)]
        if n_shown := sum(j < self.grid.usual_width or not self.grid.uneven for j in empty):
            self.notes.append(f"Left out {counted(n_shown, 'empty column')}.")
        if side := find_side_columns(self.body, empty):
            names = listed(side, lambda j: quoted(self.names[j]))
            self.notes.append(f"Left out a smaller table beside this one, under {names}.")
        kept = np.delete(np.arange(len(self.names)), empty + side)
        self.body, self.names = self.body.iloc[:, kept], [self.names[j] for j in kept]

    def name_columns(self) -> None:
        given = [name or f"column_{n}" for n, name in enumerate(self.names, 1)]
        has_header = self.header_row is not None
        if has_header and not self.names[0] and _is_index(self.body.iloc[:, 0]):
            given[0] = "row_id"
        names = distinct_names(given)
        changed = [name for name, old in zip(names, self.names, strict=True) if name != old]
        if changed and has_header:
            self.notes.append(f"Named columns whose name was blank or repeated: {listed(changed)}.")
        self.names = names

    def check_rows_left(self, message: str) -> None:
        if self.body.empty:
            raise CoveyError(message)

    def _check_commas_separate(self) -> None:
        """One name above lines such as ``5,13`` may head a single column with decimal commas."""
        grid, first = self.grid, self.body.index[0]
        line = ",".join(map(as_text, self.body.iloc[0]))
        has_one_name = grid.separator == "," and grid.uneven.get(first - 1) == 1
        if has_one_name and not grid.is_separator_given and re.search(r"\d,\d", line):
            raise CoveyError(
                f"The commas in {grid.name_row(first)} could separate cells or mark decimals. "
                "Set sep to ',' if they separate cells, or else to ';'."
            )

    def _has_row_names(self) -> bool:
        """R writes no name at all above its row names, so its header is one cell short."""
        last = self.body.iloc[:, [self.grid.usual_width - 1]]
        is_last_used = len(_blank_rows(last)) < len(last)
        return is_last_used and self.grid.usual_width > 2 and _are_distinct(self.body.iloc[:, 0])

    def _repeated_headers(self) -> Ints:
        """Find the header again wherever files were joined end to end."""
        header = self.grid.cells.loc[self.header_row].dropna()
        rows = np.arange(len(self.body))
        for column, name in header.items():
            cells = (
                self.body[column] if len(rows) == len(self.body) else self.body[column].iloc[rows]
            )
            if not len(rows := rows[(cells == name).to_numpy(bool, na_value=False)]):
                break
        return rows if len(header) > 1 else rows[:0]

    def _leave_out(self, positions: Ints, what: str, way_out: str = "") -> None:
        def word(position: int) -> str:
            shown = " ".join(filter(None, map(as_text, self.body.iloc[position, :20])))
            return f"{self.grid.name_row(self.body.index[position])} ({quoted(tidy(shown))})"

        if len(positions):
            rows = listed(positions, word)
            self.notes.append(f"Left out {counted(len(positions), 'row')} {what}: {rows}.{way_out}")
            self.body = _without(self.body, positions)


def _are_distinct(cells: pd.Series) -> bool:
    return cells.is_unique and not cells.hasnans


def _is_index(cells: pd.Series) -> bool:
    """R's row names are distinct. pandas' row numbers start again where tables were joined."""
    if _are_distinct(cells):
        return True
    return bool(cells.nunique() > _FEW_CODES and matches(to_arrow(cells), r"^\d+$").all())


def _blank_rows(cells: pd.DataFrame) -> Ints:
    rows = np.arange(len(cells))
    for _, column in cells.items():
        some = column if len(rows) == len(cells) else column.iloc[rows]
        if not len(rows := rows[is_blank(to_arrow(some))]):
            break
    return rows


def _without(cells: pd.DataFrame, positions: Ints) -> pd.DataFrame:
    """Drop rows by position, without copying the others if they form one run."""
    if not len(positions):
        return cells
    kept = np.delete(np.arange(len(cells)), positions)
    if len(kept) and kept[-1] - kept[0] + 1 == len(kept):
        return cells.iloc[kept[0] : kept[-1] + 1]
    return cells.iloc[kept]

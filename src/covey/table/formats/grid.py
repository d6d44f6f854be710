"""The cells of a text file or a sheet, before anything is known about them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from covey.arrays import Ints
from covey.table.formats.number_formats import NumberFormat


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows and columns labelled by their position in the file, counted from 0.

    A sheet has no `separator`. `uneven` gives the number of cells in each line of a text file
    that has more or fewer than the `usual_width`.
    """

    cells: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    separator: str | None = None
    is_separator_given: bool = False
    usual_width: int = 0
    uneven: dict[int, int] = field(default_factory=dict)
    breaks_at: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    """A row's position for each line break inside its cells."""
    number_formats: dict[int, NumberFormat] = field(default_factory=dict)

    def number_rows(self, rows: pd.Index) -> pd.Index:
        """Number rows as an editor or a spreadsheet does, under the word that it uses."""
        if len(self.breaks_at):
            rows = rows + np.searchsorted(self.breaks_at, rows)
        return (rows + 1).rename("row" if self.separator is None else "line")

    def name_row(self, row: int) -> str:
        numbers = self.number_rows(pd.Index([row]))
        return f"{numbers.name} {numbers[0]}"

    def width_of(self, row: int) -> int:
        return self.uneven.get(row, self.usual_width)


def table_size(cells: pd.DataFrame) -> float:
    """Count the cells in use. Those alone in their row are likely to be prose."""
    filled = cells.notna().sum(axis=1)
    return float(filled.where(filled != 1, 0.01).sum())

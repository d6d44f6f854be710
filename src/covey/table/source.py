"""A table as it was given, beside what it was read to mean."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from covey.table.wording import RowNamer


@dataclass(frozen=True, eq=False)
class Source:
    """One input. `table` is typed, and `cells` has the same rows and columns, untouched.

    `path` is the file that was read, if any, and `name_row` tells the user where a row is in it.
    `row_numbers` says the same for every row of a file, under the name "line" or "row".
    """

    table: pd.DataFrame
    cells: pd.DataFrame
    notes: list[str]
    name_row: RowNamer
    row_numbers: pd.Index | None = None
    path: Path | None = None
    is_workbook: bool = False

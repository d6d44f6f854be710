"""A table as it was given, beside what it was read to mean."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from covey.table.formats.number_formats import NumberFormat
from covey.table.wording import RowNamer


@dataclass(frozen=True, eq=False)
class Source:
    """One input. `table` is typed, and `cells` has the same rows and columns, untouched.

    `path` is the file that was read, if any, and `name_row` tells the user where a row is in it.
    `row_numbers` says the same for every row of a file, under the name "line" or "row".
    `number_formats` has a workbook's format for some columns, by their position.
    """

    table: pd.DataFrame
    cells: pd.DataFrame
    notes: list[str]
    name_row: RowNamer
    row_numbers: pd.Index | None = None
    path: Path | None = None
    is_workbook: bool = False
    number_formats: dict[int, NumberFormat] = field(default_factory=dict)

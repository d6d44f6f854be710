"""How large an input may be. Past a limit Covey refuses at once, rather than run out of memory."""

from typing import NamedTuple

from covey.errors import CoveyError


class Limit(NamedTuple):
    """The most of something that Covey accepts, and what to do about having more."""

    most: int
    unit: str
    way_out: str

    def check(self, amount: int, what: str) -> None:
        if amount > self.most:
            raise CoveyError(
                f"{what} is over the limit of {self.most:,} {self.unit}. {self.way_out}"
            )


FILE_BYTES = Limit(4 * 10**9, "bytes", "Split it into several files, and give their glob.")
WORKBOOK_BYTES = Limit(10**9, "bytes when unpacked", "Save the table as CSV or Parquet.")
SHEET_CELLS = Limit(10**8, "cells", "Clear any stray cells far from the table, or save it as CSV.")
COLUMNS = Limit(20_000, "columns", "Give each record a row, and each measurement a column.")
CELL_BYTES = Limit(10**6, "bytes", "Look for a quotation mark that is never closed.")

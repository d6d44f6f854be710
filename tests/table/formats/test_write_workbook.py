import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal

from covey.table.formats.write_workbook import write_workbook
from covey.table.read import read_table

ZIP64_END = b"PK\x06\x06"


def test_a_workbook_too_large_for_a_plain_zip_is_written_and_reads_back(tmp_path, monkeypatch):
    monkeypatch.setattr("zipfile.ZIP64_LIMIT", 1000)  # In place of 2 GB.
    table, path = (
        pd.DataFrame({"x": np.arange(200) + 0.5, "plan": ["a", "b"] * 100}),
        tmp_path / "book.xlsx",
    )
    write_workbook(table, path, {})
    assert ZIP64_END in path.read_bytes()
    assert_frame_equal(pd.read_excel(path, engine="openpyxl"), table)
    assert_frame_equal(read_table(path), table)

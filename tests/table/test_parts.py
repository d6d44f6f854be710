from pathlib import Path

import pandas as pd
import pytest

from covey.errors import CoveyError
from covey.table.parts import find_parts


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("-", "cannot read standard input"),
        ("*.*", "both Parquet and other files"),
        ("empty.parquet", "column names but no rows"),
        ("text", r"no Parquet file.*\*\.csv"),
    ],
)
def test_what_is_no_table_in_parts_is_refused_plainly(where, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text").mkdir()
    table = pd.DataFrame({"x": [1.5, 2.5]})
    table.to_csv("a.csv")
    table.to_csv("text/a.csv")
    table[:0].to_parquet("empty.parquet")
    with pytest.raises(CoveyError, match=message):
        find_parts(where)

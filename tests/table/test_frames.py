import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from covey.table.choice import row_weights
from covey.table.frames import as_frame


@pytest.mark.parametrize("make_table", [pl.DataFrame, pa.table])
def test_long_whole_numbers_beside_a_blank_keep_their_digits(make_table):
    accounts = [1234567890123456701, None, 1234567890123456702]
    frame = as_frame(make_table({"account": accounts, "visits": [1, None, 3]}))
    assert frame["account"].tolist() == accounts
    assert frame["visits"].dtype == float


@pytest.mark.parametrize(("index", "expected"), [("cab", [2, 3, 1]), ("xyz", [1, 2, 3])])
def test_weights_on_the_tables_index_are_matched_by_it(index, expected):
    table = pd.DataFrame({"x": [5, 6, 7]}, index=list("abc"))
    assert row_weights(table, pd.Series([1, 2, 3], list(index)))[0].tolist() == expected

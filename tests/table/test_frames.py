from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import covey
from covey.table.choice import row_weights
from covey.table.frames import as_frame
from covey.table.matrix import as_matrix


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


@pytest.mark.parametrize("dtype", [object, pd.ArrowDtype(pa.decimal128(4, 1))])
def test_a_databases_decimals_are_numbers(dtype):
    table = pd.DataFrame({"x": pd.Series([Decimal("1.5"), None, Decimal("3.5")], dtype=dtype)})
    assert_array_equal(as_matrix(table).values.ravel(), [1.5, np.nan, 3.5])
    assert_array_equal(covey.Scaler("range").fit_transform(table)["x"], [0, np.nan, 1])
    assert covey.KMeans(1).fit(table).cluster_centers_.item() == 2.5


def test_masked_cells_are_blanks():
    values = np.ma.masked_equal([[1, 1], [3, -99], [5, 3]], -99)
    assert as_frame(values)[1].isna().tolist() == [False, True, False]
    assert covey.KMeans(1).fit(values).cluster_centers_.tolist() == [[3, 2]]
    assert covey.Scaler().fit(values).center_.tolist() == [3, 2]

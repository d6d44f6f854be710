import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from covey import CoveyError
from covey.table.matrix import MOST_INDICATORS, UNSEEN, Matrix, as_matrix
from covey.table.saved import Saved
from tests.saving import through_json

TABLE = pd.DataFrame(
    {
        "plan": ["b", "a", None],
        "age": [30, np.nan, 50],
        "size": pd.Categorical(["L", "S", "S"], ["S", "M", "L"], ordered=True),
    }
)


def test_levels_are_sorted_orders_are_kept_and_blanks_are_nan():
    matrix = as_matrix(TABLE)
    assert_array_equal(matrix.values, [[1, 30, 2], [0, np.nan, 0], [np.nan, 50, 0]])
    pd.testing.assert_frame_equal(matrix.to_frame(), TABLE.astype({"plan": "category"}))


def test_an_unseen_level_matches_nothing_and_has_no_place_in_an_order():
    new_rows = pd.DataFrame({"plan": ["z"], "age": [1], "size": ["XL"]})
    assert_array_equal(
        Matrix.encode(new_rows, as_matrix(TABLE).columns).values, [[UNSEEN, 1, np.nan]]
    )


def test_euclidean_form_has_weighted_indicators_that_stay_blank():
    plain = as_matrix(TABLE).weighted({"plan": 4}).euclidean()
    assert plain.names == ["plan=a", "plan=b", "age", "size"]
    assert_array_equal(plain.values[:, :2], [[0, 2], [2, 0], [np.nan, np.nan]])
    assert_array_equal(plain.filled().values[:, 2], [30, 40, 50])


def test_only_the_commonest_levels_get_indicators():
    codes = pd.DataFrame({"code": [*range(100), 99, 99]})
    names = as_matrix(codes, categorical=[0]).euclidean().names
    assert len(names) == MOST_INDICATORS
    assert "code=99" in names


def test_columns_survive_json_and_damage_is_named():
    columns = as_matrix(TABLE).columns
    content = through_json({"columns": columns})
    assert Saved(content).columns("columns") == columns
    content["columns"][0]["common"] = [7]
    with pytest.raises(
        CoveyError, match=r"model.columns\[0\].common must be whole numbers below 2"
    ):
        Saved(content).columns("columns")


@pytest.mark.parametrize(
    ("cells", "message"), [(pd.to_datetime(["2024-01-31"]), "no distance"), ([np.inf], "infinity")]
)
def test_cells_without_a_distance_are_refused_by_column(cells, message):
    with pytest.raises(CoveyError, match=f"Column 'x'.*{message}"):
        as_matrix(pd.DataFrame({"x": cells}))


def test_one_record_is_refused_as_a_table_in_plain_words():
    with pytest.raises(CoveyError, match="This dict is not a table"):
        as_matrix({"age": 30})


def test_levels_are_plain_python_values():
    matrix = as_matrix(pd.DataFrame({"code": [10, 2], "flag": [True, False]}), ["code"])

    assert json.dumps([column.levels for column in matrix.columns]) == "[[2, 10], [false, true]]"

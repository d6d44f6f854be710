import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform

from covey import CoveyError, distance_matrix
from tests.reference import assert_matches, case_table, cases

pytestmark = pytest.mark.kernels


def condensed(*arguments, **options):
    return squareform(distance_matrix(*arguments, **options).to_numpy(), checks=False)


@pytest.mark.parametrize("case", cases("distances", "dist") + cases("tutorials", "dist"))
def test_distances_match_r(case):
    options = {key: value for key, value in case["params"].items() if key in ("metric", "p")}
    assert_matches(condensed(case_table(case), **options), case["expected"]["condensed"], case)


@pytest.mark.parametrize("case", cases("distances", "gower"))
def test_gower_matches_daisy(case):
    options = dict(case["params"])
    found = condensed(case_table(case), "gower", options.pop("weights", None), **options)
    assert_matches(found, case["expected"]["condensed"], case)


@pytest.mark.parametrize("metric", ["sqeuclidean", "cosine", "correlation", "cityblock"])
def test_weighted_distances_match_scipy(metric):
    values = np.random.default_rng(0).normal(size=(40, 5))
    weights = [1, 0.5, 3, 0, 2]
    assert_allclose(condensed(values, metric, weights), pdist(values, metric, w=weights))


def test_the_matrix_keeps_row_names():
    table = pd.DataFrame({"x": [0, 3], "y": [0, 4]}, index=["a", "b"])
    assert distance_matrix(table).loc["a", "b"] == 5


def test_gower_on_negative_values_is_a_share_of_the_range_wherever_it_lies():
    values = np.array([[-30.0], [-12.0], [-1.0]])
    assert_allclose(condensed(values, "gower"), [18 / 29, 1, 11 / 29])
    assert_array_equal(condensed(values + 1e9, "gower"), condensed(values, "gower"))


def test_gower_takes_every_kind_of_column():
    table = pd.DataFrame(
        {
            "nullable": pd.array([1, None, 3], dtype="Int64"),
            "flag": pd.array([True, False, None], dtype="boolean"),
            "text": pd.array(["a", "a", "b"], dtype="string[pyarrow]"),
            "either": [1, "a", 1],
            "constant": [7, 7, 7],
            "blank": [np.nan] * 3,
        }
    )
    assert_allclose(condensed(table, "gower"), [2 / 4, 2 / 4, 2 / 3])


def test_seventy_thousand_levels_do_not_wrap():
    codes = pd.Categorical.from_codes([0, 256, 65_536, 0], range(70_000))
    assert condensed(pd.DataFrame({"code": codes}), "gower").tolist() == [1, 1, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("metric", "apart"), [("binary", 1), ("canberra", 2), ("cosine", 1), ("correlation", 1)]
)
def test_rows_of_zeros_are_alike(metric, apart):
    assert condensed([[0, 0], [0, 0], [0, 1]], metric)[:2].tolist() == [0, apart]


def test_booleans_are_zeros_and_ones():
    table = pd.DataFrame({"a": [True, True], "b": [True, False], "c": [False, False]})
    assert condensed(table, "binary") == [0.5]
    assert condensed(table, "gower", asymmetric_binary=["a", "b", "c"]) == [0.5]


def test_an_offset_or_a_tiny_unit_costs_no_precision():
    values = np.random.default_rng(0).integers(9, size=(20, 3)).astype(float)
    assert_array_equal(condensed(values + 1e9), condensed(values))
    assert_allclose(condensed(values * 1e-12), condensed(values) * 1e-12)
    assert_allclose(condensed(values + 1e9, "correlation"), condensed(values, "correlation"))
    assert_allclose(
        condensed(values * 1e9, "minkowski", p=400), pdist(values, "chebyshev") * 1e9, rtol=0.01
    )


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ({"name": ["a", "b"], "x": [1, 2]}, {}, "'name' does not hold numbers.*gower"),
        ([[1.0], [np.inf]], {}, "infinity"),
        ([[1.0], [1e200]], {}, "1e.200 is too large"),
        (np.empty((0, 2)), {}, "empty"),
        ([[1], [2]], {"metric": "euclid"}, "'euclid' is unknown"),
        ([[1], [2]], {"p": 3}, "no option 'p'"),
        ([[1], [2]], {"metric": "minkowski", "p": 0}, "p=0"),
        ([[1], [2]], {"column_weights": [0]}, "Every column has weight 0"),
        ({"x": [1, 2]}, {"metric": "gower", "asymmetric_binary": "x"}, "not binary"),
        (np.zeros((2_000_000, 1)), {}, r"2,000,000 rows needs 32,000.0 GB.*sample"),
    ],
)
def test_bad_input_is_refused_plainly(data, options, message):
    with pytest.raises(CoveyError, match=message):
        distance_matrix(data, **options)

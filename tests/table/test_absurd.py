import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from covey.table.features import prepare
from covey.table.read import read_table
from tests.reference import data_path


def flagged(table, **options):
    return np.flatnonzero(prepare(pd.DataFrame(table), **options).outliers).tolist()


def two_groups(n, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, 3)) + 8 * (np.arange(n) % 2)[:, None]


@pytest.mark.parametrize("n", [8, 200])
@pytest.mark.parametrize("distance", [1000, 1e6, 1e200])
def test_a_far_row_is_flagged_can_be_placed_and_flattens_nothing(n, distance):
    values = two_groups(n)
    prepared = prepare(pd.DataFrame(np.vstack([values, np.full(3, distance)])))
    assert prepared.fit_rows.tolist() == [True] * n + [False]
    assert_allclose(prepared.matrix.values[:n], prepare(pd.DataFrame(values)).matrix.values)
    assert_allclose(prepared.matrix.values[n], prepared.matrix.values[:n].max(axis=0))


@pytest.mark.parametrize("code", [999999, -9999, 999, -99, 88888, 1e6])
@pytest.mark.parametrize("n", [50, 1000])
def test_codes_for_missing_are_flagged_and_count_as_blank(code, n):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.integers(18, 80, n).astype(float), "x": rng.normal(size=n)})
    table.loc[:9, "age"] = code
    prepared = prepare(table)
    assert np.flatnonzero(prepared.outliers).tolist() == list(range(10))
    assert np.isnan(prepared.matrix.values[:10, 0]).all()
    assert f"{int(code)} in row 0," in prepared.notes[-1]


def test_a_negative_code_is_flagged_though_near_by_the_columns_scale():
    assert flagged({"income": [-9999, *np.linspace(20_000, 150_000, 50)]}) == [0]


def test_nines_within_reach_of_the_other_values_are_values():
    assert flagged({"price": [999, 99, *np.linspace(5, 700, 50)]}) == []


@pytest.mark.parametrize(
    "cells",
    [
        [956666666666667] * 6,
        [
            956666666666667,
            100333333333333,
            11066666666666700,
            923333333333333,
            135666666666667,
            1e15,
        ],
        [94, 95, 98, 94, 96, 97],
        [94, 105, 956, 1003, 9566, 110666],
    ],
)
def test_lost_decimal_points_are_flagged(cells):
    wine = read_table(data_path("winequality-red.csv"))
    wine.loc[:5, "alcohol"] = cells
    assert flagged(wine) == list(range(6))


@pytest.mark.parametrize(
    "file", ["customers.tsv", "winequality-red.csv", "utilities.csv", "anemia.csv", "abcdef.csv"]
)
def test_real_tables_have_no_absurd_values(file):
    assert flagged(read_table(data_path(file))) == []


@pytest.mark.parametrize("n", [100, 5000])
def test_honest_long_tails_stay(n):
    rng = np.random.default_rng(0)
    tails = {f"spend {j}": rng.lognormal(5, 0.5 + j / 10, n) for j in range(12)}
    tails["mostly zero"] = rng.exponential(500, n) * (rng.random(n) < 0.2)
    tails["counts"] = rng.poisson(0.3, n)
    assert flagged(tails) == []


@pytest.mark.parametrize("size", [5, 10, 300])
@pytest.mark.parametrize("offset", [[1000, 1000, 1000], [1e6, 0, 0]])
def test_five_far_rows_close_together_are_a_cluster(size, offset):
    cluster = np.random.default_rng(1).normal(size=(size, 3)) + offset
    assert flagged(np.vstack([two_groups(50_000), cluster, [[0, 1e9, 0]]])) == [50_000 + size]


def test_four_far_rows_or_scattered_ones_are_outliers():
    rng = np.random.default_rng(1)
    for far in (rng.normal(1000, 1, (4, 3)), rng.uniform(1e3, 1e6, (8, 3))):
        assert len(flagged(np.vstack([two_groups(500), far]))) == len(far)


def test_in_a_tiny_table_one_row_may_stand_for_a_group():
    assert flagged({"x": [0.1, -0.9, 0.4, 1.1, -0.3, 0.7, -1.2, 12]}) == []


def test_a_large_share_of_far_rows_is_a_population():
    rng = np.random.default_rng(0)
    assert flagged({"staff": np.r_[rng.normal(10, 2, 400), rng.normal(2000, 400, 100)]}) == []


@pytest.mark.parametrize("code", [-999.25, 32767, 365243])
def test_one_far_value_that_many_rows_share_is_a_code(code):
    readings = np.random.default_rng(0).normal(20, 3, 800)
    assert flagged({"x": np.r_[[code] * 100, readings]}) == list(range(100))
    many = prepare(pd.DataFrame({"x": np.r_[[code] * 200, readings]}))
    assert many.table["x"].isna().tolist() == [True] * 200 + [False] * 800


def test_a_surveys_sevens_and_eights_are_codes():
    assert flagged({"answer": [77, 88] * 20 + [1, 2, 3, 4, 5] * 60}) == list(range(40))


@pytest.mark.parametrize(("dearest", "n"), [(99, 200), (999, 200), (499, 10)])
def test_the_dearest_plan_is_no_code(dearest, n):
    assert flagged({"price": [9, 19, 29] * 200 + [dearest] * n}) == []


def test_a_shared_zero_is_no_code():
    assert flagged({"pay": np.r_[np.zeros(20), np.linspace(45_000, 55_000, 1000)]}) == []


def test_a_vast_value_is_flagged_in_a_column_that_is_nearly_all_zero():
    assert flagged({"refund": [1e9, 3, 5, *[0] * 500]}) == [0]


def test_the_edges_of_a_far_cluster_stay_with_it():
    rng = np.random.default_rng(0)
    far = np.r_[rng.normal(1000, 1, 8), 900, 1200]
    assert flagged({"x": np.r_[rng.normal(size=500), far]}) == []


def test_a_far_cluster_does_not_flatten_its_column():
    values = two_groups(600)[:, :1]
    prepared = prepare(pd.DataFrame(np.vstack([values, values[:16:2] + 1e4])))
    assert_allclose(prepared.matrix.values[:600].std(ddof=1), 1)
    assert "far out" in prepared.notes[-1]


@pytest.mark.parametrize("n_columns", [1, 2, 6])
@pytest.mark.parametrize("seed", range(5))
def test_thirty_wholesalers_among_shoppers_stay_however_scattered(n_columns, seed):
    rng = np.random.default_rng(seed)
    shoppers = rng.normal(100, 20, (1000, n_columns))
    assert flagged(np.vstack([shoppers, rng.lognormal(8.3, 0.5, (30, n_columns))])) == []


def test_thirty_weights_in_grams_among_kilograms_are_flagged():
    weights = np.random.default_rng(0).normal(70, 15, 1030).round()
    weights[:30] *= 1000
    assert flagged({"weight": weights}) == list(range(30))


@pytest.mark.parametrize("n_columns", [1, 3])
@pytest.mark.parametrize("seed", range(5))
def test_rows_a_thousand_times_too_large_are_flagged_in_a_wide_spread(n_columns, seed):
    values = np.random.default_rng(seed).lognormal(5, 0.6, (1000, n_columns))
    values[:15] *= 1000
    assert flagged(values) == list(range(15))

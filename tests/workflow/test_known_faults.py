"""Faults that users of other tools have met, taken through `analyze`."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal

import covey
from covey.methods.registry import METHODS
from tests.workflow.tables import agreement, mixed, numbers

every_method = pytest.mark.parametrize("method", METHODS)


@every_method
def test_one_column_does_not_swamp_the_rest(method):
    table, groups = mixed()
    table["salary"] = np.random.default_rng(1).normal(30_000, 5000, len(table))
    found = covey.analyze(table, k=3, method=method)
    assert agreement(found.labels, groups) == 1
    assert found.shares.between(0.05, 0.3).all()
    assert found.shares.sum() == pytest.approx(1)
    assert any("share of the distance" in note for note in found.notes)


def test_shares_show_a_column_that_does_swamp_the_rest():
    table = numbers()[0].assign(x=lambda table: 1000 * table["x"])
    assert covey.analyze(table, k=2, scale="none").shares["x"] > 0.99


@every_method
def test_a_far_row_takes_no_cluster(method):
    table, groups = numbers((50, 40))
    table.loc[90] = 1e7
    found = covey.analyze(table, k=2, method=method)
    assert agreement(found.labels[:90], groups) == 1
    assert found.outliers.tolist() == [False] * 90 + [True]
    assert found.labels.notna().all()
    assert found.profile.numbers["max"].max() < 20


@pytest.mark.parametrize(("method", "code"), [*product(METHODS, [999999]), ("auto", -9999)])
def test_codes_for_missing_are_flagged_and_form_no_cluster(method, code):
    table, groups = numbers()
    table["age"] = (40 + 2 * table.pop("z")).round()
    table.loc[:9, "age"] = code
    found = covey.analyze(table, k=range(2, 6), method=method)
    assert np.flatnonzero(found.outliers).tolist() == list(range(10))
    assert agreement(found.labels, groups) == 1


@pytest.mark.parametrize(
    ("method", "sides"), [*product(METHODS, [[0, 1]]), ("auto", ["heads", "tails"])]
)
def test_a_coin_flip_column_makes_no_clusters(method, sides):
    table, groups = numbers()
    table["coin"] = np.random.default_rng(1).choice(sides, len(table))
    found = covey.analyze(table, k=range(2, 8), method=method)
    assert agreement(found.labels, groups) == 1
    assert any("'coin'" in note for note in found.notes)


@pytest.mark.parametrize(
    "options",
    [{"columns": ["x", "coin"]}, {"column_weights": {"coin": 1}}, {"roles": {"coin": "category"}}],
)
def test_an_unrelated_category_is_clustered_when_asked_for(options):
    table = numbers()[0].assign(coin=np.random.default_rng(1).choice(["heads", "tails"], 120))
    assert "coin" in covey.analyze(table, k=3, **options).features


@every_method
def test_repeated_rows_change_neither_k_nor_the_verdict(method):
    table, _ = numbers((25, 20, 15))
    once, thrice = (
        covey.analyze(rows, k=range(2, 7), method=method)
        for rows in (table, pd.concat([table] * 3))
    )
    assert (thrice.k, thrice.verdict) == (once.k, once.verdict)


def test_a_table_without_clusters_is_still_divided_and_a_note_says_so():
    found = covey.analyze(np.random.default_rng(0).random((300, 2)))
    assert found.verdict == "none"
    assert found.k >= 2
    assert "divide a continuum" in repr(found)


@every_method
def test_blanks_keep_rows_aligned_and_form_no_cluster(method):
    table, groups = mixed((100, 80, 60))
    table = table.drop(columns="id")
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.1).assign(nothing=np.nan)
    table.iloc[7] = np.nan
    found = covey.analyze(table, k=range(2, 6), method=method)
    assert np.flatnonzero(found.labels.isna()).tolist() == [7]
    assert np.flatnonzero(found.confidence.isna()).tolist() == [7]
    assert agreement(found.labels.drop(7), np.delete(groups, 7)) >= 0.9
    assert found.centers.notna().all(axis=None)
    assert f"{table[found.features].isna().sum().sum()} blank cells" in " ".join(found.notes)


def test_a_row_that_has_only_an_unrelated_category_gets_no_label():
    table = numbers()[0].assign(coin=np.random.default_rng(1).choice(["heads", "tails"], 120))
    table.loc[5, ["x", "y", "z"]] = np.nan
    found = covey.analyze(table, k=3)
    assert np.flatnonzero(found.labels.isna()).tolist() == [5]
    assert any("no cluster" in note for note in found.notes)


TYPES = {
    "integers": lambda table: (table[["x", "y"]] * 10).astype(int),
    "text": lambda table: table[["city", "plan"]],
    "booleans": lambda table: table[["x", "y", "z"]] > 5,
    "nullable": lambda table: table.convert_dtypes(),
    "arrow": lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
    "mixed cells": lambda table: table.assign(plan=[1 if p == "Plus" else "a" for p in table.plan]),
    "ordered": lambda table: table.astype({"plan": pd.CategoricalDtype(["Basic", "Plus"], True)}),
    "tiny": lambda table: table[["x", "y", "z"]] * 1e-12,
    "offset": lambda table: table[["x", "y", "z"]] / 10 + 1e9,
}


# Methods see only the encoded table, which differs in kind only when no number is left.
@pytest.mark.parametrize(
    ("kind", "method"), [*product(TYPES, ["auto"]), *product(["text", "integers"], METHODS)]
)
def test_columns_of_any_type_work(kind, method):
    table, groups = mixed()
    assert agreement(covey.analyze(TYPES[kind](table), k=3, method=method).labels, groups) == 1


def test_identifiers_stay_out_of_the_distance_and_intact_in_the_output(tmp_path):
    table, _ = mixed()
    table["number"] = range(1, 121)
    table["name"] = [
        f"Ana {chr(65 + row % 26)}{'ao'[row % 2] * (1 + row // 26)}" for row in range(120)
    ]
    table["mail"] = table["id"] + "@example.org"
    found = covey.analyze(table, k=3)
    found.write_labeled(tmp_path / "out.csv")
    assert found.features == ["city", "x", "y", "z", "plan"]
    kept = ["id", "number", "name", "mail"]
    assert_frame_equal(pd.read_csv(tmp_path / "out.csv", dtype=str)[kept], table[kept].astype(str))


@every_method
def test_the_thread_count_changes_no_bit_and_numpys_generator_is_untouched(method):
    table, _ = mixed()
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    one, seven = (covey.analyze(table, k=4, method=method, n_jobs=n) for n in (1, 7))
    assert_series_equal(one.confidence, seven.confidence, check_exact=True)
    assert_frame_equal(one.clusters, seven.clusters, check_exact=True)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002


@pytest.mark.parametrize("method", ["kmeans", "fuzzy", "kprototypes", "kmedoids", "hierarchical"])
def test_weights_equal_copies_and_a_row_of_weight_zero_is_no_row(method):
    table, _ = numbers()
    table.loc[120] = 40.0
    weights = np.r_[np.tile([1, 3], 60), 0]
    weighted = covey.analyze(table.assign(w=weights), k=3, method=method, sample_weight="w")
    copied = covey.analyze(table.loc[table.index.repeat(weights)], k=3, method=method)
    assert_allclose(weighted.centers, copied.centers, atol=1e-3)
    assert_frame_equal(
        weighted.profile.numbers.drop("w").sort_index(), copied.profile.numbers.sort_index()
    )
    assert weighted.labels.notna().all()


@every_method
def test_as_many_clusters_as_distinct_rows_work_and_more_are_refused(method):
    table = pd.DataFrame({"x": [0.5, 5.5, 9.5] * 5, "y": [1.5, 0.5, 7.5] * 5})
    assert covey.analyze(table, k=3, method=method).labels.nunique() == 3
    with pytest.raises(covey.CoveyError, match="3 distinct rows"):
        covey.analyze(table, k=4, method=method)


def test_a_small_cluster_is_found_beside_a_huge_one():
    rng = np.random.default_rng(0)
    values = np.r_[rng.normal(size=(50_000, 2)), rng.normal(60, size=(10, 2))]
    found = covey.analyze(values)
    small = found.labels.iloc[-1]
    assert np.flatnonzero(found.labels == small).tolist() == list(range(50_000, 50_010))
    assert not found.outliers.any()
    assert found.clusters.loc[small, ["precision", "recall"]].tolist() == [1, 1]
    assert found.clusters.loc[small, "jaccard"] > 0.75


def test_a_map_fits_a_k_above_the_units_that_skewed_rows_fall_on():
    skewed = np.random.default_rng(0).lognormal(0, 1, (15, 1))
    assert covey.analyze(skewed, k=14, method="som").labels.nunique() == 14

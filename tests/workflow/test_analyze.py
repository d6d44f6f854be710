import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal
from sklearn.cluster import DBSCAN

import covey
from covey.methods.registry import METHODS
from tests.reference import data_path, shared_path
from tests.workflow.tables import CENTERS, agreement, mixed, numbers

every_method = pytest.mark.parametrize("method", METHODS)


@every_method
def test_every_method_finds_and_explains_the_groups_of_a_mixed_table(method):
    table, groups = mixed()
    table.index = [f"row {row // 2}" for row in range(len(table))]
    found = covey.analyze(table, method=method)
    assert (found.k, found.verdict) == (3, "strong")
    assert_series_equal(found.labels, pd.Series(groups, table.index, "Int64", "cluster"))
    assert found.confidence.between(0.3, 1).all()
    assert not found.outliers.any()
    assert found.clusters["rows"].tolist() == [50, 40, 30]
    assert found.names.is_unique

    assert found.features == list(found.centers) == ["city", "x", "y", "z", "plan"]
    assert found.centers["city"].tolist() == ["Zürich", "서울", "Huế"]
    assert_allclose(found.centers[["x", "y", "z"]], CENTERS[:3], atol=1)


def test_the_method_follows_the_columns_and_a_note_says_so():
    for table, method in (numbers()[0], "k-means"), (mixed()[0], "k-prototypes"):
        found = covey.analyze(table, k=3)
        assert found.method == method
        assert any(note.startswith(f"Used {method}") for note in found.notes)
        assert found.memberships is None


def test_fuzzy_confidence_is_the_largest_membership():
    found = covey.analyze(numbers()[0], k=3, method="fuzzy")
    assert_allclose(found.memberships.sum(axis=1), 1)
    assert_allclose(found.confidence, found.memberships.max(axis=1))


def test_crisp_confidence_is_the_margin_to_the_next_centre():
    found = covey.analyze({"x": [0.5, 1.5, 2.5, 10.5, 11.5]}, k=2)
    assert_allclose(found.confidence, [1 - 1 / 10.5, 1, 1 - 1 / 8.5, 1 - 0.5 / 9, 1 - 0.5 / 10])


@pytest.mark.parametrize("method", ["kmeans", "kprototypes", "hierarchical"])
def test_centres_are_in_the_tables_units_whatever_the_weights_and_scaling(method):
    table, groups = mixed()
    weights = {"x": 4, "y": 0.5, "city": 2}
    found = covey.analyze(table, k=3, method=method, column_weights=weights, scale="range")
    assert_allclose(found.centers[["x", "y"]], table[["x", "y"]].groupby(groups).mean())


def test_columns_that_are_not_clustered_are_still_profiled():
    found = covey.analyze(mixed()[0], k=3, ignore=["z", "plan"])
    assert found.features == ["city", "x", "y"]
    assert {"z", "plan"} < set(found.profile.importance.index)
    assert "z" not in " ".join(found.profile.rules["rule"]).split()


def test_an_estimator_keeps_its_own_options_and_is_left_unfitted():
    given = covey.Hierarchical(linkage="average", metric="gower")
    found = covey.analyze(mixed()[0], method=given)
    assert (found.k, found.estimator.linkage, found.estimator.metric) == (3, "average", "gower")
    assert not hasattr(given, "labels_")


def test_columns_that_an_estimator_calls_categorical_are_categories():
    table, groups = numbers()
    method = covey.KPrototypes(categorical=["shop"])
    found = covey.analyze(table.assign(shop=groups + 10), k=3, method=method)
    assert found.centers["shop"].tolist() == [10, 11, 12]
    assert found.roles["shop"].kind == "category"


@pytest.mark.parametrize("kind", ["KMeans", "FuzzyCMeans", "KPrototypes"])
def test_starting_centres_are_in_the_tables_units_and_fix_the_numbering(kind):
    table, groups = mixed()
    table["x"] = 1000 * table["x"] + 5e4
    starts = covey.analyze(table, k=3).centers[::-1]
    found = covey.analyze(table, method=getattr(covey, kind)(init=starts))
    assert found.labels.tolist() == (2 - groups).tolist()


@pytest.mark.parametrize(("k", "expected"), [(1, 1), (np.int64(5), 5), (range(2, 6), 3)])
def test_k_is_a_number_or_a_range(k, expected):
    assert covey.analyze(numbers()[0], k=k).k == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k=0"),
        ({"k": 2.5}, "k=2.5"),
        ({"k": "many"}, "k='many'"),
        ({"k": range(0)}, "empty"),
        ({"k": 121}, "120 distinct rows"),
        ({"k": range(2, 10**12)}, "limit of 1,000"),
        ({"method": "k-means"}, "kmeans"),
        ({"method": len}, "clusterer or a mixture"),
        ({"method": DBSCAN(metric="precomputed")}, "precomputed.*model file"),
        ({"ignore": ["X"]}, "Did you mean 'x'"),
        ({"random_state": -1}, "random_state=-1"),
        ({"n_jobs": 0}, "n_jobs=0"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.analyze(numbers()[0], **options)


def test_one_row_is_refused_and_two_are_enough():
    table, _ = numbers()
    with pytest.raises(covey.CoveyError, match="only one row"):
        covey.analyze(table[:1])
    assert sorted(covey.analyze(table[:2]).labels) == [0, 1]


def test_a_seed_that_was_drawn_is_kept():
    table, _ = numbers()
    first = covey.analyze(table, k=6, random_state=None)
    again = covey.analyze(table, k=6, random_state=first.model.random_state)
    assert_frame_equal(again.clusters, first.clusters)


def test_any_kind_of_table_gives_the_same_labels(tmp_path):
    import polars
    import pyarrow

    table, groups = numbers()
    table.to_csv(tmp_path / "table.csv", index=False)
    kinds = table.to_numpy(), polars.from_pandas(table), pyarrow.table(table)
    for data in *kinds, tmp_path / "table.csv":
        assert covey.analyze(data, k=3).labels.tolist() == groups.tolist()


def test_the_callers_table_is_untouched_and_the_result_can_be_pickled():
    table, _ = mixed()
    found = covey.analyze(table, k=3)
    assert_frame_equal(table, mixed()[0])
    assert_series_equal(pickle.loads(pickle.dumps(found.model)).predict(table), found.labels)


def test_a_k_set_on_the_estimator_is_not_dropped_in_silence():
    for method, is_noted in (covey.KMeans(5), True), (covey.KMeans(), False):
        found = covey.analyze(numbers()[0], method=method)
        assert found.k == 3
        assert any("despite n_clusters" in note for note in found.notes) is is_noted


def test_a_dask_table_is_refused_with_the_ways_to_go_on():
    with pytest.raises(covey.CoveyError, match=r"sample.*predict.*covey analyze"):
        covey.analyze(dd.from_pandas(numbers()[0]))


def test_a_row_has_the_same_name_in_notes_and_figures(tmp_path):
    table, _ = numbers()
    table.loc[7, "x"] = 1e9
    table.to_csv(tmp_path / "table.csv", index=False)
    for data, word, number in (table, "row", 7), (tmp_path / "table.csv", "line", 9):
        found = covey.analyze(data, k=3)
        assert f"in {word} {number}." in " ".join(found.notes)
        assert found.row_names[7] == number


def test_the_summary_shows_as_text_and_keeps_markup_as_text_in_a_notebook():
    found = covey.analyze(numbers()[0].rename(columns={"x": "<script>"}), k=3)
    assert repr(found).startswith("3 clusters")
    assert "<script>" in repr(found)
    assert "<script>" not in found._repr_html_()


def test_general_notes_name_no_row_and_quote_no_cell():
    table, _ = mixed()
    table.loc[77, "x"] = 123456789
    found = covey.analyze(table, k=3)
    assert "123456789" in " ".join(found.notes)
    assert set(found.general_notes) < set(found.notes)
    assert not any(text in " ".join(found.general_notes) for text in ("123456789", "00077"))


def test_the_example_table_has_four_segments_and_an_unrelated_region():
    found = covey.analyze(data_path("customers.csv"))
    assert (found.k, found.verdict) == (4, "strong")
    assert "region" not in found.features
    assert found.row_names[0] == "C00008"


def test_lost_decimal_points_are_named_and_leave_the_clusters_nearly_as_they_were():
    sound = pd.read_csv(shared_path("data/winequality-red.csv"))
    damaged, rows = sound.copy(), [142, 144, 467, 588, 821, 1114]
    damaged.loc[rows, "alcohol"] = 956666666666667
    found = covey.analyze(damaged, k=3)
    assert found.outliers[rows].all()
    assert "956666666666667 in row 142" in " ".join(found.notes)
    assert agreement(found.labels, covey.analyze(sound, k=3).labels.astype(int)) > 0.9


def test_an_analysis_can_be_pickled():
    analysis = covey.analyze(data_path("penguins.csv"), k=3)
    assert pickle.loads(pickle.dumps(analysis)).labels.equals(analysis.labels)

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

from covey import CoveyError, Hierarchical, distance_matrix
from tests.reference import assert_matches, case_table, cases
from tests.saving import reloaded

pytestmark = pytest.mark.kernels


def normal(n_rows, n_columns, blank_share=0.0):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n_rows, n_columns))
    return np.where(rng.random(X.shape) < blank_share, np.nan, X)


def assert_same_partition(ours, theirs):
    assert_array_equal(pd.factorize(ours)[0], pd.factorize(np.array(theirs))[0])


@pytest.mark.parametrize(
    "case", cases("hierarchical", "hclust", "agnes") + cases("tutorials", "hclust")
)
def test_trees_and_cuts_match_r(case):
    linkage, metric = case["params"]["linkage"], case["params"]["metric"]
    table, expected = case_table(case), case["expected"]
    distances = distance_matrix(table, metric).to_numpy()
    if linkage in ("centroid", "median"):
        model = Hierarchical(linkage=linkage, metric="precomputed").fit(np.sqrt(distances))
        matrix = model.linkage_matrix_ ** [1, 1, 2, 1]
        correlation = hierarchy.cophenet(matrix, squareform(distances))[0]
    else:
        model = Hierarchical(linkage=linkage, metric=metric).fit(table)
        matrix, correlation = model.linkage_matrix_, model.cophenetic_correlation()
    assert_matches(matrix[:, 2], expected["height"], case)
    if "cophenetic_correlation" in expected:
        assert_matches(correlation, expected["cophenetic_correlation"], case)
    for k, labels in expected.get("cutree", {}).items():
        assert_same_partition(model.cut(int(k)), labels)
    if "labels_at_cut_height" in expected:
        labels = model.cut(height=case["params"]["cut_height"])
        assert_same_partition(labels, expected["labels_at_cut_height"])
    if "merge" in expected and not np.isclose(np.diff(np.sort(matrix[:, 2])), 0).any():
        assert_array_equal(matrix[:, :2], expected["merge"])
        assert_array_equal(hierarchy.leaves_list(matrix), expected["order"])


@pytest.mark.parametrize("linkage", ["ward", "centroid", "median", "single", "genie"])
def test_a_cut_gives_exactly_k_clusters_largest_first(linkage):
    triangle = np.array([[0, 0], [1, 0], [0.5, np.sqrt(0.75)]])
    for X in triangle, np.random.default_rng(0).integers(3, size=(40, 2)):
        model = Hierarchical(linkage=linkage).fit(X)
        for k in range(1, len(X) + 1):
            sizes = np.bincount(model.cut(k))
            assert len(sizes) == k
            assert sizes.all()
            assert (np.diff(sizes) <= 0).all()


def test_a_cut_by_height_equals_scipys_despite_inversions():
    model = Hierarchical(linkage="centroid").fit(normal(100, 4))
    assert not hierarchy.is_monotonic(model.linkage_matrix_)
    for height in model.linkage_matrix_[:, 2]:
        expected = hierarchy.fcluster(model.linkage_matrix_, height, "distance")
        assert_same_partition(model.cut(height=height), expected)


def test_a_tree_three_thousand_merges_deep_is_cut_at_its_last_rows():
    model = Hierarchical(3, linkage="single").fit(np.arange(3000.0)[:, None] ** 2)
    assert np.bincount(model.labels_).tolist() == [2998, 1, 1]


def test_cophenetic_correlation_equals_scipys_across_blocks_and_with_weights():
    X, weights = normal(1000, 3), np.arange(1000) % 5
    repeated = X.repeat(weights, axis=0)
    expected = hierarchy.cophenet(hierarchy.linkage(repeated, "centroid"), pdist(repeated))[0]
    model = Hierarchical(linkage="centroid")
    assert_allclose(model.fit(repeated).cophenetic_correlation(), expected)
    assert_allclose(model.fit(X, sample_weight=weights).cophenetic_correlation(), expected)
    assert np.isnan(Hierarchical().fit([[0], [1]]).cophenetic_correlation())


@pytest.mark.parametrize("blank_share", [0, 0.1, 0.5])
@pytest.mark.parametrize("metric", ["euclidean", "gower", "cosine"])
@pytest.mark.parametrize("linkage", ["ward", "complete", "genie"])
def test_fitted_rows_keep_their_labels_in_any_order_and_after_loading(linkage, metric, blank_share):
    X = np.rint(normal(300, 3, blank_share) * 1.5)
    model = Hierarchical(7, linkage=linkage, metric=metric)
    model.fit(X, sample_weight=np.arange(300) % 7)
    for placer in model, reloaded(model):
        assert placer.n_clusters == 7
        assert_array_equal(placer.predict(X[::-1]), model.labels_[::-1])
        assert_array_equal([placer.predict(row[None])[0] for row in X[:10]], model.labels_[:10])


@pytest.mark.parametrize("linkage", ["ward", "genie"])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_a_new_row_is_placed_by_its_nearest_stored_row(metric, linkage):
    X, new = np.split(normal(3000, 3), [2500])
    model = Hierarchical(5, linkage=linkage, metric=metric).fit(X)
    state, placement = model.export_state(), model.place(new)
    distances = cdist(new, state["rows"], metric)
    assert len(state["rows"]) < len(X) / 4
    assert_array_equal(placement.labels, state["labels"][distances.argmin(axis=1)])
    to_marks = distances[:, state["landmarks"]]
    is_own = placement.labels[:, None] == state["labels"][state["landmarks"]]
    assert_allclose(placement.distance, np.where(is_own, to_marks, np.inf).min(axis=1))
    assert_allclose(placement.next_distance, np.where(is_own, np.inf, to_marks).min(axis=1))


def test_rows_on_a_border_are_hardly_nearer_their_own_cluster_than_the_next():
    X = np.sort(normal(400, 1), axis=0)
    labels, distance, next_distance = Hierarchical().fit(X).place(X)
    border = np.flatnonzero(np.diff(labels))[0]
    assert (distance / next_distance)[border : border + 2].min() > 0.5


@pytest.mark.parametrize("metric", ["euclidean", "gower"])
def test_a_blank_row_has_no_cluster_and_one_cluster_has_no_next(metric):
    for k in 1, 2:
        model = Hierarchical(k, metric=metric).fit(normal(20, 2))
        assert model.place([[np.nan, np.nan]]).labels == -1
        assert np.isinf(model.place([[0, np.nan]]).next_distance) == (k == 1)


def test_groups_far_apart_store_one_row_each_and_the_summary_says_so():
    model = Hierarchical(3).fit(normal(90, 2) + 50 * (np.arange(90) % 3)[:, None])
    for summary in model.summary(), reloaded(model).summary():
        assert summary["Rows stored"] == 3
        assert "keeps the feature values" in str(summary)


def test_a_precomputed_model_places_rows_by_their_distances_to_the_fitted_ones():
    distances = squareform(pdist(normal(60, 2)))
    model = Hierarchical(4, linkage="average", metric="precomputed").fit(distances)
    assert_array_equal(reloaded(model).predict(distances[::-2]), model.labels_[::-2])


def test_ward_grows_on_complete_rows_and_places_the_rest():
    X = normal(200, 3, 0.1)
    X[0] = np.nan
    complete = ~np.isnan(X).any(axis=1)
    model = Hierarchical(4).fit(
        pd.DataFrame(X, index=np.arange(200) + 7).assign(x=np.nan).rename(columns=str)
    )
    assert_allclose(model.linkage_matrix_, hierarchy.linkage(X[complete], "ward"))
    assert_array_equal(model.leaf_names_, np.flatnonzero(complete) + 7)
    nearest = np.nansum((X[:, None] - X[complete]) ** 2, axis=2).argmin(axis=1)
    is_empty = np.isnan(X).all(axis=1)
    assert_array_equal(model.labels_, np.where(is_empty, -1, model.labels_[complete][nearest]))
    assert f"{complete.sum()} complete rows" in model.notes_[0]


def test_ward_grows_on_every_row_when_few_are_complete():
    model = Hierarchical(3).fit(normal(100, 12, 0.3))
    assert len(model.leaf_rows_) == 100
    assert "columns that both have" in model.notes_[0]


def test_another_number_of_clusters_equals_a_fresh_fit_and_leaves_the_first_alone():
    X = normal(100, 2)
    model = Hierarchical(2).fit(X)
    assert_array_equal(model.with_n_clusters(6).predict(X), Hierarchical(6).fit(X).labels_)
    assert model.n_clusters == model.predict(X).max() + 1 == 2


def test_a_matrix_too_large_is_refused_with_its_size_and_the_alternatives(monkeypatch):
    monkeypatch.setattr("covey.distance.memory.usable_bytes", lambda: 10**10)
    with pytest.raises(CoveyError, match=r"160\.\d GB.*'genie'.*'ward'"):
        Hierarchical(linkage="average").fit(normal(200_000, 2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_clusters": 0}, "n_clusters=0"),
        ({"n_clusters": 4}, "only 3 distinct rows"),
        ({"linkage": "wart"}, "ward.D2"),
        ({"metric": "far"}, "gower"),
        ({"metric": "precomputed"}, "square"),
        ({"gini_threshold": 2}, "from 0 to 1"),
        ({"metric_params": 3}, "dict"),
    ],
)
def test_bad_parameters_are_refused(options, message):
    with pytest.raises(CoveyError, match=message):
        Hierarchical(**options).fit([[0], [5], [9]] * 5)


@pytest.mark.parametrize("cut", [{}, {"n_clusters": 2, "height": 1}, {"n_clusters": 4}])
def test_an_impossible_cut_is_refused(cut):
    with pytest.raises(CoveyError, match="n_clusters"):
        Hierarchical().fit([[0], [5], [9]]).cut(**cut)


def test_neither_weightless_rows_nor_row_order_change_where_new_rows_go():
    X, new = np.split(normal(900, 3), [400])
    weights = np.arange(400) % 2
    weighted = Hierarchical(5).fit(X, sample_weight=weights)
    plain = Hierarchical(5).fit(X[weights > 0][::-1])
    assert_same_partition(weighted.predict(new), plain.predict(new))
    assert_same_partition(weighted.labels_, plain.predict(X))
    assert_array_equal(weighted.cut(5), weighted.labels_)


def test_a_weightless_row_does_not_stretch_gowers_ranges():
    X = normal(30, 2)
    model = Hierarchical(metric="gower")
    expected = model.fit(X).linkage_matrix_
    model.fit(np.vstack([X, [1e6, 0]]), sample_weight=[*[1] * 30, 0])
    assert_allclose(model.linkage_matrix_, expected)


@pytest.mark.parametrize("linkage", ["ward", "single"])
def test_column_weights_equal_rescaled_columns_and_survive_loading(linkage):
    X = normal(60, 2)
    model = Hierarchical(3, linkage=linkage, metric_params={"column_weights": [9, 1]}).fit(X)
    assert_allclose(model.linkage_matrix_, hierarchy.linkage(X * [3, 1], linkage))
    assert_array_equal(reloaded(model).predict(X), model.labels_)


def test_a_loaded_model_says_why_it_cannot_be_cut():
    with pytest.raises(CoveyError, match="holds no tree"):
        reloaded(Hierarchical().fit(normal(20, 2))).cut(3)


def test_the_same_tree_refuses_more_clusters_than_it_has_distinct_rows():
    with pytest.raises(CoveyError, match="only 3 distinct rows"):
        Hierarchical().fit([[0], [5], [9]] * 5).with_n_clusters(4)

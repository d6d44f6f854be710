import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import covey
from benchmarks.quality.tables import CLUSTERED, clustered
from covey import CoveyError, KMeans, choose_k
from covey.methods.registry import METHODS

FEW = range(2, 7)
OUTSIDERS = [
    cluster.KMeans(),
    cluster.MiniBatchKMeans(),
    cluster.BisectingKMeans(),
    cluster.AgglomerativeClustering(),
    cluster.Birch(),
    GaussianMixture(),
]


def quick(X, estimator=None, ks=FEW, **options):
    return choose_k(X, estimator, ks, n_references=0, **options)


def as_mixed(X, groups, rng):
    table = pd.DataFrame(X, columns=["x", "y"]).assign(plan=np.array(list("abc"))[groups])
    return table.mask(rng.random(table.shape) < 0.03)


@pytest.mark.parametrize(
    "estimator", [*METHODS, *OUTSIDERS], ids=lambda e: e if isinstance(e, str) else type(e).__name__
)
def test_every_method_finds_the_groups_of_a_weighted_mixed_table_with_blanks(estimator, blobs, rng):
    if isinstance(estimator, str):
        estimator = METHODS[estimator].estimator_class()()
    X, groups = blobs()
    table = as_mixed(X, groups, rng)
    table.iloc[5] = None
    weights = rng.integers(0, 4, len(X))
    selection = choose_k(table, estimator, FEW, sample_weight=weights, n_references=2)
    assert selection.best_k == 3
    assert selection.verdict in ("strong", "fair")
    assert selection.fit.labels[5] == -1
    assert adjusted_rand_score(groups, selection.fit.labels) > 0.85
    assert selection.elbow.index.tolist() == [1, *FEW]
    assert selection.elbow.is_monotonic_decreasing
    assert selection.table[["silhouette", "gap", "gap_se"]].notna().all(axis=None)
    assert not hasattr(estimator, "labels_")


def test_the_true_k_is_found_in_nine_families_out_of_ten():
    tables = [clustered(family, seed=0) for family in CLUSTERED]
    hits = [quick(table, ks=range(2, 16)).best_k == groups.max() + 1 for table, groups in tables]
    assert np.mean(hits) >= 0.9


def test_the_table_votes_elbow_and_labels_describe_the_same_fits(blobs):
    X, _ = blobs()
    selection = choose_k(X, ks=FEW)
    assert selection.table.index.tolist() == selection.labels.columns.tolist() == list(FEW)
    widths = [silhouette_score(X, selection.labels[k]) for k in FEW]
    assert_allclose(selection.table["silhouette"], widths)
    assert selection.votes[["silhouette", "ch", "gap"]].tolist() == [3, 3, 3]
    assert selection.table[["kl", "hartigan"]].notna().all(axis=None)
    assert_allclose(
        selection.elbow[[1, 3]], [len(X) * X.var(0).sum(), selection.estimator.inertia_]
    )
    assert_array_equal(selection.labels[3], selection.estimator.labels_)
    assert "k=3" in repr(selection)
    assert "<table" in selection._repr_html_()
    assert pickle.loads(pickle.dumps(selection)).best_k == 3


@pytest.mark.parametrize("estimator", [KMeans(), cluster.KMeans(init="random", n_init=1)])
def test_six_very_unequal_groups_are_found_by_the_scan_and_the_final_fit(estimator, blobs):
    centers = [(0, 0), (12, 0), (0, 12), (12, 12), (20, 12), (16, 19)]
    X, groups = blobs((1000, 400, 100, 30, 15, 10), centers)
    selection = quick(X, estimator, range(2, 10))
    assert selection.best_k == 6
    assert adjusted_rand_score(groups, selection.estimator.labels_) > 0.99
    assert_array_equal(selection.labels[6], selection.estimator.labels_)
    assert selection.elbow.is_monotonic_decreasing


@pytest.mark.parametrize("distance", [25, 500])
def test_ten_rows_beside_fifty_thousand_survive_the_sample(distance, blobs):
    X, groups = blobs((50_000, 50_000, 10), [(0, 0), (10, 0), (0, distance)])
    selection = quick(X)
    assert (selection.best_k, selection.verdict) == (3, "strong")
    assert_array_equal(selection.estimator.labels_ == 2, groups == 2)
    assert set(np.flatnonzero(groups == 2)) <= set(selection.labels.index)
    assert "sample" in selection.notes[0]


def test_the_final_fit_of_a_large_table_keeps_the_callers_parameters(blobs):
    X, groups = blobs((3000, 2000, 1000))
    estimator = quick(X, KMeans(random_state=7)).estimator
    assert estimator.get_params() == KMeans(3, random_state=7).get_params()
    assert_array_equal(estimator.labels_, groups)


def test_automatic_ks_go_on_while_the_table_holds_more_groups(blobs):
    X, _ = blobs([25] * 25, [(8 * i, 8 * j) for i in range(5) for j in range(5)])
    assert quick(X, ks=None).best_k == 25
    assert "25 distinct groups" in quick(X).reason


def test_a_method_that_follows_bent_groups_is_not_told_to_cut_them():
    X, groups = make_moons(400, noise=0.05, random_state=0)
    selection = quick(X, cluster.AgglomerativeClustering(linkage="single"))
    assert (selection.best_k, selection.verdict) == (2, "strong")
    assert adjusted_rand_score(groups, selection.fit.labels) == 1


def test_one_m_serves_a_whole_fuzzy_scan(rng):
    X = rng.normal(scale=4, size=(6, 30)).repeat(20, axis=0) + rng.standard_normal((120, 30))
    selection = quick(X, covey.FuzzyCMeans(), range(2, 9))
    assert selection.best_k == 6
    assert selection.estimator.m == selection.estimator.m_
    assert selection.table[["pc", "pe", "mpc", "sil_f", "xb"]].notna().all(axis=None)


def test_a_scan_of_eight_rows_marks_what_is_undefined(rng):
    selection = choose_k(rng.standard_normal((8, 2)), ks=range(1, 11))
    assert selection.table.index.tolist() == list(range(1, 11))
    assert selection.table["silhouette"].loc[2:7].notna().all()
    assert selection.table["silhouette"].loc[[1, 9, 10]].isna().all()
    assert 2 <= selection.best_k < 8
    assert "k=1" in selection.undefined["silhouette"]
    assert selection.elbow[8] == pytest.approx(0)
    assert "8 distinct rows" in selection.notes[0]


@pytest.mark.parametrize(("n_rows", "k"), [(1, 1), (2, 1), (2, 2), (3, 2), (6, 6)])
def test_the_smallest_tables_and_edge_values_of_k_work(n_rows, k, rng):
    selection = choose_k(rng.standard_normal((n_rows, 2)), ks=k)
    assert (selection.best_k, selection.verdict) == (k, "none")
    assert len(set(selection.fit.labels)) == k


def test_a_few_rows_seen_often_are_a_cluster_each():
    selection = choose_k(np.repeat([[0, 0], [5, 1], [2, 9]], 50, axis=0))
    assert selection.best_k == 3
    assert selection.labels.columns.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ks": 0}, "ks=0"),
        ({"ks": [2, 2.5]}, "k=2.5"),
        ({"ks": []}, "empty"),
        ({"ks": "auto"}, "ks='auto'"),
        ({"ks": 4}, "only 3 distinct rows"),
        ({"n_references": -1}, "n_references"),
        ({"estimator": KMeans}, "must be a clusterer"),
        ({"estimator": cluster.AgglomerativeClustering(metric="precomputed")}, "table itself"),
        ({"sample_weight": [1, 2]}, "15 rows"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(CoveyError, match=message):
        choose_k(np.repeat([[0.0], [5], [9]], 5, axis=0), **options)


@pytest.mark.parametrize(
    "change",
    [
        lambda X: X + 1e9,
        lambda X: X * 1e-12,
        lambda X: X.astype(np.float32),
        lambda X: X.repeat(3, axis=0),
        lambda X: X[::-1],
        lambda X: np.column_stack([X, X.sum(axis=1), np.ones(len(X)), np.full(len(X), np.nan)]),
        lambda X: np.column_stack([X, np.arange(len(X)) % 2]),
        lambda X: pd.DataFrame(X).assign(coin=np.resize(["heads", "tails"], len(X))),
    ],
    ids=["shift", "units", "float32", "copies", "order", "singular", "bits", "coin"],
)
def test_changes_that_add_no_structure_change_no_answer(change, blobs):
    selection = choose_k(change(blobs()[0]), ks=FEW, n_references=1)
    assert (selection.best_k, selection.verdict) == (3, "strong")


def test_a_far_row_of_no_weight_is_as_good_as_absent(blobs):
    X, _ = blobs()
    plain = quick(X)
    padded = quick(np.vstack([X, [1e6, 1e6]]), sample_weight=[1] * len(X) + [0])
    assert_allclose(padded.elbow, plain.elbow)
    assert_array_equal(padded.fit.labels[:-1], plain.fit.labels)


def test_the_same_seed_gives_the_same_bits_on_any_number_of_threads(rng):
    X = rng.random((500, 24))  # Enough cells for fits to run side by side.
    one, many = (choose_k(X, ks=FEW, n_references=2, n_jobs=n_jobs) for n_jobs in (1, 7))
    pd.testing.assert_frame_equal(one.table, many.table, check_exact=True)
    pd.testing.assert_frame_equal(one.labels, many.labels)


def test_a_method_with_no_k_is_fitted_once_and_graded(blobs):
    X, _ = blobs()
    selection = choose_k(X, cluster.DBSCAN(eps=1.2))
    assert (selection.best_k, selection.verdict) == (3, "strong")
    assert selection.table.index.tolist() == [3]
    assert choose_k(X, cluster.DBSCAN(eps=1e-6)).verdict == "none"
    assert choose_k(X, cluster.DBSCAN(eps=100)).verdict == "none"


def test_a_pipeline_is_judged_on_what_its_last_step_sees(blobs):
    X, groups = blobs(centers=[(0, 0), (0, 10), (0, 20)])
    X[:, 0] *= 1e4
    selection = quick(X, make_pipeline(StandardScaler(), GaussianMixture()))
    assert selection.best_k == 3
    assert adjusted_rand_score(groups, selection.estimator.predict(X)) == 1


def test_columns_that_the_method_calls_categorical_are_categories(blobs):
    X, groups = blobs()
    selection = quick(np.column_stack([X, groups]), covey.KPrototypes(categorical=[2]))
    assert selection.estimator.columns_[2].kind == "category"


def test_gaussian_groups_three_deviations_apart_are_all_counted(blobs):
    X, _ = blobs((1400, 900, 1000, 700), [(0, 0), (3, 0), (9, 6), (12, 6)])
    assert quick(X).best_k == 4


def test_flat_groups_are_not_counted_by_their_pieces(rng):
    X = rng.random((2000, 2)) + np.repeat([[0, 0], [2, 0]], 1000, axis=0)
    assert quick(X).best_k == 2


def test_a_column_with_three_humps_is_found_among_dozens_of_noise(blobs):
    X, _ = blobs((100, 200, 100), np.pad([[0], [7], [14]], [(0, 0), (0, 50)]))
    assert quick(X / X.std(axis=0)).best_k == 3


def test_one_row_repeated_very_often_does_not_hide_the_groups(blobs):
    X = np.vstack([blobs()[0], np.full((100, 2), -10.0)])
    selection = quick(X)
    assert (selection.best_k, selection.verdict) == (4, "strong")


def test_the_usual_rows_of_tight_groups_of_categories_are_not_taken_for_copies(rng):
    usual = rng.integers(4, size=(4, 18)).repeat(75, axis=0)
    codes = np.where(rng.random(usual.shape) < 0.95, usual, rng.integers(4, size=usual.shape))
    selection = quick(pd.DataFrame(codes).astype(str))
    assert (selection.best_k, selection.verdict) == (4, "strong")


def test_no_index_votes_for_a_k_that_was_not_tried(rng):
    for _ in range(3):
        assert set(quick(rng.standard_normal((90, 3)), ks=[2, 5, 9]).votes) <= {2, 5, 9}


@pytest.mark.parametrize("with_category", [False, True])
def test_many_rows_count_gaussian_groups_under_three_deviations_apart(with_category, blobs, rng):
    X, groups = blobs((1100, 1000, 900, 1000), [(0, 0), (2.5, 0), (9, 6), (9, -6)])
    table = pd.DataFrame(X)
    if with_category:
        table["side"] = (groups == 2) ^ (rng.random(len(X)) < 0.1)
    assert quick(table).best_k == 4


def test_a_column_that_drowns_the_others_is_pointed_out(blobs):
    X, _ = blobs()
    assert quick(X).notes == []
    assert "'pay' holds 100%" in quick(pd.DataFrame(X * [1, 1000], columns=["age", "pay"])).notes[0]

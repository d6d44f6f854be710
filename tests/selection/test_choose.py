import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import covey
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


@pytest.mark.parametrize(("n_rows", "k"), [(1, 1), (2, 1), (2, 2), (3, 2), (6, 6)])
def test_the_smallest_tables_get_the_k_asked_for_and_no_grade(n_rows, k, rng):
    selection = choose_k(rng.standard_normal((n_rows, 2)), ks=k)
    assert (selection.best_k, selection.verdict) == (k, "none")
    assert len(set(selection.fit.labels)) == k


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


def test_a_far_row_of_no_weight_is_as_good_as_absent(blobs, quick):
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


def test_a_pipeline_is_judged_on_what_its_last_step_sees(blobs, quick):
    X, groups = blobs(centers=[(0, 0), (0, 10), (0, 20)])
    X[:, 0] *= 1e4
    selection = quick(X, make_pipeline(StandardScaler(), GaussianMixture()))
    assert selection.best_k == 3
    assert adjusted_rand_score(groups, selection.estimator.predict(X)) == 1


def test_columns_that_the_method_calls_categorical_are_categories(blobs, quick):
    X, groups = blobs()
    selection = quick(np.column_stack([X, groups]), covey.KPrototypes(categorical=[2]))
    assert selection.estimator.columns_[2].kind == "category"


def test_a_column_that_drowns_the_others_is_pointed_out(blobs, quick):
    X, _ = blobs()
    assert quick(X).notes == []
    assert "'pay' holds 100%" in quick(pd.DataFrame(X * [1, 1000], columns=["age", "pay"])).notes[0]


@pytest.mark.parametrize(("method", "misses"), [(KMeans(), False), (covey.KMedoids(), True)])
def test_a_small_group_that_the_method_swallows_is_pointed_out(method, misses):
    rng = np.random.default_rng(0)
    rows = np.r_[rng.normal(size=(2000, 2)), rng.normal(15, size=(10, 2))]
    selection = choose_k(rows, method, ks=2, n_references=0)

    assert (np.bincount(selection.estimator.labels_).min() > 10) == misses
    assert any("small group lies apart" in note for note in selection.notes) == misses

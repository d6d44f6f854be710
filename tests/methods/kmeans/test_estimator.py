import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans as SklearnKMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.tables import overlapping
from covey import CoveyError, KMeans
from covey.compute.lanes import WIDTH
from tests.reference import assert_matches, case_table, cases

pytestmark = pytest.mark.kernels

ALGORITHMS = {"Lloyd": "lloyd", "MacQueen": "macqueen", "Hartigan-Wong": "hartigan"}


def plain_lloyd(X, centers, weights):
    centers, present = centers.copy(), ~np.isnan(X)
    for n_iter in range(1, 1000):
        labels = np.nansum((X[:, None] - centers) ** 2, axis=2).argmin(axis=1)
        members = (labels == np.arange(len(centers))[:, None]) * weights
        before, centers = centers, members @ np.nan_to_num(X) / (members @ present)
        if np.array_equal(before, centers):
            return centers, np.where(present.any(axis=1), labels, -1), n_iter
    raise AssertionError("no convergence")


@pytest.mark.parametrize("case", cases("kmeans", "kmeans") + cases("tutorials", "kmeans"))
def test_a_fit_from_given_centres_matches_r(case):
    params, expected = case["params"], case["expected"]
    model = KMeans(params["k"], init=params["init"], algorithm=ALGORITHMS[params["algorithm"]])
    model.fit(case_table(case).to_numpy())
    assert_array_equal(model.labels_, expected["labels"])
    assert_array_equal(model.sizes_, expected["sizes"])
    assert_matches(model.cluster_centers_, expected["centers"], case)
    assert_matches(model.within_ss_, expected["within_ss"], case)
    sums = [expected[name] for name in ("total_within_ss", "between_ss", "total_ss")]
    assert_matches([model.inertia_, model.between_ss_, model.total_ss_], sums, case)
    if "new_point" in params:
        assert_matches(
            model.transform([params["new_point"]])[0], expected["new_point_distances"], case
        )
        assert model.predict([params["new_point"]])[0] == expected["new_point_label"]


@pytest.mark.parametrize("n_rows", [WIDTH - 1, WIDTH, WIDTH + 1, 700, 30_000])
@pytest.mark.parametrize(("n_columns", "blank_share"), [(1, 0), (3, 0), (9, 0), (3, 0.15)])
def test_bounds_give_plain_lloyds_result(n_rows, n_columns, blank_share):
    rng = np.random.default_rng(n_rows)
    X, weights = overlapping(n_rows, n_columns, 3), rng.integers(1, 4, n_rows)
    start = X[:3].copy()
    X[3:][rng.random(X[3:].shape) < blank_share] = np.nan
    centers, labels, n_iter = plain_lloyd(X, start, weights)
    model = KMeans(3, init=start).fit(X, sample_weight=weights)
    assert_array_equal(model.labels_, labels)
    assert_allclose(model.cluster_centers_, centers, rtol=1e-11)
    assert model.n_iter_ == n_iter


@pytest.mark.parametrize(("n_columns", "k", "blank_share"), [(96, 33, 0), (101, 32, 0.05)])
def test_bounds_for_wide_tables_give_plain_lloyds_result(n_columns, k, blank_share):
    X = overlapping(2500, n_columns, k)
    start = X[: 4 * k].reshape(k, 4, -1).mean(axis=1)
    X[np.random.default_rng(0).random(X.shape) < blank_share] = np.nan
    _, labels, n_iter = plain_lloyd(X, start, 1)
    model = KMeans(k, init=start).fit(X)
    assert_array_equal(model.labels_, labels)
    assert model.n_iter_ == n_iter > 10


@pytest.mark.parametrize(("n_rows", "n_columns", "k"), [(150, 4, 3), (400, 8, 9), (2000, 2, 25)])
def test_default_is_as_good_as_ten_scikit_learn_starts(n_rows, n_columns, k):
    for seed in range(3):
        X = overlapping(n_rows, n_columns, k, seed)
        best_of_ten = SklearnKMeans(k, n_init=10, random_state=seed).fit(X).inertia_
        assert KMeans(k, random_state=seed).fit(X).inertia_ <= best_of_ten * 1.001


def test_six_groups_of_very_unequal_size_are_found():
    groups = np.repeat(np.arange(6), [3000, 1000, 300, 60, 20, 8])
    X = np.random.default_rng(0).normal(size=(len(groups), 6)) + 30 * np.eye(6)[groups]
    assert_array_equal(KMeans(6, random_state=0).fit(X).labels_, groups)


def test_sampling_does_not_miss_ten_rows_among_a_hundred_thousand():
    groups = np.repeat(np.arange(3), [50_000, 50_000, 10])
    X = (
        np.random.default_rng(0).normal(size=(len(groups), 2))
        + np.array([[0, 0], [12, 0], [0, 150]])[groups]
    )
    for seed in range(4):
        assert adjusted_rand_score(groups, KMeans(3, random_state=seed).fit_predict(X)) == 1


@pytest.mark.parametrize("algorithm", ALGORITHMS.values())
def test_a_centre_that_attracts_nothing_moves_to_the_farthest_row(algorithm):
    model = KMeans(3, init=[[0], [10], [1000]], algorithm=algorithm).fit(
        [[0], [1], [10], [11], [15]]
    )
    assert_array_equal(model.labels_, [0, 0, 1, 1, 2])


def test_a_far_row_that_changes_cluster_leaves_no_rounding_behind():
    X = np.append(np.random.default_rng(0).normal(size=200), [1e15, 3e15])[:, None]
    model = KMeans(2, init=[[0], [2.5e15]]).fit(X)
    assert_allclose(model.cluster_centers_[0], X[model.labels_ == 0].mean(), rtol=1e-12)


def test_sums_of_squares_add_up_when_stopped_early():
    X = overlapping(500, 3, 5)
    model = KMeans(5, init=X[:5], max_iter=1).fit(X)
    assert not model.converged_
    assert_allclose(model.total_ss_, ((X - X.mean(axis=0)) ** 2).sum())
    assert_allclose(model.inertia_, ((X - model.cluster_centers_[model.labels_]) ** 2).sum())


def test_tol_stops_where_scikit_learn_does():
    X = overlapping(5000, 3, 6)
    theirs = SklearnKMeans(6, init=X[:6], n_init=1, tol=1e-3).fit(X)
    ours = KMeans(6, init=X[:6], tol=1e-3).fit(X)
    assert ours.n_iter_ == theirs.n_iter_
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)


@pytest.mark.parametrize(("unit", "message"), [(1e200, "too large"), (1e-200, "too small")])
def test_values_that_cannot_be_squared_are_refused(unit, message):
    with pytest.raises(CoveyError, match=message):
        KMeans(2, random_state=0).fit(np.array([[1], [-1], [0], [3]]) * unit)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("n_columns", [50, 120])
def test_small_groups_are_found_among_many_columns(n_columns, seed):
    rng, groups = np.random.default_rng(seed), np.repeat(range(5), [1500, 400, 80, 40, 15])
    X = 2 * rng.normal(size=(5, n_columns))[groups] + rng.normal(size=(len(groups), n_columns))
    assert_array_equal(KMeans(5, random_state=0).fit_predict(X), groups)

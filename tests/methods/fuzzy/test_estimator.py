import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

from benchmarks.tables import overlapping
from covey import CoveyError, FuzzyCMeans
from covey.compute.lanes import WIDTH
from tests.reference import assert_matches, case_table, cases, data_path

pytestmark = pytest.mark.kernels


def fit_case(case):
    params = case["params"]
    return FuzzyCMeans(params["k"], m=params["m"], init=params["init"]).fit(case_table(case))


def plain_step(X, centers, weights, m):
    distances = np.nansum((X[:, None] - centers) ** 2, axis=2)
    shares = (distances.min(axis=1, keepdims=True) / distances) ** (1 / (m - 1))
    shares /= shares.sum(axis=1, keepdims=True)
    pulls = shares.T**m * weights
    return shares, pulls @ np.nan_to_num(X) / (pulls @ ~np.isnan(X)), (pulls.T * distances).sum()


@pytest.mark.parametrize("case", cases("fuzzy", "fcm") + cases("tutorials", "fcm"))
def test_a_fit_from_given_centres_matches_r(case):
    model, expected = fit_case(case), case["expected"]
    assert_array_equal(model.labels_, expected["labels"])
    assert_array_equal(model.sizes_, expected["sizes"])
    assert_matches(model.cluster_centers_, expected["centers"], case)
    assert_matches(model.objective_, expected["objective"], case)
    assert_matches(model.memberships_[expected["sample_rows"]], expected["membership"], case)
    assert_matches(model.within_ss_, expected["within_ss"], case)
    assert_matches(model.between_ss_, expected["between_ss"], case)


@pytest.mark.parametrize("case", cases("tutorials", "fcm"))
def test_summary_matches_ppclust(case):
    summary, expected = fit_case(case).summary(), case["expected"]
    for heading, key in {
        "RMSD of the centres": "rmsd",
        "Dunn's coefficient": "dunn_coefficient",
        "Normalised Dunn's coefficient": "dunn_normalized",
        "Between / (between + within), %": "between_percent",
    }.items():
        assert_matches(summary[heading], expected[key], case)
    quartiles = summary["Memberships of each cluster's own rows"]
    assert_matches(
        quartiles[expected["membership_stats_columns"]], expected["membership_stats"], case
    )
    n_columns = len(case["data"]["columns"])
    assert_matches(summary["Mean absolute change"] * n_columns**2, expected["mad"], case)
    final = summary["Initial centres"] + summary["Change in the centres"]
    assert_matches(final, expected["centers"], case)
    between = summary["Squared distances between centres"].to_numpy()
    pairs = np.sort(between[np.tril_indices(len(between), -1)])
    assert_matches(pairs, np.sort(expected["center_squared_distances"]), case)


def test_default_starts_find_rs_better_optimum_of_the_wine_table():
    table = pd.read_csv(data_path("winequality-red.csv"))
    for seed in range(5):
        model = FuzzyCMeans(5, random_state=seed).fit(table)
        assert (model.m_, round(model.objective_, 1)) == (2, 128957.6)


@pytest.mark.parametrize("n_rows", [WIDTH - 1, WIDTH, 5 * WIDTH + 1])
@pytest.mark.parametrize("m", [1.05, 1.7, 2, 3.5])
@pytest.mark.parametrize(("dtype", "rtol"), [(np.float64, 1e-11), (np.float32, 2e-4)])
def test_a_step_follows_the_equations(n_rows, m, dtype, rtol):
    rng = np.random.default_rng(n_rows)
    X, weights = overlapping(n_rows, 5, 3), rng.integers(0, 4, n_rows)
    start = X[:3] + 0.1
    X[::40, 1] = np.nan
    model = FuzzyCMeans(3, m=m, init=start, max_iter=1).fit(X.astype(dtype), sample_weight=weights)
    centers = plain_step(X, start, weights, m)[1]
    shares, _, objective = plain_step(X, centers, weights, m)
    assert_allclose(model.cluster_centers_, centers, rtol=rtol, atol=rtol)
    assert_allclose(model.memberships_, shares, rtol=rtol, atol=rtol)
    assert_allclose(model.objective_, objective, rtol=rtol)


@pytest.mark.parametrize("seed", range(10))
def test_acceleration_reaches_the_plain_iterations_fixed_point(seed):
    X = overlapping(400, 3, 5, seed)
    centers = X[:5] + 0.01
    model = FuzzyCMeans(5, m=2, init=centers).fit(X)
    for _ in range(1500):
        centers = plain_step(X, centers, 1, 2)[1]
    assert_allclose(model.cluster_centers_, centers, atol=1e-6)
    assert model.n_iter_ < 150


@pytest.mark.parametrize("m", [1.5, 2])
def test_a_row_on_a_centre_belongs_wholly_to_it(m):
    model = FuzzyCMeans(2, m=m, init=[[0], [4]]).fit([[0], [0], [4]])
    assert_array_equal(model.memberships_, [[1, 0], [1, 0], [0, 1]])


def test_default_m_keeps_many_centres_apart_in_many_columns():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(25), 30)
    X = rng.normal(scale=2, size=(25, 20))[groups] + rng.normal(size=(len(groups), 20))
    model = FuzzyCMeans(25, random_state=0).fit(X)
    assert model.m_ < 2
    assert pdist(model.cluster_centers_).min() > 4
    assert adjusted_rand_score(groups, model.labels_) > 0.99


def test_every_start_is_kept_with_the_best_ones_initial_centres():
    X = overlapping(300, 2, 6)
    model = FuzzyCMeans(6, m=2, init="random", n_init=5, random_state=0).fit(X)
    assert len(model.start_objectives_) == len(model.start_iterations_) == 5
    assert (
        model.objective_
        == model.start_objectives_[model.best_start_]
        == model.start_objectives_.min()
    )
    again = FuzzyCMeans(6, m=2, init=model.initial_centers_).fit(X)
    assert_allclose(again.cluster_centers_, model.cluster_centers_, atol=1e-6)


def test_stopping_on_the_objective_takes_fewer_steps():
    X = overlapping(300, 2, 4)
    early, late = (
        FuzzyCMeans(4, m=2, init=X[:4], stop_on=on).fit(X) for on in ("objective", "centers")
    )
    assert early.n_iter_ < late.n_iter_
    assert_allclose(early.objective_, late.objective_, rtol=1e-7)


def test_a_fit_converges_on_a_column_near_1e14():
    X = overlapping(300, 2, 3) * [1, 1e12] + [0, 1e14]
    assert FuzzyCMeans(3, random_state=0).fit(X).converged_


def test_m_must_be_above_1():
    with pytest.raises(CoveyError, match="m=1, but"):
        FuzzyCMeans(m=1).fit([[0], [1]])


def test_an_m_that_leaves_no_pull_is_refused():
    X = np.random.default_rng(0).random((100, 2))
    with pytest.raises(CoveyError, match=r"m=5000\.0 is so large"):
        FuzzyCMeans(3, m=5000, init=X[:3] + 0.01).fit(X)


def test_centers_stay_apart_among_hundreds_of_noisy_columns():
    X = overlapping(3000, 500, 3)
    model = FuzzyCMeans(3, random_state=0).fit(X)

    assert model.m_ < 1.02
    assert pdist(model.cluster_centers_).min() > 1


@pytest.mark.parametrize("n_columns", [8, 30, 150])
def test_no_start_wins_by_putting_two_centres_on_the_largest_group(n_columns):
    rng, groups = np.random.default_rng(1), np.repeat(range(5), [1500, 400, 80, 40, 15])
    centers = rng.normal(size=(5, n_columns)) * 20 / n_columns**0.5
    X = centers[groups] + rng.normal(size=(len(groups), n_columns))
    assert_array_equal(FuzzyCMeans(5, random_state=0).fit_predict(X), groups)

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import adjusted_rand_score

from benchmarks.tables import mixed, overlapping
from covey import CoveyError, KMedoids, distance_matrix
from covey.distance.metric import NAMES
from covey.metrics import silhouette_score
from tests.reference import assert_matches, case_table, cases
from tests.saving import reloaded

pytestmark = pytest.mark.kernels


def cost_after_best_swap(distances, medoids, weights):
    costs = []
    for slot in range(len(medoids)):
        others = distances[:, np.delete(medoids, slot)].min(axis=1, initial=np.inf)
        costs.append((weights @ np.minimum(others[:, None], distances)).min())
    return min(costs)


@pytest.mark.parametrize("case", cases("kmedoids", "pam"))
def test_the_cost_is_no_higher_than_pam_and_build_is_pam(case):
    table, params, expected = case_table(case), case["params"], case["expected"]
    model = KMedoids(params["k"], metric=params["metric"], random_state=0).fit(table)
    assert model.inertia_ / len(table) <= expected["objective"] * (1 + 1e-9)
    model.set_params(init="build").fit(table)
    assert_matches(model.inertia_ / len(table), expected["objective"], case)
    if not case["ties_change_medoids"]:
        assert set(model.medoid_indices_) == set(expected["medoids"])
        score = silhouette_score(table, model.labels_, model.distance_)
        assert_matches(score, expected["average_silhouette"], case)


@pytest.mark.parametrize("shape", [(31, 1), (32, 2), (33, 3), (600, 6), (90, 60)])
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("init", ["random", "k-medoids++", "build"])
def test_no_single_exchange_lowers_the_cost(shape, k, init):
    rng = np.random.default_rng(shape[0])
    values, weights = rng.integers(5, size=shape).astype(float), rng.uniform(0.1, 3, shape[0])
    model = KMedoids(k, init=init, n_init=1, random_state=0).fit(values, sample_weight=weights)
    distances = distance_matrix(values).to_numpy()
    assert_allclose(model.inertia_, weights @ distances[:, model.medoid_indices_].min(axis=1))
    assert_allclose(model.inertia_, cost_after_best_swap(distances, model.medoid_indices_, weights))
    assert model.converged_


@pytest.mark.parametrize("metric", ["manhattan", "cosine", "gower"])
def test_a_metric_and_its_precomputed_matrix_give_one_fit(metric):
    values = overlapping(150, 4, 3)
    distances = distance_matrix(values, metric).to_numpy()
    direct = KMedoids(4, metric=metric, random_state=0).fit(values)
    given = KMedoids(4, metric="precomputed", random_state=0).fit(distances)
    assert_array_equal(given.medoid_indices_, direct.medoid_indices_)
    assert_allclose(given.transform(distances[:9]), direct.transform(values[:9]))
    assert_array_equal(reloaded(given).predict(distances[:9]), direct.labels_[:9])
    assert len(pickle.dumps(given)) < distances.nbytes / 4


def test_rounding_that_leaves_a_matrix_slightly_asymmetric_does_not_stop_convergence():
    distances = distance_matrix(overlapping(100, 2, 3)).to_numpy()
    model = KMedoids(3, metric="precomputed", init="build", random_state=0)
    assert model.fit(distances + 1e-7 * np.tri(100)).converged_


@pytest.mark.parametrize("metric", [name for name in NAMES if name != "precomputed"])
def test_a_saved_fit_predicts_the_fitted_labels_despite_ties_and_blanks(metric):
    rng = np.random.default_rng(0)
    values = rng.choice([0, 1, 2, 3, np.nan], size=(70, 3))
    options = {"p": 3} if metric == "minkowski" else {"column_weights": [1, 2, 1]}
    model = KMedoids(3, metric=metric, metric_params=options, random_state=0).fit(values)
    twin = reloaded(model)
    assert [twin.predict(row[None])[0] for row in values] == model.labels_.tolist()
    assert np.isfinite(twin.cluster_centers_).all()


def test_given_starts_keep_their_numbers_and_weights_equal_copies_in_any_order():
    rng = np.random.default_rng(0)
    values, weights = overlapping(900, 3, 5), rng.integers(4, size=900)
    start = values[:5] + 0.1
    weighted = KMedoids(5, init=start, random_state=0).fit(values, sample_weight=weights)
    repeated = KMedoids(5, init=start, random_state=0).fit(
        rng.permutation(values.repeat(weights, axis=0))
    )
    assert_array_equal(weighted.cluster_centers_, repeated.cluster_centers_)
    line = [[0], [1], [2], [10], [20], [21]]
    assert KMedoids(3, init=[3, 5, 0], random_state=0).fit_predict(line).tolist() == [
        2,
        2,
        2,
        0,
        1,
        1,
    ]
    assert len(set(KMedoids(3, init=[0, 0, 0], random_state=0).fit_predict(line))) == 3


@pytest.mark.parametrize("metric", ["euclidean", "gower"])
@pytest.mark.parametrize("max_rows", [100, 200])
def test_a_row_with_blanks_cannot_hold_two_groups_together(metric, max_rows):
    rng = np.random.default_rng(0)
    groups = np.arange(200) % 2
    values = rng.normal(size=(200, 2)) * [1, 3] + groups[:, None] * [12, 0]
    values[:40, 0] = np.nan
    labels = KMedoids(2, metric=metric, max_rows=max_rows, random_state=0).fit_predict(values)
    assert adjusted_rand_score(labels[40:], groups[40:]) == 1


def test_gower_shows_medoids_in_the_tables_own_levels_and_ignores_weightless_rows():
    table = mixed(80, 2, 2, 3)
    model = KMedoids(3, metric="gower", random_state=0).fit(table)
    shown = model.summary()["Medoids"].to_numpy()
    assert_array_equal(shown, table.iloc[model.medoid_indices_].to_numpy())
    longer = pd.concat([table, table[:1].assign(**{"number 0": 1e6})])
    assert model.inertia_ == model.fit(longer, sample_weight=[1] * 80 + [0]).inertia_


@pytest.mark.parametrize("seed", range(3))
def test_a_sample_finds_a_tiny_far_cluster_and_says_that_it_is_a_sample(seed):
    values = np.random.default_rng(seed).normal(size=(50_010, 2))
    values[-10:] += 5_000
    model = KMedoids(2, max_rows=500, random_state=seed).fit(values)
    assert model.sizes_.tolist() == [50_000, 10]
    assert "sample" in str(model.summary())


def test_a_sample_costs_little_more_than_the_whole_on_any_threads():
    values = overlapping(5_000, 6, 4)
    whole = KMedoids(4, random_state=0).fit(values)
    fits = [KMedoids(4, max_rows=600, random_state=0, n_jobs=n).fit(values) for n in (1, 7)]
    assert fits[0].inertia_ == fits[1].inertia_ < 1.01 * whole.inertia_


@pytest.mark.parametrize(
    ("options", "data", "message"),
    [
        ({"metric": "cosine"}, [[1, 1], [2, 2], [3, 3]], "only 1 distinct"),
        ({"metric": "precomputed"}, [[0, 1, 2], [1, 0, 3]], "square"),
        ({"metric": "precomputed"}, [[0, 1], [2, 0]], "symmetric"),
        ({"metric": "precomputed"}, [[1, 0], [0, 1]], "similarities"),
        ({"metric": "precomputed"}, [[0, -1], [-1, 0]], "Negative"),
        ({"init": [0, 7]}, [[0], [1], [2]], "positions"),
        ({"init": "pam"}, [[0], [1], [2]], "unknown"),
        ({"init": [[0, 0], [1, 1]]}, [[0], [1], [2]], "shape"),
    ],
)
def test_bad_input_is_refused_plainly(options, data, message):
    with pytest.raises(CoveyError, match=message):
        KMedoids(**options).fit(data)


@pytest.mark.parametrize("seed", range(3))
def test_a_small_group_that_barely_earns_a_medoid_gets_one(seed):
    values = np.random.default_rng(0).normal(size=(5_010, 2))
    values[-10:] += 100
    assert KMedoids(2, random_state=seed).fit(values).sizes_.tolist() == [5_000, 10]


@pytest.mark.parametrize("init", ["random", "build"])
def test_a_search_that_is_cut_short_says_so(init):
    model = KMedoids(8, init=init, n_init=1, max_iter=1, random_state=0)
    assert not model.fit(overlapping(300, 2, 8)).converged_

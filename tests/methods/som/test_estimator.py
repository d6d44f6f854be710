import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from benchmarks.tables import overlapping
from covey import CoveyError, SelfOrganizingMap
from tests.methods.som.cases import layout
from tests.reference import assert_matches, case_table, cases

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("case", cases("som", "som_batch"))
def test_batch_training_matches_kohonen(case):
    params, expected = case["params"], case["expected"]
    options = {name: params[name] for name in ("neighborhood", "radius", "init")}
    model = SelfOrganizingMap(n_epochs=params["epochs"], **options, **layout(case))
    model.fit(case_table(case))
    assert_matches(model.codebook_, expected["codes"], case)
    assert_matches(model.training_curve_, expected["changes"], case)
    assert_array_equal(model.units_, expected["labels"])
    assert_array_equal(model.unit_counts_, expected["counts"])
    assert_matches((model.distances_**2).mean(), expected["mean_squared_error"], case)
    assert_matches(model.quantization_error_, expected["quantization_error"], case)
    assert_matches(model.topographic_error_, expected["topographic_error"], case)


@pytest.mark.parametrize("case", cases("som", "som_quality"))
def test_default_map_is_as_good_as_kohonens(case):
    model = SelfOrganizingMap(**layout(case), random_state=0).fit(case_table(case))
    for error in "quantization_error", "topographic_error":
        yardstick = case["expected"][error]
        assert getattr(model, error + "_") <= yardstick["mean"] + yardstick["sd"]


@pytest.mark.parametrize("mode", ["batch", "online"])
@pytest.mark.parametrize("init", ["pca", "sample"])
def test_more_units_than_rows_and_blanks_leave_every_code_finite(mode, init):
    X = overlapping(10, 3, 2)
    X[0, 1], X[1] = np.nan, np.nan
    model = SelfOrganizingMap(shape=(5, 5), mode=mode, init=init, random_state=0).fit(X)
    assert np.isfinite(model.codebook_).all()
    assert model.units_[1] == -1
    assert model.unit_counts_.sum() == 9


def test_training_on_a_sample_gives_as_good_a_map():
    X, options = overlapping(40_000, 3, 5), {"shape": (5, 5), "n_epochs": 20, "radius": (2, 0.3)}
    sampled = SelfOrganizingMap(**options, random_state=0).fit(X)
    start = SelfOrganizingMap(shape=(5, 5), n_epochs=1, radius=2, random_state=0).fit(X).codebook_
    whole = SelfOrganizingMap(**options, init=start, random_state=0).fit(X)
    assert_allclose(sampled.quantization_error_, whole.quantization_error_, rtol=0.01)
    assert_allclose(sampled.training_curve_[-5:], whole.training_curve_[-5:], rtol=0.02)


def test_empty_units_stay_within_the_data():
    X = overlapping(60, 3, 3) * np.pi
    model = SelfOrganizingMap(shape=(8, 8), random_state=0).fit(X)
    assert (model.unit_counts_ == 0).any()
    assert (
        (X.min(axis=0) - 1e-9 <= model.codebook_) & (model.codebook_ <= X.max(axis=0) + 1e-9)
    ).all()


def test_results_for_rows_and_units_follow_from_the_codes():
    X = overlapping(300, 3, 4)
    model = SelfOrganizingMap(3, shape=(3, 4), random_state=0).fit(X)
    codes, distances = model.codebook_, cdist(X, model.codebook_)
    assert_array_equal(model.positions_ @ [4, 1], distances.argmin(axis=1))
    assert_allclose(model.transform(X), distances)
    assert_allclose(model.unit_errors_[0], distances[model.units_ == 0, 0].mean())
    assert_allclose(model.u_matrix_[0], cdist(codes[:1], codes[[1, 4, 5]]).mean())
    elsewhere = np.where(model.unit_labels_ == model.labels_[:, None], np.inf, distances)
    assert_allclose(model.place(X).next_distance, elsewhere.min(axis=1))


@pytest.mark.parametrize("grouping", ["kmeans", "ward"])
@pytest.mark.parametrize("mode", ["batch", "online"])
def test_grouped_units_recover_clear_groups_largest_first(grouping, mode):
    groups = np.repeat([0, 1, 2], [150, 100, 50])
    X = np.random.default_rng(0).normal(size=(300, 3)) + 15 * np.eye(3)[groups]
    model = SelfOrganizingMap(grouping=grouping, mode=mode, random_state=0).fit(X)
    assert_array_equal(model.with_n_clusters(3).labels_, groups)
    assert adjusted_rand_score(model.labels_, model.units_) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": 5}, "must be a pair"),
        ({"shape": (100, 100)}, "at most 4096 units"),
        ({"shape": (3, 4), "topology": "hexagonal", "toroidal": True}, "even number of rows"),
        ({"shape": (1, 2), "n_clusters": 3}, "only 2 distinct units"),
        ({"radius": (1, 2, 3)}, "number or a pair"),
        ({"mode": "online", "learning_rate": 2}, "must not pass 1"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(CoveyError, match=message):
        SelfOrganizingMap(**options).fit(overlapping(30, 2, 2))


def test_a_wide_map_ordered_on_a_sketch_fits_as_well_as_one_trained_on_every_column():
    X = overlapping(600, 150, 3, spacing=2)
    sketched = SelfOrganizingMap(shape=(5, 5), random_state=0).fit(X)
    start = SelfOrganizingMap(shape=(5, 5), n_epochs=1, random_state=0).fit(X).codebook_
    plain = SelfOrganizingMap(shape=(5, 5), init=start, random_state=0).fit(X)

    assert sketched.quantization_error_ < 1.005 * plain.quantization_error_
    # The curve counts what the sketch leaves out, so it has no step where the sketch ends.
    assert sketched.training_curve_[89] == pytest.approx(sketched.training_curve_[90], rel=0.002)


@pytest.mark.parametrize("n_clusters", [12, 15])
def test_rows_that_crowd_onto_few_units_still_give_the_clusters_asked_for(n_clusters):
    X = np.random.default_rng(0).lognormal(0, 2, (15, 1))
    assert len(set(SelfOrganizingMap(random_state=0).fit(X).units_)) < n_clusters
    model = SelfOrganizingMap(n_clusters, random_state=0).fit(X)
    assert len(set(model.labels_)) == n_clusters
    assert_array_equal(model.predict(X), model.labels_)


@pytest.mark.parametrize("seed", range(3))
def test_a_wide_table_of_few_distinct_rows_has_a_whole_training_curve(seed):
    X = np.tile(np.random.default_rng(seed).normal(size=(5, 140)), (30, 1))
    assert (SelfOrganizingMap(random_state=0).fit(X).training_curve_ >= 0).all()

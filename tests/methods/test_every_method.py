"""What must hold for every registered method, whatever its algorithm."""

import json
import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import covey
from benchmarks.tables import overlapping
from covey.methods.registry import METHODS
from covey.table.saved import to_json
from tests.saving import reloaded

pytestmark = pytest.mark.kernels

GROUPS = np.repeat([0, 1, 2], [50, 30, 20])
CLEAR = np.random.default_rng(0).normal(size=(100, 3)) + 14 * np.eye(3)[GROUPS]
OVERLAPPING = overlapping(200, 4, 3)


@pytest.fixture(params=METHODS)
def make(request):
    def build(n_clusters=3, **options):
        estimator = METHODS[request.param].estimator_class()(n_clusters)
        seed = {"random_state": 0} if "random_state" in estimator.get_params() else {}
        return estimator.set_params(**seed, **options)

    return build


def expected_failures(estimator):
    reason = "Random starts draw differently from weighted rows and from repeated ones."
    differs = isinstance(estimator, covey.KMeans | covey.KPrototypes)
    return {"check_sample_weight_equivalence_on_dense_data": reason} if differs else {}


@parametrize_with_checks(
    [
        *(method.estimator_class()() for method in METHODS.values()),
        covey.KMeans(algorithm="hartigan"),
        covey.Hierarchical(linkage="average", metric="manhattan"),
    ],
    expected_failed_checks=expected_failures,
)
def test_scikit_learns_contract_holds(estimator, check):
    check(estimator)


def test_clear_groups_are_found_and_numbered_largest_first(make):
    assert_array_equal(make().fit_predict(CLEAR), GROUPS)


def test_the_order_of_rows_and_columns_does_not_matter(make):
    rows = np.random.default_rng(1).permutation(len(CLEAR))
    assert_array_equal(make().fit_predict(CLEAR[rows, ::-1]), GROUPS[rows])


@pytest.mark.parametrize(
    ("shift", "unit", "dtype"),
    [
        (1e9, 1 / 14, np.float64),
        (1e5, 1 / 14, np.float32),
        (0, 1e-12, np.float64),
        (0, 1e12, np.float64),
    ],
)
def test_shifts_and_units_cost_no_precision(make, shift, unit, dtype):
    assert_array_equal(make().fit_predict((CLEAR * unit + shift).astype(dtype)), GROUPS)


def test_a_far_row_of_weight_zero_is_no_row(make):
    X, weights = np.vstack([CLEAR, [[1e6] * 3]]), np.append(np.ones(len(CLEAR)), 0)
    assert_array_equal(make().fit(X, sample_weight=weights).labels_[:-1], GROUPS)


@pytest.mark.parametrize("seed", range(5))
def test_predict_gives_the_fitted_labels_ties_included(make, seed):
    X = np.random.default_rng(seed).integers(4, size=(40, 2)).astype(float)
    model = make(4).fit(X)
    assert_array_equal(model.predict(X[::-1])[::-1], model.labels_)
    assert [model.predict(row[None])[0] for row in X] == model.labels_.tolist()
    assert_array_equal(model.place(X).labels, model.labels_)


def test_blank_cells_rows_and_columns_keep_the_rows_aligned(make):
    X = np.column_stack([CLEAR, CLEAR, np.full(len(CLEAR), np.nan)])
    X[::7, 0], X[3] = np.nan, np.nan
    model = make().fit(X)
    assert_array_equal(model.labels_, np.where(np.arange(len(X)) == 3, -1, GROUPS))
    if hasattr(model, "cluster_centers_"):
        assert np.isfinite(model.cluster_centers_[:, 1:6]).all()


def test_more_clusters_than_distinct_rows_are_refused_with_the_count(make):
    with pytest.raises(covey.CoveyError, match="only 3 distinct"):
        make(4).fit(np.eye(3).repeat(5, axis=0))


def test_duplicates_give_distinct_clusters(make):
    labels = make().fit_predict([[0], [0], [0], [5], [5], [9]])
    assert labels.tolist() == [0, 0, 0, 1, 1, 2]


def test_k_may_be_1_or_every_row_but_not_0(make):
    X = OVERLAPPING[:8]
    assert set(make(1).fit_predict(X)) == {0}
    assert set(make(8).fit_predict(X)) == set(range(8))
    with pytest.raises(covey.CoveyError, match="n_clusters=0"):
        make(0).fit(X)


@pytest.mark.parametrize("bad", [[[0, np.inf], [1, 2], [3, 4]], np.empty((0, 2)), [1, 2, 3]])
def test_bad_input_is_an_error_and_never_a_crash(make, bad):
    with pytest.raises(covey.CoveyError, match=r"infinity|0 sample|empty|2D"):
        make(2).fit(bad)


def state_after_fit(estimator):
    X = overlapping(40_000 if estimator.runs_on_dask else 1500, 4, 3)
    return json.dumps(to_json(estimator.fit(X).export_state()))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fit_has_the_same_bits_on_any_threads_and_in_a_forked_child(make):
    untouched = pickle.dumps(np.random.get_state())  # noqa: NPY002
    states = {state_after_fit(make(n_jobs=n_jobs)) for n_jobs in (1, 2, 7)}
    with ThreadPoolExecutor(2) as threads:
        states |= set(threads.map(state_after_fit, [make(), make()]))
    if "fork" in multiprocessing.get_all_start_methods():
        with multiprocessing.get_context("fork").Pool(1) as pool:
            states.add(pool.apply_async(state_after_fit, [make(n_jobs=2)]).get(timeout=120))
    assert len(states) == 1
    assert pickle.dumps(np.random.get_state()) == untouched  # noqa: NPY002


def test_saved_and_pickled_fits_place_rows_alike(make):
    model = make().fit(OVERLAPPING)
    new_rows = overlapping(50, 4, 3, seed=1)
    for twin in reloaded(model), pickle.loads(pickle.dumps(model)):
        assert_array_equal(twin.place(new_rows), model.place(new_rows))


def test_dataframes_of_any_library_and_type_give_the_same_groups(make):
    whole = np.rint(CLEAR).astype(int)
    frame = pd.DataFrame(whole, columns=list("abc"))
    tables = whole, frame.astype("Int64"), frame.astype("int32[pyarrow]"), pl.from_pandas(frame)
    for table in tables:
        assert_array_equal(make().fit(table).predict(table), GROUPS)


def test_a_grid_search_over_a_pipeline_finds_the_groups(make):
    rows = np.random.default_rng(0).permutation(len(CLEAR))
    pipeline = make_pipeline(covey.Scaler(), make())
    grid = {f"{pipeline.steps[-1][0]}__n_clusters": [2, 3, 4]}
    search = GridSearchCV(pipeline, grid, scoring=covey.metrics.silhouette_scorer, cv=2)
    assert adjusted_rand_score(search.fit(CLEAR[rows]).predict(CLEAR), GROUPS) == 1


def test_summary_is_text_and_html_in_which_names_stay_text(make):
    summary = make().fit(pd.DataFrame(CLEAR, columns=["<b>a", "b", "c"])).summary()
    assert {"50", "30", "20"} <= set(str(summary).split())
    assert "<table" in summary._repr_html_()
    assert "<b>a" not in summary._repr_html_()

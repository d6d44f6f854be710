import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as plain
from sklearn.cluster import AgglomerativeClustering
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from covey import CoveyError, KMeans, KMedoids, KPrototypes
from covey.distance.metric import Metric
from covey.metrics import silhouette_samples, silhouette_score, silhouette_scorer
from covey.table.matrix import as_matrix
from tests.reference import assert_matches, case_table, cases

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("case", cases("crisp-indices", "crisp_indices"))
def test_widths_match_r(case):
    widths = silhouette_samples(
        case_table(case), case["params"]["labels"], case["params"]["metric"]
    )
    assert_matches(widths, case["expected"]["silhouette_widths"], case)


@pytest.mark.parametrize("case", cases("tutorials", "kproto", where=lambda c: "published" in c))
def test_the_tutorials_mixed_silhouettes_are_reproduced(case):
    table = case_table(case)
    if "extra_column" in case["params"]:
        table["extra"] = pd.Categorical(case["params"]["extra_column"])
    is_category = as_matrix(table).is_category
    weights = np.where(is_category, case["expected"]["lambda"], 1)
    metric = Metric.mixed("sqeuclidean", is_category, weights)
    score = silhouette_score(table, case["expected"]["labels"], metric)
    assert_matches(score, case["published"]["silhouette"], case)


@pytest.mark.parametrize("shape", [(3, 1), (31, 1), (32, 2), (33, 3), (700, 2)])
@pytest.mark.parametrize("n_clusters", [2, 300])
def test_widths_match_a_plain_computation_on_ties_and_lone_rows(shape, n_clusters):
    rng = np.random.default_rng(shape[0])
    values = rng.integers(4, size=shape).astype(float)
    labels = np.append([0, 0, 1], rng.integers(n_clusters, size=shape[0] - 3))
    expected = plain.silhouette_samples(values, labels)
    assert_allclose(silhouette_samples(values, labels), expected, atol=1e-12)


def test_unlabelled_and_empty_rows_are_left_out_but_keep_their_place():
    values = [[0], [9], [1], [np.nan], [5], [7]]
    for labels in [0, -1, 0, 0, 1, -1], pd.Series(["a", None, "a", "a", "b", None]):
        assert_allclose(silhouette_samples(values, labels), [0.8, np.nan, 0.75, np.nan, 0, np.nan])


def test_memory_is_linear_and_threads_change_no_bit():
    values = np.random.default_rng(0).normal(size=(8_000, 3))
    labels = values.argmax(axis=1)
    alone = silhouette_samples(values, labels, n_jobs=1)
    tracemalloc.start()
    shared = silhouette_samples(values, labels, n_jobs=7)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(alone, shared)
    assert peak < 5e6


@pytest.mark.parametrize(("labels", "message"), [([0, 0, 0], "at least 2"), ([0, 1], "3 rows")])
def test_unusable_labels_are_refused(labels, message):
    with pytest.raises(CoveyError, match=message):
        silhouette_score([[0], [1], [2]], labels)


@pytest.mark.parametrize("clusterer", [KMeans(random_state=0), AgglomerativeClustering()])
def test_a_grid_search_scores_the_rows_as_the_pipeline_scales_them(clusterer):
    rng = np.random.default_rng(0)
    centers = np.array([[0, 0], [20, 0], [10, 20]])
    values = (centers[np.arange(120) % 3] + rng.normal(size=(120, 2))) * [1, 1e4]
    pipeline = make_pipeline(StandardScaler(), clusterer)
    key = f"{pipeline.steps[-1][0]}__n_clusters"
    search = GridSearchCV(pipeline, {key: [1, 2, 3, 4]}, scoring=silhouette_scorer, cv=2)
    assert search.fit(values).best_params_ == {key: 3}


def test_distances_from_new_rows_to_the_fitted_ones_cannot_be_scored():
    fitted = KMedoids(2, metric="precomputed").fit([[0, 1], [1, 0]])
    with pytest.raises(CoveyError, match="square"):
        silhouette_scorer(fitted, [[0, 1], [1, 0], [1, 2]])


def test_the_scorer_uses_the_estimators_own_distance():
    table = pd.DataFrame({"x": [0.0, 1, 5, 7], "kind": list("abba")})
    fitted = KPrototypes(2, gamma=2.0, random_state=0).fit(table)
    metric = Metric.mixed("sqeuclidean", [False, True], [1, 2])
    assert_allclose(silhouette_scorer(fitted, table), silhouette_score(table, [0, 0, 1, 1], metric))

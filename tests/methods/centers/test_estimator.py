import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import covey
from benchmarks.tables import overlapping
from covey.methods.centers.estimator import HeadStart
from covey.methods.registry import METHODS
from tests.workflow.tables import CENTERS, numbers

pytestmark = pytest.mark.kernels

OVERLAPPING = overlapping(200, 4, 3)
START = OVERLAPPING[:3] + 0.1
FROM_GIVEN_CENTERS = [
    covey.KMeans(3, init=START),
    covey.FuzzyCMeans(3, init=START),
    covey.KPrototypes(3, init=START),
    covey.KPrototypes(3, init=START, metric="gower"),
    covey.SelfOrganizingMap(shape=(1, 3), init=START, random_state=0),
]


@pytest.mark.parametrize("estimator", FROM_GIVEN_CENTERS, ids=lambda e: type(e).__name__)
def test_from_given_centres_weights_equal_repeated_rows_in_any_order(estimator):
    rng = np.random.default_rng(2)
    weights = rng.integers(0, 4, len(OVERLAPPING))
    weighted = clone(estimator).fit(OVERLAPPING, sample_weight=weights)
    repeated = clone(estimator).fit(rng.permutation(OVERLAPPING.repeat(weights, axis=0)))
    assert_allclose(weighted.transform(OVERLAPPING), repeated.transform(OVERLAPPING), rtol=1e-7)


@pytest.mark.parametrize("estimator", FROM_GIVEN_CENTERS, ids=lambda e: type(e).__name__)
def test_starting_centres_of_the_wrong_shape_are_refused(estimator):
    with pytest.raises(covey.CoveyError, match=r"init has shape \(3, 2\)"):
        clone(estimator).set_params(init=START[:, :2]).fit(OVERLAPPING)


@pytest.mark.parametrize("name", ["kmeans", "kprototypes"])
def test_three_hundred_clusters_do_not_wrap(name):
    model = METHODS[name].estimator_class()(300, n_init=1, random_state=0)
    assert len(set(model.fit_predict(np.arange(600.0)[:, None]))) == 300


@pytest.mark.parametrize("method", [covey.KMeans, covey.FuzzyCMeans, covey.KPrototypes])
def test_a_head_start_numbers_clusters_by_size_and_plain_centers_do_not(method):
    table, groups = numbers((50, 30, 20))
    X, smallest_first = table.to_numpy(), CENTERS[2::-1].astype(float)

    assert_array_equal(method(3, init=smallest_first).fit_predict(X), 2 - groups)
    model = method(3, init=HeadStart(smallest_first)).fit(X)

    assert_array_equal(model.labels_, groups)
    assert_array_equal(model.predict(X), groups)
    assert_array_equal(model.sizes_, [50, 30, 20])

import pytest
from numpy.testing import assert_array_equal
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from covey import KMeans


@pytest.mark.parametrize("estimator", [KMeans(), cluster.KMeans(init="random", n_init=1)])
def test_six_very_unequal_groups_are_found_by_the_scan_and_the_final_fit(estimator, blobs, quick):
    centers = [(0, 0), (12, 0), (0, 12), (12, 12), (20, 12), (16, 19)]
    X, groups = blobs((1000, 400, 100, 30, 15, 10), centers)
    selection = quick(X, estimator, range(2, 10))
    assert selection.best_k == 6
    assert adjusted_rand_score(groups, selection.estimator.labels_) > 0.99
    assert_array_equal(selection.labels[6], selection.estimator.labels_)
    assert selection.elbow.is_monotonic_decreasing


def test_the_final_fit_of_a_large_table_keeps_the_callers_parameters(blobs, quick):
    X, groups = blobs((3000, 2000, 1000))
    estimator = quick(X, KMeans(random_state=7)).estimator
    assert estimator.get_params() == KMeans(3, random_state=7).get_params()
    assert_array_equal(estimator.labels_, groups)

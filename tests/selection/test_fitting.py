import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_moons
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from covey import CoveyError, choose_k
from covey.selection.fitting import fit
from covey.table.matrix import as_matrix


def test_weights_are_copies_for_a_method_that_takes_none(blobs, rng):
    X, _ = blobs()
    weights = rng.integers(0, 4, len(X)).astype(float)
    weighted = fit(GaussianMixture(3, random_state=0), as_matrix(X), weights)
    copied = GaussianMixture(3, random_state=0).fit(X.repeat(weights.astype(int), axis=0))
    assert_allclose(weighted.estimator.means_, copied.means_)
    assert_array_equal(weighted.labels, copied.predict(X))


def test_a_method_with_no_predict_places_its_own_rows_as_it_fitted_them():
    matrix = as_matrix(make_moons(200, noise=0.08, random_state=0)[0])
    result = fit(DBSCAN(eps=0.15), matrix)
    assert -1 in result.labels
    assert_array_equal(result.place(matrix).labels, result.labels)


def test_a_blank_row_has_no_cluster_and_no_memberships(blobs):
    result = fit(GaussianMixture(3, random_state=0), as_matrix(blobs()[0]))
    new = as_matrix([[10, np.nan], [np.nan, np.nan]])
    placement = result.place(new)
    assert placement.labels[1] == -1
    assert placement.distance[0] < placement.next_distance[0]
    assert_allclose(result.memberships(new).sum(axis=1), [1, np.nan])


def test_an_estimator_that_gives_no_clusters_is_refused(blobs):
    with pytest.raises(CoveyError, match="PCA has neither"):
        fit(PCA(), as_matrix(blobs()[0]))


def test_only_the_final_fit_of_an_outside_estimator_warns(blobs):
    with pytest.warns(ConvergenceWarning) as caught:
        choose_k(blobs()[0], GaussianMixture(max_iter=1), ks=range(2, 6), n_references=2)
    assert len(caught) == 1

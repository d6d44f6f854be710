import pytest
from numpy.testing import assert_allclose

from covey import KMeans, SelfOrganizingMap
from covey.methods.registry import METHODS
from covey.selection.estimators import configure
from covey.selection.scan import chained_scan, errors, scan
from covey.table.matrix import as_matrix


@pytest.mark.parametrize("name", METHODS)
def test_a_chain_of_fits_does_about_as_well_as_fresh_ones(name, rng):
    matrix, ks = as_matrix(rng.random((300, 3))), [2, 3, 4, 7, 8]
    method = configure(METHODS[name].estimator_class()(), random_state=0)
    chained, fresh = (run(method, matrix, None, ks).fits for run in (chained_scan, scan))
    assert [fit.n_clusters for fit in chained.values()] == ks
    assert_allclose(errors(chained), errors(fresh), rtol=0.08)


@pytest.mark.parametrize("run", [scan, chained_scan])
def test_a_refused_k_stops_no_other(run):
    fits, refusals = run(KMeans(random_state=0), as_matrix([[0], [1], [5]]), None, [2, 3, 4])
    assert (list(fits), list(refusals)) == ([2, 3], [4])


def test_a_map_too_coarse_to_regroup_is_fitted_afresh(rng):
    matrix = as_matrix(rng.lognormal(0, 2, (15, 1)))
    assert scan(SelfOrganizingMap(random_state=0), matrix, None, [1, 12]).fits[12].n_clusters == 12

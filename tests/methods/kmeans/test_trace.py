import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.tables import overlapping
from covey import CoveyError, KMeans
from tests.reference import assert_matches, case_table, cases

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("case", cases("tutorials", "kmeans_trace"))
def test_trace_matches_the_worked_example(case):
    steps = KMeans(2, init=case["params"]["init"], trace=True).fit(case_table(case)).trace_
    expected = case["expected"]
    assert_matches([step.distances.T.ravel() for step in steps], expected["distances"], case)
    assert_matches([step.new_centers.ravel() for step in steps], expected["centers"], case)
    assert_matches([step.within_ss for step in steps], expected["within_ss"], case)
    assert_matches([step.error for step in steps], expected["sse"], case)
    assert_array_equal([step.labels for step in steps], expected["labels"])


def test_a_trace_from_a_random_start_ends_at_the_fit():
    model = KMeans(4, trace=True, random_state=1).fit(overlapping(200, 2, 4))
    assert len(model.trace_) == model.n_iter_ > 2
    assert_array_equal(model.trace_[-1].labels, model.labels_)
    assert_allclose(model.trace_[-1].new_centers, model.cluster_centers_)


def test_only_lloyds_algorithm_can_be_traced():
    with pytest.raises(CoveyError, match="Lloyd's algorithm, not 'hartigan'"):
        KMeans(trace=True, algorithm="hartigan").fit([[0], [1]])

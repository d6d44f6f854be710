from numpy.testing import assert_allclose

import covey
from tests.workflow.tables import numbers


def test_fuzzy_confidence_is_the_largest_membership():
    found = covey.analyze(numbers()[0], k=3, method="fuzzy")
    assert_allclose(found.memberships.sum(axis=1), 1)
    assert_allclose(found.confidence, found.memberships.max(axis=1))


def test_crisp_confidence_is_the_margin_to_the_next_centre():
    found = covey.analyze({"x": [0.5, 1.5, 2.5, 10.5, 11.5]}, k=2)
    assert_allclose(found.confidence, [1 - 1 / 10.5, 1, 1 - 1 / 8.5, 1 - 0.5 / 9, 1 - 0.5 / 10])

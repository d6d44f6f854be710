import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import covey
from covey import CoveyError
from covey.distance.metric import Metric
from covey.table.matrix import as_matrix
from covey.table.saved import Saved
from tests.saving import through_json

pytestmark = pytest.mark.kernels


def test_the_mixed_distance_is_a_plain_sum_in_which_a_blank_adds_nothing():
    matrix = as_matrix([[0, 1], [3, 2], [np.nan, 5]])
    metric = Metric.mixed("sqeuclidean", [False, True], [1, 0.5])
    assert metric.points(matrix).condensed().tolist() == [9.5, 0.5, 0.5]


def test_categories_are_measured_as_their_indicators():
    matrix = as_matrix({"x": [0, 1, 4], "kind": ["a", "b", "a"]}).weighted([2, 3])
    expected = cdist(matrix.euclidean().values, matrix.euclidean().values)
    for learned in matrix, matrix.euclidean():
        assert_allclose(Metric.learn(learned).points(matrix).square(), expected)


@pytest.mark.parametrize(
    "damage", [{"terms": [1]}, {"terms": [1, 9]}, {"weights": [0, 0]}, {"power": 0}, {"name": "x"}]
)
def test_a_damaged_saved_metric_is_refused(damage):
    metric = Metric.learn(as_matrix({"x": [0, 4], "kind": ["a", "b"]}), "gower")
    state = through_json(metric.export_state())
    assert_array_equal(Metric.import_state(Saved(state)).factors, [0.25, 1])
    with pytest.raises(CoveyError, match="damaged"):
        Metric.import_state(Saved(state | damage))


def test_a_fitted_metric_refuses_options_and_other_columns():
    metric = Metric.learn(as_matrix([[0, 1], [3, 2]]))
    with pytest.raises(CoveyError, match="takes no options or weights"):
        covey.distance_matrix([[0, 1], [3, 2]], metric, column_weights=[1, 2])
    with pytest.raises(CoveyError, match=r"3 columns, but .* fitted on 2"):
        metric.points(as_matrix(np.eye(3)))

import numpy as np
from numpy.testing import assert_array_equal

from covey.methods.averages import means_and_modes
from covey.table.matrix import as_matrix


def test_averages_follow_weights_and_skip_blanks_and_unlabelled_rows():
    matrix = as_matrix({"x": [1, 5, None, 7, 99], "plan": ["a", "b", "a", None, "a"]})
    labels, weights = np.array([0, 0, 0, 1, -1]), np.array([1.0, 3, 1, 1, 9])
    expected = [[4, 1], [7, np.nan], [np.nan, np.nan]]
    assert_array_equal(means_and_modes(matrix, labels, weights, 3), expected)

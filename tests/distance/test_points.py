import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist, squareform

from covey.distance.metric import Metric
from covey.table.matrix import as_matrix

pytestmark = pytest.mark.kernels


def points_of(values, name="euclidean"):
    matrix = as_matrix(values)
    return Metric.learn(matrix, name).points(matrix)


@pytest.mark.parametrize("n_rows", [1, 2, 31, 32, 33, 65, 600])
@pytest.mark.parametrize("n_columns", [1, 70])
def test_every_layout_agrees_around_the_tile_size(n_rows, n_columns):
    values = np.random.default_rng(n_rows).integers(3, size=(n_rows, n_columns)).astype(float)
    points, expected = points_of(values), cdist(values, values)
    assert_array_equal(points.square(n_jobs=7), expected)
    assert_array_equal(points.condensed(), squareform(expected))
    assert_array_equal(points_of(expected, "precomputed").condensed(), squareform(expected))
    others = slice(0, n_rows // 2 + 1)
    found = points.nearest_two(points.take(others))
    ordered = np.sort(np.column_stack([expected[:, others], np.full(n_rows, np.inf)]), axis=1)
    assert_array_equal(found, [expected[:, others].argmin(axis=1), *ordered.T[:2]])


def test_complete_rows_get_the_same_bits_beside_rows_with_blanks():
    values = np.random.default_rng(0).normal(size=(40, 7))
    with_blank = np.vstack([values, [np.nan] + [0] * 6])
    assert_array_equal(points_of(with_blank).square()[:-1, :-1], points_of(values).square())


def test_rows_that_share_no_column_are_at_the_mean_distance_and_an_empty_row_has_no_nearest():
    points = points_of([[0, np.nan], [np.nan, 0], [3, 1], [np.nan, np.nan]], "manhattan")
    assert points.square()[0, :3].tolist() == [0, 4, 6]
    assert points.nearest_two(points.take([0, 1])).position.tolist() == [0, 1, 1, -1]


@pytest.mark.parametrize("name", ["euclidean", "precomputed"])
def test_measuring_rows_ahead_changes_no_bit(name):
    values = np.random.default_rng(0).normal(size=(67, 90))
    points = points_of(values)
    if name == "precomputed":
        points = points_of(points.square(), name)
    one_by_one = [points.nearest_two(points.take([j])).distance for j in range(67)]
    assert_array_equal(points.square(), one_by_one)
    sums, _ = points.sums_to(points, np.ones(67), np.arange(67)[:, None], 67)
    assert_array_equal(sums, one_by_one)

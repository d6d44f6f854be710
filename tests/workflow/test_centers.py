import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import covey
from covey.table.matrix import Column, Matrix
from covey.workflow.centers import far_rows, find_centers
from tests.workflow.tables import mixed


def test_far_rows_are_beyond_every_centre_by_their_weighted_numbers_alone():
    rng = np.random.default_rng(0)
    columns = Column("x", weight=4), Column("y"), Column("plan", "category", ("a", "b"), (0, 1))
    values, centers = rng.normal(size=(30_000, 3)), rng.normal(size=(3, 3))
    values[rng.random(values.shape) < 0.1] = np.nan
    squares = np.nansum([4, 1, 0] * (values[:, None] - centers) ** 2, axis=2)
    labels = rng.integers(3, size=len(values))
    found = far_rows(Matrix(values, columns), Matrix(centers, columns), labels, reach=2)
    assert found.any()
    assert_array_equal(found, squares.min(axis=1) > 4)


def test_a_cluster_with_no_value_in_a_column_takes_the_whole_tables():
    columns = Column("x"), Column("y"), Column("plan", "category", ("a", "b"), (0, 1))
    values = np.array([[0, 1, 0], [2, 5, 1], [9, np.nan, np.nan]])
    weights = np.array([1.0, 3, 1])
    centers = find_centers(None, Matrix(values, columns), np.array([0, 0, 1]), weights, 2)
    assert_array_equal(centers.values, [[1.5, 4, 1], [9, 4, 1]])


@pytest.mark.parametrize("method", ["kmeans", "kprototypes", "hierarchical"])
def test_centres_are_in_the_tables_units_whatever_the_weights_and_scaling(method):
    table, groups = mixed()
    weights = {"x": 4, "y": 0.5, "city": 2}
    found = covey.analyze(table, k=3, method=method, column_weights=weights, scale="range")
    assert_allclose(found.centers[["x", "y"]], table[["x", "y"]].groupby(groups).mean())

import pytest
from scipy.spatial.distance import squareform

from covey.methods.som.grid import Grid
from tests.methods.som.cases import layout
from tests.reference import assert_matches, cases


@pytest.mark.parametrize("case", cases("som", "som_grid"))
def test_grids_match_kohonen(case):
    grid, expected = Grid(**layout(case)), case["expected"]
    assert_matches(grid.default_radius, expected["default_radius"], case)
    if "points" in expected:
        assert_matches(grid.points, expected["points"], case)
        assert_matches(squareform(grid.distances), expected["condensed"], case)


@pytest.mark.parametrize("shape", [(5, 3), (3, 5)])
def test_inner_hexagons_have_six_neighbours(shape):
    n_neighbors = Grid(shape, "hexagonal", False).neighbors.sum(axis=1).reshape(shape)
    assert (n_neighbors[1:-1, 1:-1] == 6).all()

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from covey.compute.jit import kernel
from covey.compute.lanes import WIDTH, store
from covey.compute.tiles import aligned_empty, fill_tile, has_blanks, nearest_two, squared_distances

pytestmark = [pytest.mark.kernels, pytest.mark.parametrize("dtype", [np.float64, np.float32])]


@kernel
def place_tile(values, centers, tile, distances, labels):
    fill_tile(tile, values, 0, len(values))
    squared_distances(tile, centers, has_blanks(tile), distances)
    store(labels, 0, nearest_two(distances)[0])


def test_a_part_filled_tile_skips_blanks_and_gives_ties_to_the_lowest_centre(dtype):
    values = np.random.default_rng(0).integers(3, size=(WIDTH - 3, 2)).astype(dtype)
    values[4, 0] = np.nan
    centers = np.array([[0, 0], [2, 0], [0, 2]], dtype)
    tile, distances = aligned_empty((2, WIDTH), dtype), aligned_empty((3, WIDTH), dtype)
    labels = np.empty(WIDTH, np.int32)
    place_tile(values, centers, tile, distances, labels)
    expected = np.nansum((values[:, None] - centers) ** 2, axis=2)
    assert_array_equal(distances.T[: len(values)], expected)
    assert_array_equal(labels[: len(values)], expected.argmin(axis=1))

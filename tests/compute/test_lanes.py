import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from covey.compute import lanes
from covey.compute.jit import kernel
from covey.compute.lanes import WIDTH, load, store
from covey.compute.tiles import aligned_empty, fill_tile, has_blanks, nearest_two, squared_distances

pytestmark = [pytest.mark.kernels, pytest.mark.parametrize("dtype", [np.float64, np.float32])]


@kernel
def evaluate(x, y, out):
    a, b = load(x, 0), load(y, 0)
    store(out, (0, 0), lanes.fma(a, 2, b) - 1 / b * a)
    store(out, (1, 0), lanes.where((a < b) & (a >= 0) | (b > 3), lanes.sqrt(b), lanes.absolute(a)))
    store(out, (2, 0), lanes.two_to(lanes.exponent_of(b)) + lanes.rounded(a) + lanes.positions(a))
    lanes.prefetch(x, 10_000)
    return lanes.total(a), lanes.smallest(a), lanes.largest(a), lanes.first_lane(lanes.bits(a > 1))


@kernel
def place_tile(values, centers, tile, distances, labels):
    fill_tile(tile, values, 0, len(values))
    squared_distances(tile, centers, has_blanks(tile), distances)
    store(labels, 0, nearest_two(distances)[0])


def test_lanes_compute_what_numpy_does(dtype):
    rng = np.random.default_rng(0)
    a, b = rng.normal(size=WIDTH).astype(dtype), rng.uniform(0.1, 4, WIDTH).astype(dtype)
    out = np.empty((3, WIDTH), dtype)
    reduced = evaluate(a, b, out)
    expected = [
        a * 2 + b - 1 / b * a,
        np.where((a < b) & (a >= 0) | (b > 3), np.sqrt(b), abs(a)),
        2 ** np.floor(np.log2(b)) + np.rint(a) + np.arange(WIDTH),
    ]
    assert_allclose(out, expected, rtol=1e-5)
    assert_allclose(reduced, [a.sum(), a.min(), a.max(), np.argmax(a > 1)], rtol=1e-5)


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

import numpy as np
import pytest
from numpy.testing import assert_allclose

from covey.compute import lanes
from covey.compute.jit import kernel
from covey.compute.lanes import WIDTH, load, store

pytestmark = [pytest.mark.kernels, pytest.mark.parametrize("dtype", [np.float64, np.float32])]


@kernel
def evaluate(x, y, out):
    a, b = load(x, 0), load(y, 0)
    store(out, (0, 0), lanes.fma(a, 2, b) - 1 / b * a)
    store(out, (1, 0), lanes.where((a < b) & (a >= 0) | (b > 3), lanes.sqrt(b), lanes.absolute(a)))
    store(out, (2, 0), lanes.two_to(lanes.exponent_of(b)) + lanes.rounded(a) + lanes.positions(a))
    lanes.prefetch(x, 10_000)
    return lanes.total(a), lanes.smallest(a), lanes.largest(a), lanes.first_lane(lanes.bits(a > 1))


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

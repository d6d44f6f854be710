import numpy as np
import pytest
from numpy.testing import assert_allclose

from covey.distance.metric import Metric
from covey.table.matrix import as_matrix

pytestmark = pytest.mark.kernels

WEIGHTS = np.array([1, 2.5, 0.5, 1])


def plain_distance(name, a, b):
    used = ~np.isnan(a + b)
    if not used.any():
        return np.nan
    if name in ("canberra", "binary"):
        used &= (a != 0) | (b != 0)
        if not used.any():
            return 0
    a, b, w = a[used], b[used], WEIGHTS[used]
    gaps, scaled = abs(a - b), w * WEIGHTS.sum() / w.sum()
    if name in ("cosine", "correlation"):
        if name == "correlation":
            a, b = (x - np.average(x, weights=w) if np.ptp(x) else 0 * x for x in (a, b))
        if not (a.any() and b.any()):
            return float(a.any() or b.any())
        return 1 - w @ (a * b) / np.sqrt(w @ a**2 * (w @ b**2))
    return {
        "euclidean": lambda: np.sqrt(scaled @ gaps**2),
        "sqeuclidean": lambda: scaled @ gaps**2,
        "manhattan": lambda: scaled @ gaps,
        "chebyshev": lambda: (w * gaps).max(),
        "minkowski": lambda: (scaled @ gaps**1.5) ** (1 / 1.5),
        "canberra": lambda: scaled @ (gaps / (abs(a) + abs(b))),
        "binary": lambda: np.average((a == 0) != (b == 0), weights=w),
        "gower": lambda: np.average(gaps / 4, weights=w),
    }[name]()


@pytest.mark.parametrize(
    "name",
    [
        *("euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "canberra", "binary"),
        *("cosine", "correlation", "gower"),
    ],
)
@pytest.mark.parametrize("cells", [[-1, 0, 0, 3], [-1, 0, 3, np.nan, np.nan]])
def test_every_formula_matches_a_plain_one_on_zeros_and_blanks(name, cells):
    values = np.random.default_rng(0).choice(cells, size=(35, 4)).astype(float)
    matrix = as_matrix(values).weighted(WEIGHTS)
    metric = Metric.learn(matrix, name, **({"p": 1.5} if name == "minkowski" else {}))
    points = metric.points(matrix, keep_undefined=True)
    expected = [[plain_distance(name, a, b) for b in values] for a in values]
    assert_allclose(points.to(points), expected, atol=1e-12)

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, squareform

from covey import CoveyError
from covey.distance.metric import Metric
from covey.table.matrix import as_matrix
from covey.table.saved import Saved, to_json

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


def points_of(values, name="euclidean"):
    matrix = as_matrix(values)
    return Metric.learn(matrix, name).points(matrix)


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
    state = json.loads(json.dumps(to_json(metric.export_state())))
    assert_array_equal(Metric.import_state(Saved(state)).factors, [0.25, 1])
    with pytest.raises(CoveyError, match="damaged"):
        Metric.import_state(Saved(state | damage))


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

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from covey import Hierarchical

pytestmark = pytest.mark.kernels

LINKAGES = ["single", "complete", "average", "weighted", "centroid", "median", "ward"]
RNG = np.random.default_rng(0)
TIED = {
    "grid": np.array(list(itertools.product(range(13), range(12))), dtype=float),
    "repeats": RNG.integers(4, size=(150, 3)).astype(float),
    "one column": RNG.integers(90, size=(130, 1)).astype(float),
    "simplex": np.eye(40),
    "all equal": np.ones((40, 2)),
}


def tree_of(X, linkage, given=False, weights=None, **options):
    data, metric = (squareform(pdist(X)), "precomputed") if given else (X, "euclidean")
    model = Hierarchical(1, linkage=linkage, metric=metric, **options)
    return model.fit(data, sample_weight=weights).linkage_matrix_


def assert_every_merge_is_closest(X, matrix, linkage):
    squared = linkage in ("ward", "centroid", "median")
    d = squareform(pdist(X)) ** (1 + squared)
    np.fill_diagonal(d, np.inf)
    n, slots = np.ones(len(X)), list(range(len(X)))
    for left, right, height, size in matrix:
        a, b = slots[int(left)], slots[int(right)]
        assert_allclose([d[a, b], height ** (1 + squared)], d.min(), atol=1e-9)
        mean, middle = (n[a] * d[a] + n[b] * d[b]) / size, (d[a] + d[b]) / 2
        d[a] = d[:, a] = {
            "single": np.minimum(d[a], d[b]),
            "complete": np.maximum(d[a], d[b]),
            "average": mean,
            "weighted": middle,
            "centroid": mean - n[a] * n[b] * d[a, b] / size**2,
            "median": middle - d[a, b] / 4,
            "ward": ((n[a] + n) * d[a] + (n[b] + n) * d[b] - n * d[a, b]) / (size + n),
        }[linkage]
        d[b] = d[:, b] = d[a, a] = np.inf
        n[a] += n[b]
        assert n[a] == size
        slots.append(a)


@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_merges_equal_scipys_around_the_tile_size(linkage, given):
    rng = np.random.default_rng(1)
    for shape in itertools.product([2, 3, 31, 32, 33, 64, 65, 300], [1, 3, 40]):
        X = rng.normal(size=shape)
        assert_allclose(tree_of(X, linkage, given), hierarchy.linkage(X, linkage), rtol=1e-9)


@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize("table", TIED)
@pytest.mark.parametrize("linkage", LINKAGES)
def test_every_merge_is_of_a_closest_pair_despite_ties(linkage, table, given):
    assert_every_merge_is_closest(TIED[table], tree_of(TIED[table], linkage, given), linkage)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_growing_and_shrinking_gaps_give_scipys_tree(linkage):
    X = np.cumsum(1.002 ** np.arange(1000))[:, None]
    for rows in X, X[::-1]:
        assert_allclose(tree_of(rows, linkage), hierarchy.linkage(rows, linkage), rtol=1e-9)


@pytest.mark.parametrize("linkage", ["single", "ward", "centroid"])
def test_thousands_of_rows_give_scipys_tree(linkage):
    X = np.random.default_rng(2).normal(size=(4500, 3))
    assert_allclose(tree_of(X, linkage), hierarchy.linkage(X, linkage), rtol=1e-9)


@pytest.mark.parametrize("linkage", ["single", "ward", "centroid"])
def test_threads_change_no_bit(linkage):
    tied = np.random.default_rng(2).integers(30, size=(12_000, 3))
    for n_jobs in 2, 7:
        assert_array_equal(tree_of(tied, linkage, n_jobs=n_jobs), tree_of(tied, linkage, n_jobs=1))


@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_weights_equal_scipy_on_repeated_rows(linkage, given):
    rng = np.random.default_rng(3)
    X, weights = rng.normal(size=(70, 2)), rng.integers(4, size=70)
    heights = tree_of(X, linkage, given, weights)[:, 2]
    assert_allclose(heights, hierarchy.linkage(X.repeat(weights, 0), linkage)[-len(heights) :, 2])


@pytest.mark.parametrize("linkage", ["ward", "single", "average", "median"])
def test_an_offset_or_a_tiny_unit_changes_no_merge(linkage):
    X = np.random.default_rng(5).normal(size=(200, 2)) + 1e9
    expected = tree_of(X - 1e9, linkage)
    assert_allclose(tree_of(X, linkage), expected, rtol=1e-10)
    assert_allclose(tree_of((X - 1e9) * 1e-12, linkage)[:, 2], expected[:, 2] * 1e-12, rtol=1e-9)


@pytest.mark.parametrize("linkage", ["complete", "average", "weighted"])
def test_early_merges_without_the_matrix_change_nothing(linkage, monkeypatch):
    monkeypatch.setattr("covey.methods.hierarchical.by_matrix._CACHED_WORK", 0)
    rng = np.random.default_rng(6)
    gaps = np.cumsum(1.01 ** np.arange(200))[:, None]
    for X in gaps, *(rng.normal(size=(n, 3)) for n in (2, 3, 31, 32, 33, 900)):
        assert_allclose(tree_of(X, linkage), hierarchy.linkage(X, linkage), rtol=1e-9)
        assert_array_equal(tree_of(X, linkage, n_jobs=1), tree_of(X, linkage, n_jobs=7))
    for X in TIED.values():
        assert_every_merge_is_closest(X, tree_of(X, linkage), linkage)


@pytest.mark.parametrize("memory", [10**6, 10**9])
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_wide_table_gives_scipys_tree_stored_or_not(linkage, metric, memory, monkeypatch):
    monkeypatch.setattr("covey.distance.points.usable_bytes", lambda: memory)
    X = np.random.default_rng(7).normal(size=(301, 150))
    model = Hierarchical(linkage=linkage, metric=metric).fit(X)
    assert_allclose(model.linkage_matrix_, hierarchy.linkage(pdist(X, metric), linkage))

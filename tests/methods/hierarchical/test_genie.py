import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from covey import Hierarchical

pytestmark = pytest.mark.kernels


def plain_genie(X, weights, threshold, n_clusters):
    spanning = minimum_spanning_tree(squareform(pdist(X))).tocoo()
    edges = sorted(zip(spanning.data, spanning.row, spanning.col, strict=True))
    labels = np.arange(len(X))
    while len(edges) >= n_clusters:
        by_label = np.bincount(labels, weights)
        sizes = by_label[by_label > 0]
        gini = pdist(sizes[:, None]).sum() / ((len(sizes) - 1) * sizes.sum())
        allowed = sizes.min() if gini > threshold else np.inf
        edge = next(e for e in edges if by_label[labels[list(e[1:])]].min() <= allowed)
        edges.remove(edge)
        labels[labels == labels[edge[1]]] = labels[edge[2]]
    return labels


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
@pytest.mark.parametrize("threshold", [0.1013, 0.3013, 1])
@pytest.mark.parametrize("most_weight", [1, 5])
def test_genie_follows_its_definition(threshold, metric, most_weight):
    rng = np.random.default_rng(4)
    X, weights = rng.standard_t(3, size=(100, 2)), rng.integers(most_weight, size=100) + 1
    model = Hierarchical(linkage="genie", metric=metric, gini_threshold=threshold)
    model.fit(X, sample_weight=weights)
    assert hierarchy.is_monotonic(model.linkage_matrix_)
    for k in 2, 5, 40:
        ours, plain = model.cut(k), plain_genie(X, weights, threshold, k)
        assert_array_equal(ours[:, None] == ours, plain[:, None] == plain)


def test_weights_that_are_shares_act_as_the_counts_behind_them():
    rng = np.random.default_rng(4)
    X, counts = rng.standard_t(3, size=(100, 2)), rng.integers(1, 6, size=100)
    model = Hierarchical(5, linkage="genie", gini_threshold=0.3013)
    ours, plain = model.fit(X, sample_weight=counts / 7).labels_, plain_genie(X, counts, 0.3013, 5)
    assert_array_equal(ours[:, None] == ours, plain[:, None] == plain)

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from covey.metrics.sampling import cluster_rows, sample_within


def draw(sizes, size):
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    rows = sample_within(labels, size, rng)
    assert (np.diff(rows) > 0).all()
    return np.bincount(labels[rows], minlength=len(sizes)).tolist()


@pytest.mark.parametrize(
    ("sizes", "size", "expected"),
    [
        ([50_000, 10], 1000, [990, 10]),
        ([6000, 3000, 1000], 1000, [600, 300, 100]),
        ([9900, 0, 100], 1000, [970, 0, 30]),
        ([5, 3], 1000, [5, 3]),
        ([4] * 300, 100, [1] * 300),
    ],
)
def test_clusters_keep_their_proportions_and_small_ones_survive(sizes, size, expected):
    assert draw(sizes, size) == expected


@pytest.mark.parametrize("size", [2, 100])
def test_unlabeled_rows_are_never_drawn(size):
    labels = np.array([-1, 0, 0, -1, 1, 1])
    assert labels[sample_within(labels, size, np.random.default_rng(0))].min() == 0


@pytest.mark.parametrize("k", [3, 127, 128, 300, 70_000])
def test_cluster_rows_do_not_wrap(k):
    labels = np.arange(k - 1, -2, -1)
    assert_array_equal(np.concatenate(cluster_rows(labels)), np.arange(k)[::-1])

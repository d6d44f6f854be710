import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

from covey.distance.metric import Metric
from covey.metrics import ranks
from covey.metrics.scores import score_partitions
from covey.table.matrix import as_matrix

pytestmark = pytest.mark.kernels


def plain_pair_indices(values, labels):
    distances = pdist(values, "cityblock")
    same = pdist(labels[:, None], "hamming") == 0
    within, between, ordered = distances[same], distances[~same], np.sort(distances)
    closer, further = (within[:, None] < between).sum(), (within[:, None] > between).sum()
    least, most = ordered[: len(within)].sum(), ordered[-len(within) :].sum()
    combinations = len(distances) * (len(distances) - 1) / 2
    return {
        "cindex": (within.sum() - least) / (most - least),
        "gamma": (closer - further) / (closer + further),
        "gplus": further / combinations,
        "tau": (closer - further) / np.sqrt(len(within) * len(between) * combinations),
        "dunn": between.min() / within.max(),
        "mcclain": within.mean() / between.mean(),
    }


@pytest.mark.parametrize("n_rows", [31, 32, 33, 70])
def test_one_sweep_for_many_partitions_counts_ties_as_a_plain_count_does(n_rows):
    rng = np.random.default_rng(n_rows)
    values = rng.integers(4, size=(n_rows, 2)).astype(float)
    partitions = {k: rng.integers(min(k, 9), size=n_rows) for k in range(2, 37)}
    matrix = as_matrix(values)
    scores = score_partitions(matrix, partitions, Metric.learn(matrix, "manhattan"))
    for k, labels in partitions.items():
        expected = plain_pair_indices(values, labels)
        assert_allclose(scores.values.loc[k, list(expected)], list(expected.values()), atol=1e-12)


@pytest.mark.parametrize("blur", [0, 1e-14, 1])
def test_runs_split_no_tie_and_heed_the_last_bits_of_a_distance(blur, monkeypatch):
    monkeypatch.setattr(ranks, "_RUN", 50)
    rng = np.random.default_rng(0)
    values = rng.integers(9, size=(60, 1)) + blur * rng.random((60, 1))
    labels, matrix = rng.integers(3, size=60), as_matrix(values)
    scores = score_partitions(matrix, {3: labels}, Metric.learn(matrix, "manhattan"))
    expected = plain_pair_indices(values, labels)
    assert_allclose(scores.values.loc[3, list(expected)], list(expected.values()), atol=1e-12)

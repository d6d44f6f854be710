import numpy as np
import pytest

from covey import choose_k


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def blobs(rng):
    """Draw round groups of the given sizes; return the rows and each one's group."""

    def draw(sizes=(70, 50, 40), centers=((0, 0), (10, 0), (0, 10))):
        groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        centers = np.array(centers, dtype=float)
        return centers[groups] + rng.standard_normal((len(groups), centers.shape[1])), groups

    return draw


@pytest.fixture
def quick():
    """Choose k among a few values, without the gap statistic."""

    def choose(X, estimator=None, ks=range(2, 7), **options):
        return choose_k(X, estimator, ks, n_references=0, **options)

    return choose

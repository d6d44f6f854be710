import numpy as np
import pytest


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

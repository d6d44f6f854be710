import numpy as np
import pytest
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("distance", [25, 500])
def test_ten_rows_beside_fifty_thousand_survive_the_sample(distance, blobs, quick):
    X, groups = blobs((50_000, 50_000, 10), [(0, 0), (10, 0), (0, distance)])
    selection = quick(X)
    assert (selection.best_k, selection.verdict) == (3, "strong")
    assert_array_equal(selection.estimator.labels_ == 2, groups == 2)
    assert set(np.flatnonzero(groups == 2)) <= set(selection.labels.index)
    assert "sample" in selection.notes[0]

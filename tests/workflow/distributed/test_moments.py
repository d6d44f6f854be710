import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from covey.workflow.distributed.moments import Moments


def test_uneven_parts_pool_to_the_moments_of_repeated_rows_at_a_large_offset():
    rng = np.random.default_rng(0)
    values, weights, groups = 1e9 + rng.normal(size=90), rng.integers(4, size=90), np.arange(90) % 3
    values[::7] = np.nan
    spans = slice(1), slice(0), slice(1, None)
    pooled = Moments.of_parts([Moments.of(values[s], weights[s], groups[s], 3) for s in spans])
    expected = pd.Series(values.repeat(weights) - 1e9).groupby(groups.repeat(weights))
    assert_allclose(pooled.weight, expected.count())
    assert_allclose(pooled.mean - 1e9, expected.mean(), atol=1e-6)
    assert_allclose(pooled.deviation, expected.std(), rtol=1e-6)

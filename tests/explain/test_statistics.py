import numpy as np
import pytest
from numpy.testing import assert_allclose

from covey.explain.statistics import summarize


@pytest.mark.parametrize("seed", range(10))
def test_weights_equal_repeated_rows(seed):
    rng = np.random.default_rng(seed)
    values = np.append(rng.integers(8, size=seed + 2), np.nan)
    weights = rng.integers(1, 5, size=len(values))
    rows = np.repeat(values, weights)
    rows = rows[~np.isnan(rows)]
    expected = [len(rows), rows.mean(), rows.std(ddof=1), *np.quantile(rows, np.linspace(0, 1, 5))]
    assert_allclose(summarize(values, weights.astype(float)), expected)
    assert_allclose(summarize(np.repeat(values, weights)), expected)


def test_no_value_gives_a_count_of_zero_and_one_value_no_spread():
    assert_allclose(summarize(np.array([np.nan])), [0, *[np.nan] * 7])
    assert_allclose(summarize(np.array([4.0])), [1, 4, np.nan, 4, 4, 4, 4, 4])

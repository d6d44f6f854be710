import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import skew

from covey.selection.references import boxes, lumps
from covey.table.matrix import as_matrix


@pytest.mark.parametrize("references", [lambda matrix, _: boxes(matrix), lumps])
def test_a_reference_keeps_blanks_and_level_counts_but_not_their_ties(references, blobs, rng):
    X, groups = blobs()
    X[::7, 0] = np.nan
    matrix = as_matrix(pd.DataFrame(X).assign(a=groups == 0, b=groups == 0))
    drawn = references(matrix, rng)(rng).values
    assert_array_equal(np.isnan(drawn), np.isnan(matrix.values))
    assert_array_equal(drawn[:, 2:].sum(axis=0), matrix.values[:, 2:].sum(axis=0))
    assert abs(np.corrcoef(drawn[:, 2:].T)[0, 1]) < 0.25


def test_a_lump_keeps_correlation_skew_and_rounding(rng):
    z = rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 2000)
    X = np.column_stack([np.exp(z[:, 0] / 2), np.rint(z[:, 1])])
    drawn = lumps(as_matrix(X), rng)(rng).values
    assert np.corrcoef(drawn.T)[0, 1] == pytest.approx(np.corrcoef(X.T)[0, 1], abs=0.08)
    assert skew(drawn[:, 0]) == pytest.approx(skew(X[:, 0]), rel=0.1)
    assert set(drawn[:, 1]) <= set(X[:, 1])


def test_a_lump_fills_the_valley_of_a_two_humped_column(blobs, rng):
    X, _ = blobs((500, 500), [[0], [10]])
    drawn = lumps(as_matrix(X), rng)(rng).values
    assert (abs(X - 5) < 1).sum() == 0
    assert (abs(drawn - 5) < 1).sum() > 50


def test_a_lump_of_counts_holds_whole_numbers(rng):
    counts = rng.poisson(30, (500, 2))
    drawn = lumps(as_matrix(counts), rng)(rng).values
    assert drawn == pytest.approx(drawn.round())
    assert drawn.mean() == pytest.approx(30, abs=0.5)

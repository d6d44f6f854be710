import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import skew

from covey.selection.lumps import Lumps
from covey.table.matrix import as_matrix


def lump_like(X, rng):
    return Lumps(as_matrix(X), rng).draw(rng).values


def test_a_lump_keeps_blanks_and_level_counts_but_not_the_ties_between_categories(rng):
    X, coin = rng.standard_normal((300, 4)), rng.random(300) < 0.4
    X[::7, 0] = np.nan
    table = pd.DataFrame(X).assign(a=coin, b=coin)
    drawn = lump_like(table, rng)
    assert_array_equal(np.isnan(drawn), table.isna())
    assert drawn[:, 4:].sum(axis=0).tolist() == [coin.sum()] * 2
    assert abs(np.corrcoef(drawn[:, 4:].T)[0, 1]) < 0.25


def test_a_category_follows_the_numbers_of_a_lump_as_it_did_the_tables(rng):
    X = rng.standard_normal((500, 3))
    drawn = lump_like(pd.DataFrame(X).assign(high=X[:, 1] > 0), rng)
    assert np.mean(drawn[:, 3] == (drawn[:, 1] > 0)) > 0.9


def test_a_lump_of_shares_still_adds_up_to_one(rng):
    drawn = lump_like(rng.dirichlet(np.ones(4), 500), rng)
    assert drawn.min() >= 0
    assert drawn.sum(axis=1).std() < 0.02


def test_a_lump_keeps_correlation_skew_and_rounding(rng):
    z = rng.multivariate_normal([0, 0], [[1, 0.8], [0.8, 1]], 2000)
    X = np.column_stack([np.exp(z[:, 0] / 2), np.rint(z[:, 1])])
    lumps = Lumps(as_matrix(X), rng)
    drawn = np.vstack([lumps.draw(rng).values for _ in range(20)])
    assert np.corrcoef(drawn.T)[0, 1] == pytest.approx(np.corrcoef(X.T)[0, 1], abs=0.08)
    assert skew(drawn[:, 0]) == pytest.approx(skew(X[:, 0]), rel=0.1)
    assert set(drawn[:, 1]) <= set(X[:, 1])


def test_a_lump_fills_the_valley_of_a_two_humped_column(blobs, rng):
    X, _ = blobs((500, 500), [[0], [10]])
    drawn = lump_like(X, rng)
    assert (abs(X - 5) < 1).sum() == 0
    assert (abs(drawn - 5) < 1).sum() > 50


def test_a_lump_of_counts_holds_whole_numbers(rng):
    counts = rng.poisson(30, (500, 2))
    drawn = lump_like(counts, rng)
    assert drawn == pytest.approx(drawn.round())
    assert drawn.mean() == pytest.approx(30, abs=0.5)

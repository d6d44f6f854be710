import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from covey.selection.copies import observations
from covey.table.matrix import as_matrix


def worth(X, weights=None):
    return observations(as_matrix(X), weights).mass


def test_copied_measurements_count_once(rng):
    X = rng.random((50, 2))
    assert_allclose(worth(X.repeat(3, axis=0)), np.ones(50))


def test_scores_that_must_coincide_all_count_unless_the_whole_table_is_copied(rng):
    X = rng.integers(5, size=(400, 2))
    assert worth(X).sum() == pytest.approx(400)
    assert worth(np.tile(X, (3, 1))).sum() == pytest.approx(400)


@pytest.mark.parametrize("n_values", [4, 10**6])
def test_a_weight_is_the_same_as_copies(n_values, rng):
    X, weights = rng.integers(n_values, size=(200, 3)), rng.integers(1, 4, 200)
    assert_allclose(worth(X, weights.astype(float)), worth(X.repeat(weights, axis=0)))


def test_one_row_repeated_very_often_does_not_hide_the_groups(blobs, quick):
    X = np.vstack([blobs()[0], np.full((100, 2), -10.0)])
    selection = quick(X)
    assert (selection.best_k, selection.verdict) == (4, "strong")


def test_the_usual_rows_of_tight_groups_of_categories_are_not_taken_for_copies(rng, quick):
    usual = rng.integers(4, size=(4, 18)).repeat(75, axis=0)
    codes = np.where(rng.random(usual.shape) < 0.95, usual, rng.integers(4, size=usual.shape))
    selection = quick(pd.DataFrame(codes).astype(str))
    assert (selection.best_k, selection.verdict) == (4, "strong")

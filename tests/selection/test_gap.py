import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

from covey import choose_k
from covey.selection.gap import Boxes, gap_vote
from covey.table.matrix import as_matrix


def test_the_gap_of_one_column_matches_theory(blobs):
    X, _ = blobs((500, 500), [[0], [12]])
    selection = choose_k(X, ks=range(1, 5), n_references=20)
    # k equal pieces of an even spread leave a variance of (range / k) ** 2 / 12.
    expected = len(X) * (np.ptp(X) / np.arange(1, 5)) ** 2 / 12
    assert_allclose(selection.table["gap"], np.log(expected / selection.elbow), atol=0.03)
    assert selection.votes["gap"] == 2


def test_the_gap_votes_for_one_cluster_in_a_tilted_lump(rng):
    X = rng.standard_normal((300, 2)) @ [[3, 3], [0.5, -0.5]]
    assert choose_k(X, ks=range(1, 5)).votes["gap"] == 1


def test_the_vote_is_the_first_k_within_a_standard_error_of_the_next():
    table = pd.DataFrame({"gap": [0.2, 0.5, 0.55, 0.9], "gap_se": 0.1}, index=[2, 3, 4, 5])
    assert gap_vote(table) == 3


def test_a_reference_keeps_blanks_and_level_counts_but_not_their_ties(blobs, rng):
    X, groups = blobs()
    X[::7, 0] = np.nan
    matrix = as_matrix(pd.DataFrame(X).assign(a=groups == 0, b=groups == 0))
    drawn = Boxes(matrix).draw(rng).values
    assert_array_equal(np.isnan(drawn), np.isnan(matrix.values))
    assert_array_equal(drawn[:, 2:].sum(axis=0), matrix.values[:, 2:].sum(axis=0))
    assert abs(np.corrcoef(drawn[:, 2:].T)[0, 1]) < 0.25

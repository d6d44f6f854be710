import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from covey import choose_k
from covey.selection.gap import gap_vote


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

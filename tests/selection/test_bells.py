import numpy as np
import pandas as pd
import pytest


def test_gaussian_groups_three_deviations_apart_are_all_counted(blobs, quick):
    X, _ = blobs((1400, 900, 1000, 700), [(0, 0), (3, 0), (9, 6), (12, 6)])
    assert quick(X).best_k == 4


def test_flat_groups_are_not_counted_by_their_pieces(rng, quick):
    X = rng.random((2000, 2)) + np.repeat([[0, 0], [2, 0]], 1000, axis=0)
    assert quick(X).best_k == 2


@pytest.mark.parametrize("with_category", [False, True])
def test_many_rows_count_gaussian_groups_under_three_deviations_apart(
    with_category, blobs, rng, quick
):
    X, groups = blobs((1100, 1000, 900, 1000), [(0, 0), (2.5, 0), (9, 6), (9, -6)])
    table = pd.DataFrame(X)
    if with_category:
        table["side"] = (groups == 2) ^ (rng.random(len(X)) < 0.1)
    assert quick(table).best_k == 4

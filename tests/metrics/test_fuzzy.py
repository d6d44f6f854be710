import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from covey import CoveyError
from covey.metrics import fuzzy_indices
from tests.reference import assert_matches, case_table, cases


def memberships(values, centers, m):
    closeness = cdist(values, centers, "sqeuclidean") ** (-1 / (m - 1))
    return closeness / closeness.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("case", cases("fuzzy-indices", "fuzzy_indices"))
def test_fuzzy_indices_match_r(case):
    table, centers, m = case_table(case), case["params"]["centers"], case["params"]["m"]
    shares = case["params"].get("membership") or memberships(table, centers, m)
    found = fuzzy_indices(table, shares, centers, m)
    assert_matches(found, [case["expected"][name] for name in found.index], case)
    for alpha, key in (0, "sil"), (2, "sil_f_alpha2"):
        silhouette = fuzzy_indices(table, shares, centers, m, alpha=alpha)["sil_f"]
        assert_matches(silhouette, case["expected"][key], case)


def test_weights_equal_copies_even_with_blanks():
    rng = np.random.default_rng(0)
    values, centers, weights = rng.normal(size=(30, 3)), np.eye(3), rng.integers(4, size=30)
    shares = memberships(values, centers, 2)
    values[::4, 0] = values[5] = np.nan
    weighted = fuzzy_indices(values, shares, centers, 2, sample_weight=weights)
    assert weighted.notna().all()
    repeated = values.repeat(weights, axis=0), shares.repeat(weights, axis=0)
    assert_allclose(weighted, fuzzy_indices(*repeated, centers, 2))


def test_merged_centres_leave_the_other_indices_defined():
    found = fuzzy_indices([[0], [2]], np.full((2, 2), 0.5), [[1], [1]], 2)
    assert found["pc"] == 0.5
    assert set(found.attrs["reasons"]) == {"sil_f", "xb"}


@pytest.mark.parametrize(
    ("shares", "centers", "message"),
    [
        (np.full((2, 3), 0.5), [[0], [2]], "3 rows by 2 clusters"),
        (np.ones((3, 1)), [[1]], "at least 2 rows"),
        (np.full((3, 2), np.nan), [[0], [2]], "nothing to score"),
    ],
)
def test_memberships_and_centres_that_cannot_be_scored_are_refused(shares, centers, message):
    with pytest.raises(CoveyError, match=message):
        fuzzy_indices([[0], [1], [2]], shares, centers, 2)


def test_memberships_and_centres_in_dataframes_are_matched_by_label():
    table = pd.DataFrame({"x": [0, 1, 5, 6], "y": [9, 8, 1, 3]}, list("abcd"))
    shares = pd.DataFrame([[1.0, 0.0], [0.9, 0.1], [0.1, 0.9], [0.0, 1.0]], table.index)
    centers = pd.DataFrame({"x": [0.5, 5.5], "y": [8.5, 2.0]})
    reordered = fuzzy_indices(table.iloc[[2, 0, 3, 1]], shares, centers[["y", "x"]])
    assert_allclose(reordered, fuzzy_indices(table.to_numpy(), shares, centers))

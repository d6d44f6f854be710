import numpy as np
import pytest


def test_a_column_with_three_humps_is_found_among_dozens_of_noise(blobs, quick):
    X, _ = blobs((100, 200, 100), np.pad([[0], [7], [14]], [(0, 0), (0, 50)]))
    assert quick(X / X.std(axis=0)).best_k == 3


@pytest.mark.parametrize("share", [0.3, 1])
def test_a_question_that_only_one_group_was_asked_adds_no_cluster(share, blobs, quick, rng):
    X, groups = blobs((150, 130, 120))
    is_asked = (groups == 1) & (rng.random(len(X)) < share)
    answers = np.where(is_asked, rng.normal(0, 5, len(X)), np.nan)
    selection = quick(np.column_stack([X, answers]))
    assert (selection.best_k, selection.verdict) == (3, "strong")


def test_a_column_that_is_nearly_all_blank_adds_no_cluster(blobs, quick, rng):
    X, _ = blobs((150, 130, 120))
    answers = np.where(rng.random(len(X)) < 0.1, rng.normal(0, 5, len(X)), np.nan)
    assert quick(np.column_stack([X, answers])).best_k == 3


def test_blanks_filled_with_the_mean_add_no_cluster(blobs, quick, rng):
    X, _ = blobs((200, 160, 140))
    X = np.column_stack([X, rng.normal(0, 3, len(X))])
    is_filled = rng.random(len(X)) < 0.25
    X[is_filled, 2] = X[~is_filled, 2].mean()
    selection = quick(X)
    assert (selection.best_k, selection.verdict) == (3, "strong")


def test_a_group_of_equal_rows_between_two_others_is_not_taken_for_imputed(quick, rng):
    balances = np.r_[rng.normal(-100, 10, 100), np.zeros(100), rng.normal(100, 10, 100)]
    assert quick(balances[:, None]).best_k == 3

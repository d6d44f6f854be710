import numpy as np
import pandas as pd
import pytest
from sklearn import cluster
from sklearn.metrics import adjusted_rand_score

from covey import KMeans, KPrototypes


def wide_groups(distance):
    """Draw five groups whose differences are spread thinly over 200 columns."""
    rng = np.random.default_rng(0)
    groups = rng.integers(5, size=600)
    centers = rng.normal(scale=distance / 20, size=(5, 200))
    return centers[groups] + rng.standard_normal((600, 200)), groups


def test_a_wide_table_gets_an_error_no_higher_than_ten_starts_give():
    X, _ = wide_groups(4)
    peer = cluster.KMeans(5, n_init=10, random_state=0).fit(X)
    assert KMeans(5, random_state=0).fit(X).inertia_ <= peer.inertia_


@pytest.mark.parametrize(
    "change",
    [
        lambda X: X + 1e9,
        lambda X: X * 1e-40,
        lambda X: X.astype(np.float32),
        lambda X: np.where(np.arange(X.size).reshape(X.shape) % 11, X, np.nan),
    ],
    ids=["shift", "units", "float32", "blanks"],
)
def test_awkward_values_do_not_hide_the_groups_of_a_wide_table(change):
    X, groups = wide_groups(10)
    assert adjusted_rand_score(groups, KMeans(5, random_state=0).fit(change(X)).labels_) > 0.98


def test_a_far_row_of_no_weight_does_not_steer_the_sketch():
    X, groups = wide_groups(10)
    X[0] = 1e12
    labels = KMeans(5, random_state=0).fit(X, sample_weight=np.arange(600) > 0).labels_
    assert adjusted_rand_score(groups[1:], labels[1:]) > 0.98


@pytest.mark.parametrize("n_categories", [4, 200])
def test_k_prototypes_finds_the_same_wide_groups_from_any_seed(n_categories):
    X, groups = wide_groups(9)
    table = pd.DataFrame(X).astype(dict.fromkeys(range(n_categories), object))
    table.iloc[:, :n_categories] = np.where(X[:, :n_categories] > 0, "high", "low")
    for seed in range(3):
        labels = KPrototypes(5, random_state=seed).fit(table).labels_
        assert adjusted_rand_score(groups, labels) > 0.9

import numpy as np
from sklearn import cluster
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

from benchmarks.quality.tables import CLUSTERED, clustered


def test_the_true_k_is_found_in_nine_families_out_of_ten(quick):
    tables = [clustered(family, seed=0) for family in CLUSTERED]
    hits = [quick(table, ks=range(2, 16)).best_k == groups.max() + 1 for table, groups in tables]
    assert np.mean(hits) >= 0.9


def test_a_method_that_follows_bent_groups_is_not_told_to_cut_them(quick):
    X, groups = make_moons(400, noise=0.05, random_state=0)
    selection = quick(X, cluster.AgglomerativeClustering(linkage="single"))
    assert (selection.best_k, selection.verdict) == (2, "strong")
    assert adjusted_rand_score(groups, selection.fit.labels) == 1

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import cdist, pdist, squareform

from covey import CoveyError
from covey.distance.metric import Metric
from covey.metrics import indices
from covey.metrics.catalog import INDICES
from covey.metrics.scores import score_partitions
from covey.table.matrix import as_matrix
from tests.reference import assert_matches, case_table, cases

pytestmark = pytest.mark.kernels

RANKED = ("gamma", "gplus", "tau")


def ward_partitions(values, ks):
    return dict(zip(ks, cut_tree(linkage(values, "ward"), list(ks)).T, strict=True))


@pytest.mark.parametrize("case", cases("nbclust", "nbclust"))
def test_values_and_votes_match_nbclust_or_the_published_formula(case):
    partitions = {int(k): np.array(labels) for k, labels in case["expected"]["labels"].items()}
    ks = case["params"]["k"]
    scores = score_partitions(as_matrix(case_table(case)), partitions, ks=ks)
    values = case["expected"]["indices"] | case["published"]["indices"]
    votes = case["expected"]["best_k"] | case["published"]["best_k"]
    for name in values.keys() - {"gap", "hubert"}:
        loose = case["tied_distances"] and name in RANKED
        tolerance = {"rtol": 5e-3} if loose else case["tolerance"]
        assert_allclose(
            scores.values[name], np.array(values[name], float), **tolerance, err_msg=name
        )
        assert scores.votes.get(name) == (votes[name] if votes[name] in ks else None), name


@pytest.mark.parametrize("case", cases("crisp-indices", "crisp_indices"))
def test_indices_match_fpc(case):
    found = indices(case_table(case), case["params"]["labels"], case["params"]["metric"])
    stats = case["expected"]["cluster_stats"]
    n_pairs = stats["n.within"] + stats["n.between"]
    biserial = stats["pearsongamma"] * np.sqrt(1 - 1 / n_pairs)
    expected = [case["expected"]["average_silhouette"], stats["ch"], stats["dunn"], biserial]
    assert_matches(found[["silhouette", "ch", "dunn", "ptbiserial"]], expected, case)


@pytest.mark.parametrize(
    "case", cases("kprototypes", "kproto", where=lambda c: "indices" in c["id"])
)
def test_mixed_indices_match_clustmixtype(case):
    table = case_table(case)
    for name in case["data"].get("ordered", ()):
        table[name] = table[name].cat.codes.rank()
    matrix = as_matrix(table)
    if case["params"]["type"] == "gower":
        weights = np.where(matrix.is_category, 1, 1 / np.ptp(matrix.values, axis=0))
        metric = Metric.mixed("manhattan", matrix.is_category, weights)
    else:
        weights = np.where(matrix.is_category, case["expected"]["lambda"], 1)
        metric = Metric.mixed("sqeuclidean", matrix.is_category, weights)
    expected = case["expected"]["indices"] | case["published"]["indices"]
    found = indices(table, case["expected"]["labels"], metric)
    if case["id"] == "kproto-mall-indices":
        # A within and a between distance are equal here, but R's rounding makes the first smaller.
        same = pdist(np.array(case["expected"]["labels"])[:, None], "hamming") == 0
        combinations = len(same) * (len(same) - 1) / 2
        scale = np.sqrt(same.sum() * (~same).sum() * combinations)
        lead, discordant = expected["tau"] * scale - 1, expected["gplus"] * combinations
        expected |= {"tau": lead / scale, "gamma": lead / (lead + 2 * discordant)}
    assert_matches(found[list(expected)], list(expected.values()), case)


def test_hubert_and_wemmert_gancarski_follow_their_definitions():
    values = np.random.default_rng(0).normal(size=(60, 3))
    labels = ward_partitions(values, [4])[4]
    centroids = pd.DataFrame(values).groupby(labels).mean().to_numpy()
    distances = cdist(values, centroids)
    is_own = labels[:, None] == np.arange(4)
    ratios = distances[is_own] / np.where(is_own, np.inf, distances).min(axis=1)
    found = indices(values, labels)
    assert_allclose(found["hubert"], np.corrcoef(pdist(values), pdist(centroids[labels]))[0, 1])
    assert_allclose(found["wemmert_gancarski"], (1 - ratios).mean())


def test_weights_equal_copies_and_a_weightless_far_row_is_no_row():
    rng = np.random.default_rng(0)
    values, weights = rng.normal(size=(50, 3)), rng.integers(4, size=50)
    partitions = ward_partitions(values, range(2, 6))
    values[weights == 0] = 1e6
    weighted = score_partitions(as_matrix(values), partitions, sample_weight=weights)
    copies = {k: labels.repeat(weights) for k, labels in partitions.items()}
    repeated = score_partitions(as_matrix(values.repeat(weights, axis=0)), copies)
    assert_allclose(weighted.values, repeated.values, rtol=1e-8)


def test_a_shift_or_the_thread_count_changes_nothing():
    values = np.random.default_rng(0).integers(99, size=(1_500, 2)).astype(float)
    partitions = ward_partitions(values, range(2, 5))
    first = score_partitions(as_matrix(values), partitions, n_jobs=1)
    second = score_partitions(as_matrix(values + 1e9), partitions, n_jobs=7)
    assert_array_equal(first.values, second.values)


def test_a_scan_from_one_cluster_to_one_a_row_explains_every_gap():
    values = np.random.default_rng(0).normal(size=(8, 2))
    partitions = ward_partitions(values, range(1, 8)) | {8: np.arange(8)}
    scores = score_partitions(as_matrix(values), partitions, ks=range(1, 11))
    for name in INDICES:
        assert set(scores.values.index[scores.values[name].isna()]) == set(scores.reasons[name])
    assert scores.values.loc[2:4].notna().all(axis=None)
    assert scores.votes.between(2, 7).all()


@pytest.mark.parametrize("extra", [lambda x: x[:, 0] + x[:, 1], lambda x: np.full(len(x), 0.1)])
def test_a_singular_table_skips_only_the_indices_that_need_a_determinant(extra):
    values = np.random.default_rng(0).normal(size=(40, 2))
    found = indices(np.column_stack([values, extra(values)]), values[:, 0] > 0)
    assert set(found.index[found.isna()]) == {"ccc", "scott", "marriot", "friedman", "rubin"}
    assert "singular" in found.attrs["reasons"]["scott"]


def test_rings_around_one_centre_have_no_davies_bouldin():
    ring = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
    found = indices(np.vstack([ring, 3 * ring]), [0] * 4 + [1] * 4)
    assert "same centroid" in found.attrs["reasons"]["db"]


def test_blanks_are_skipped():
    values = np.random.default_rng(0).normal(size=(40, 3))
    labels = values[:, 0] > 0
    values[::3, 1] = values[7] = np.nan
    found = indices(values, labels)
    residuals = values - pd.DataFrame(values).groupby(labels).transform("mean").to_numpy()
    assert found.notna().all()
    assert_allclose(found["tracew"], np.nansum(residuals**2))


def test_precomputed_distances_give_the_indices_that_need_no_centroid():
    values = np.random.default_rng(0).normal(size=(40, 3))
    found = indices(squareform(pdist(values)), values[:, 0] > 0, "precomputed").dropna()
    assert len(found) == 9
    assert_allclose(found, indices(values, values[:, 0] > 0)[found.index])


def test_a_sample_keeps_a_tiny_cluster_at_its_true_weight():
    values = np.random.default_rng(0).normal(size=(4_000, 2))
    values[:10] += 50
    labels = np.where(np.arange(4_000) < 10, 2, values[:, 0] > 0)
    names = ["silhouette", "ptbiserial", "mcclain"]
    exact, sampled = (
        score_partitions(as_matrix(values), {3: labels}, names=names, sample_size=size)
        for size in (4_000, 600)
    )
    assert_allclose(sampled.values, exact.values, atol=0.02)
    assert not exact.notes
    assert "600 of the 4,000 rows" in sampled.notes[0]


def test_indices_that_rank_pairs_take_a_smaller_sample_and_say_so(monkeypatch):
    values = np.random.default_rng(0).normal(size=(900, 2))
    scored = partial(score_partitions, as_matrix(values), {2: np.where(values[:, 0] > 0, 1, 0)})
    exact = scored(names=["gamma", "silhouette"]).values
    monkeypatch.setattr("covey.metrics.statistics.MOST_RANKED_ROWS", 400)
    sampled = scored(names=["gamma", "silhouette"])
    assert_allclose(sampled.values["gamma"], exact["gamma"], atol=0.05)
    assert_array_equal(sampled.values["silhouette"], exact["silhouette"])
    assert "400 of the 900 rows" in sampled.notes[0]


def test_a_table_with_no_value_is_refused():
    with pytest.raises(CoveyError, match="nothing to score"):
        indices(np.full((3, 2), np.nan), [0, 0, 1])

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.mixture import GaussianMixture

from covey import CoveyError, KMeans, KMedoids, choose_k, stability


@pytest.mark.parametrize("estimator", [KMeans(3), GaussianMixture(3), DBSCAN(eps=2)])
def test_separate_groups_come_back_every_time(estimator, blobs):
    result = stability(blobs()[0], estimator, n_resamples=5)
    assert result.words.tolist() == ["highly stable"] * 3
    assert "highly stable" in repr(result)


def test_each_cluster_is_judged_by_itself(blobs):
    X, groups = blobs((300, 40), [(0, 0), (30, 0)])
    model = KMeans(5, random_state=0).fit(X)
    result = stability(X, model)
    far = model.labels_[groups == 1][0]
    assert result.jaccard[far] == 1
    assert (result.words.drop(far) != "highly stable").all()


def test_the_overlap_is_jaccards(blobs):
    X, groups = blobs((1500, 500), [(0, 0), (30, 0)])
    # The refit finds both groups, of which the single cluster given shares 3/4 with the larger.
    result = stability(X, KMeans(2), labels=np.zeros_like(groups))
    assert result.jaccard.tolist() == pytest.approx([0.75], abs=0.01)


def test_a_small_cluster_is_in_the_sample_of_a_large_table(blobs):
    X, groups = blobs((50_000, 50_000, 10), [(0, 0), (10, 0), (0, 500)])
    result = stability(X, KMeans(3), labels=groups, n_resamples=5)
    assert result.jaccard.tolist() == pytest.approx([1, 1, 1], abs=0.01)
    assert "2,000 rows" in result.notes[0]


@pytest.mark.parametrize("init", ["k-means++", [[0], [5], [9]]])
def test_a_resample_may_hold_fewer_rows_than_clusters(init):
    assert stability([[0], [5], [9]], KMeans(3, init=init)).jaccard.tolist() == [1, 1, 1]


def test_a_far_row_of_no_weight_takes_no_cluster(blobs):
    X = np.vstack([blobs()[0], [1e6, 0]])
    result = stability(X, KMeans(3), sample_weight=X[:, 0] < 1e6, n_resamples=5)
    assert result.jaccard.tolist() == [1, 1, 1]


def test_the_result_repeats_unless_the_seed_changes(rng):
    X = rng.random((80, 2))
    first, again, other = (
        stability(X, KMeans(3), n_resamples=4, **seed) for seed in ({}, {}, {"random_state": 1})
    )
    assert first.overlaps.equals(again.overlaps)
    assert not first.overlaps.equals(other.overlaps)


@pytest.mark.parametrize(
    ("labels", "message"), [([0, 1], "has 3 rows"), (list("aab"), "cluster number")]
)
def test_labels_must_number_every_row(labels, message):
    with pytest.raises(CoveyError, match=message):
        stability([[0], [5], [9]], KMeans(2), labels=labels)


def test_starting_centers_do_not_hand_a_resample_the_answer(rng):
    X = rng.standard_normal((300, 6))
    plain = KMeans(4, random_state=0).fit(X)
    started = KMeans(4, init=plain.cluster_centers_, random_state=0).fit(X)
    assert stability(X, started).jaccard.mean() == pytest.approx(
        stability(X, plain).jaccard.mean(), abs=0.05
    )


def test_groups_that_needed_a_restart_are_sought_afresh_and_come_back(blobs):
    X, _ = blobs((900, 30, 30), [(0, 0), (14, 0), (14, 6.5)])
    selection = choose_k(X, ks=3, n_references=0)
    assert "started again" in selection.notes[0]
    result = stability(X, selection.estimator, n_resamples=5)
    assert result.words.tolist() == ["highly stable"] * 3


def test_starting_rows_of_the_whole_table_are_not_looked_up_in_a_resample(blobs):
    result = stability(blobs()[0], KMedoids(3, init=[157, 158, 159]), n_resamples=3)
    assert result.jaccard.tolist() == [1, 1, 1]


def test_a_method_that_goes_by_density_is_not_given_a_thin_sample(rng):
    X = rng.random((10_000, 2)) + np.repeat([[0, 0], [3, 0]], 5_000, axis=0)
    result = stability(X, DBSCAN(eps=0.04), n_resamples=2)
    assert result.words.tolist() == ["highly stable"] * 2


def test_labels_alone_set_the_default_methods_k(blobs):
    X, groups = blobs()
    assert stability(X, labels=groups, n_resamples=3).jaccard.tolist() == [1, 1, 1]


def test_labels_with_no_cluster_are_refused():
    with pytest.raises(CoveyError, match="No row is in a cluster"):
        stability([[0], [5], [9]], labels=[-1, -1, -1])


def test_threads_do_not_change_the_overlaps(rng):
    X = rng.random((500, 24))
    one, many = (stability(X, KMeans(3), n_resamples=4, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.overlaps.equals(many.overlaps)

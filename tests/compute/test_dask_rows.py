import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

import covey
from benchmarks.tables import mixed, overlapping
from covey.compute import dask_rows

X = overlapping(3000, 4, 4)
X[100::50, 2] = np.nan
UNEVEN = ((0, 1700, 0, 37, 1263), (4,))
ESTIMATORS = [
    covey.KMeans(4, init=X[:4]),
    covey.FuzzyCMeans(4, init=X[:4] + 0.1, tol=1e-12),
    covey.SelfOrganizingMap(2, shape=(2, 2), init=X[:4], n_epochs=8, random_state=0),
]


@pytest.fixture
def client(cluster):
    with Client(cluster.address) as connected:
        yield connected


def partitioned(table, *edges):
    parts = [table[start:stop] for start, stop in zip((0, *edges), (*edges, None), strict=True)]
    return dd.from_delayed([dask.delayed(part) for part in parts], meta=table[:0])


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)
@pytest.mark.usefixtures("client")
def test_uneven_and_empty_partitions_give_the_result_in_memory(estimator):
    weights, lazy = np.arange(len(X)) % 3, da.from_array(X, UNEVEN)
    here = clone(estimator).fit(X, sample_weight=weights)
    there = clone(estimator).fit(lazy, sample_weight=weights)
    assert_allclose(there.transform(X), here.transform(X), rtol=1e-9)
    for labels in there.labels_, there.predict(lazy):
        assert isinstance(labels, da.Array)
        assert_array_equal(labels.compute(), here.labels_)


@pytest.mark.usefixtures("client")
def test_memberships_come_back_lazy():
    frame = partitioned(pd.DataFrame(X, columns=list("abcd")), 0, 900)
    model, expected = clone(ESTIMATORS[1]).fit(frame), clone(ESTIMATORS[1]).fit(X).memberships_
    assert_allclose(model.memberships_.compute(), expected, atol=1e-9)
    assert_allclose(model.predict_proba(frame[list("dcba")]).compute(), expected, atol=1e-9)
    assert model.summary()["Dunn's coefficient"] == pytest.approx((expected**2).sum() / len(X))


@pytest.mark.usefixtures("client")
def test_levels_are_consistent_across_partitions_that_each_lack_some():
    table = mixed(2000, 2, 2, 3).sort_values("category 0", ignore_index=True)
    frame = partitioned(table, 300, 300, 1500)
    frame["category 1"] = frame["category 1"].astype("category")
    estimator = covey.KPrototypes(3, init=table[::700])
    here, there = clone(estimator).fit(table), clone(estimator).fit(frame)
    pd.testing.assert_frame_equal(there.prototypes_, here.prototypes_, rtol=1e-9)
    assert there.gamma_ == pytest.approx(here.gamma_, rel=1e-9)
    assert_array_equal(there.predict(frame).compute(), here.labels_)
    assert "Column category 0" in there.summary().tables


@pytest.mark.parametrize("held_share", [0.4, 0], ids=["held", "read at each pass"])
@pytest.mark.usefixtures("client")
def test_starts_represent_every_partition_of_a_sorted_table(monkeypatch, held_share):
    monkeypatch.setattr(dask_rows, "_HELD_SHARE", held_share)
    groups = np.repeat(np.arange(4), [30_000, 20_000, 10_000, 10])
    sorted_rows = np.random.default_rng(0).normal(size=(len(groups), 2)) + 20 * groups[:, None] ** 2
    model = covey.KMeans(4, random_state=0).fit(da.from_array(sorted_rows, (10_000, 2)))
    assert adjusted_rand_score(groups, model.labels_.compute()) == 1


def test_without_a_cluster_dasks_threads_give_the_result_in_memory():
    here, there = (clone(ESTIMATORS[0]).fit(rows) for rows in (X, da.from_array(X, (1000, 2))))
    assert there.inertia_ == pytest.approx(here.inertia_)


def test_a_worker_killed_during_a_fit_changes_nothing(cluster, client, monkeypatch):
    lazy = da.from_array(X, (500, 4))
    undisturbed = clone(ESTIMATORS[1]).fit(lazy)
    add_up, passes = dask_rows.DaskRows.add_up, []

    def kill_in_the_third_pass(*arguments):
        passes.append(None)
        if len(passes) == 3:
            cluster.workers.pop().kill()
        return add_up(*arguments)

    monkeypatch.setattr(dask_rows.DaskRows, "add_up", kill_in_the_third_pass)
    disturbed = clone(ESTIMATORS[1]).set_params(m=undisturbed.m_).fit(lazy)
    assert len(client.nthreads()) == 1
    assert_array_equal(disturbed.cluster_centers_, undisturbed.cluster_centers_)
    assert_array_equal(disturbed.labels_.compute(), undisturbed.labels_.compute())
    cluster.add_worker()


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (covey.Hierarchical(), "These methods can: kmeans, fuzzy, kprototypes, som"),
        (covey.KMedoids(), "KMedoids needs the table in memory"),
        (covey.KMeans(algorithm="hartigan"), "algorithm='hartigan' needs the table in memory"),
        (covey.KMeans(trace=True), "trace=True needs the table in memory"),
        (covey.SelfOrganizingMap(mode="online"), "mode='online' needs the table in memory"),
        (covey.KPrototypes(metric="gower"), "metric='gower' needs the table in memory"),
    ],
)
def test_what_cannot_be_distributed_says_so_before_reading_a_row(estimator, message):
    unreadable = da.from_delayed(dask.delayed(divmod)(1, 0), (10, 2), float)
    with pytest.raises(covey.CoveyError, match=message):
        estimator.fit(unreadable)


@pytest.mark.parametrize(
    ("values", "message"),
    [(np.empty((0, 2)), "only 0 distinct rows"), (np.array([[1, np.inf], [0, 0]]), "infinity")],
)
def test_bad_rows_are_a_plain_error(values, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.KMeans().fit(da.from_array(values))


@pytest.mark.parametrize(
    "lazily",
    [lambda w: da.from_array(w, 700), lambda w: dd.from_pandas(pd.Series(w), npartitions=2)],
    ids=["array", "series"],
)
def test_lazy_weights_may_have_other_partitions_than_the_rows(lazily):
    weights, lazy = np.arange(len(X)) % 3, da.from_array(X, UNEVEN)
    here = clone(ESTIMATORS[0]).fit(X, sample_weight=weights)
    there = clone(ESTIMATORS[0]).fit(lazy, sample_weight=lazily(weights))
    assert_allclose(there.cluster_centers_, here.cluster_centers_, rtol=1e-9)
    with pytest.raises(covey.CoveyError, match="there are 3000 rows"):
        there.fit(lazy, sample_weight=lazily(weights[1:]))


def test_lazy_rows_of_the_wrong_shape_or_kind_are_refused():
    with pytest.raises(covey.CoveyError, match="got 1 dimensions"):
        covey.KMeans().fit(da.from_array(X[:, 0]))
    with pytest.raises(covey.CoveyError, match="rows of 4 columns"):
        clone(ESTIMATORS[0]).fit(X).predict(da.from_array(X[:, :3]))
    with pytest.raises(covey.CoveyError, match="'category 0' holds categories"):
        covey.KMeans().fit(partitioned(mixed(20, 1, 1, 2), 10))

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cluster import DBSCAN, AgglomerativeClustering, Birch, KMeans, MeanShift
from sklearn.datasets import make_circles
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline

import covey
from tests.workflow.tables import agreement, mixed, numbers

pytestmark = pytest.mark.filterwarnings("ignore:Found .* blank cell")
OUTSIDERS = [
    KMeans(),
    GaussianMixture(),
    AgglomerativeClustering(),
    Birch(),
    MeanShift(bandwidth=2),
]


@pytest.mark.parametrize("estimator", OUTSIDERS, ids=repr)
def test_an_outside_estimator_takes_a_mixed_table_and_is_numbered_from_the_largest(estimator):
    table, groups = mixed()
    table.loc[3, "x"] = table.loc[4, "city"] = None
    ks = {"k": range(2, 5)} if not isinstance(estimator, MeanShift) else {}
    found = covey.analyze(table, method=estimator, **ks)
    assert found.labels.tolist() == groups.tolist()
    assert found.model.predict(table).equals(found.labels)
    assert found.centers["city"].tolist() == ["Zürich", "서울", "Huế"]
    assert type(found.estimator) is type(estimator)
    assert "blank as its column's mean" in " ".join(found.notes)


def test_a_mixtures_memberships_follow_the_new_numbers():
    found = covey.analyze(numbers()[0], k=3, method=GaussianMixture(random_state=1))
    assert found.memberships.idxmax(axis=1).tolist() == found.labels.tolist()
    assert_allclose(found.confidence, found.memberships.max(axis=1))


def test_noise_gets_an_empty_label():
    table, groups = numbers()
    table.loc[120] = 5.0
    found = covey.analyze(table, method=DBSCAN(eps=0.6))
    assert found.k == 3
    assert np.flatnonzero(found.labels.isna()).tolist() == [120]
    assert agreement(found.labels[:120], groups) == 1
    assert "1 row in no cluster" in " ".join(found.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"method": DBSCAN(eps=1e-9)}, "every row"), ({"method": DBSCAN(), "k": 3}, "finds k itself")],
)
def test_what_such_a_method_cannot_do_is_refused(options, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.analyze(numbers()[0], **options)


def test_saving_says_what_it_keeps_and_the_loaded_model_says_it_again(tmp_path):
    table, _ = mixed()
    found = covey.analyze(table, k=3, method=GaussianMixture())
    with pytest.warns(UserWarning, match=r"cannot keep the GaussianMixture.*100\.0%"):
        found.model.save(tmp_path / "model.json")
    with pytest.warns(UserWarning, match="nearest mean"):
        assert covey.load(tmp_path / "model.json").predict(table).equals(found.labels)


def test_clusters_that_their_means_would_misplace_are_not_saved(tmp_path):
    rings, _ = make_circles(200, noise=0.02, factor=0.3, random_state=0)
    found = covey.analyze(rings, method=DBSCAN(eps=0.4))
    with pytest.raises(covey.CoveyError, match="Pickle the model"):
        found.model.save(tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_a_pipeline_is_scanned_over_k():
    table, groups = numbers()
    analysis = covey.analyze(table, method=make_pipeline(PCA(2), KMeans(n_init=3)))
    assert (analysis.k, agreement(analysis.labels, groups)) == (3, 1)
    assert agreement(analysis.model.predict(table), groups) == 1

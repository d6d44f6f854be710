import pytest
from sklearn.cluster import DBSCAN, AgglomerativeClustering, SpectralClustering
from sklearn.mixture import GaussianMixture

from covey import KMeans
from covey.selection.estimators import configure, k_parameter


@pytest.mark.parametrize(
    ("estimator", "name"),
    [
        (SpectralClustering(), "n_clusters"),
        (GaussianMixture(), "n_components"),
        (DBSCAN(), None),
        (AgglomerativeClustering(None, distance_threshold=1), None),
    ],
)
def test_the_parameter_for_k_is_found(estimator, name):
    assert k_parameter(estimator) == name


def test_an_estimators_own_seed_and_starts_are_kept_where_they_can_be():
    own = KMeans(2, init=[[0], [1]], random_state=5)
    assert configure(own, 2, random_state=9).get_params() == own.get_params()
    assert configure(own, 3).init == "k-means++"
    assert configure(KMeans(), random_state=9).random_state == 9

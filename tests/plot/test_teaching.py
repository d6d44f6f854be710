from numpy.testing import assert_allclose

import covey
from covey import plot
from covey.plot.theme import cluster_color


def test_the_last_step_of_kmeans_is_the_fit():
    rows = [[1, 1], [2, 1], [4, 3], [5, 4]]
    fitted = covey.KMeans(2, init=[[1, 1], [2, 1]], trace=True).fit(rows)
    points, _, *centers = plot.kmeans_steps(rows, fitted).frames[-1].data
    assert list(points.marker.color) == [cluster_color(j) for j in fitted.labels_]
    assert_allclose([(c.x[0], c.y[0]) for c in centers], fitted.cluster_centers_)

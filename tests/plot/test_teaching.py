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


def test_the_slider_steps_through_kmeans(visit, tmp_path):
    figure = plot.kmeans_steps([[1, 1], [2, 1], [4, 3], [5, 4]])
    figure.write_html(tmp_path / "steps.html", auto_play=False)
    page = visit(tmp_path / "steps.html")
    rail = page.locator(".slider-rail-touch-rect")
    rail.click(position={"x": rail.bounding_box()["width"] - 5, "y": 10})
    page.locator(".annotation", has_text="Squared error: 1.5").wait_for()
    assert page.locator("[data-title^=Share]").count() == 0

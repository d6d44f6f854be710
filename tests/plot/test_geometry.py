import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import Delaunay
from scipy.stats import norm

from covey.plot.geometry import density, hull, normal_ellipse, smooth, spanning_ellipse


def test_an_ellipse_holds_its_share_of_a_normal_cloud_in_any_units():
    cloud = np.random.default_rng(0).normal(size=(20_000, 2)) @ [[1, 0.8], [0, 0.6]]
    units = np.array([1e-9, 1e9])
    outline = normal_ellipse(cloud * units) / units
    assert (Delaunay(outline).find_simplex(cloud) >= 0).mean() == pytest.approx(0.95, abs=0.01)


def test_a_square_is_spanned_by_its_circumcircle():
    points = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1], [0.5, 0], [0, 1.2]])
    assert_allclose(np.hypot(*spanning_ellipse(points).T), np.sqrt(2), rtol=0.01)


@pytest.mark.parametrize("curve", [hull, normal_ellipse, spanning_ellipse, smooth])
@pytest.mark.parametrize(
    "points", [[[1, 2]], [[1, 2]] * 5, [[0, 0], [1, 1], [2, 2], [3, 3]], [[0, np.nan]] * 3]
)
def test_flat_clusters_give_finite_curves(curve, points):
    assert np.isfinite(curve(np.array(points, dtype=float))).all()


def test_the_smoother_recovers_a_line():
    x = np.random.default_rng(0).random(50)
    grid, trend = smooth(np.column_stack([x, 3 * x + 1])).T
    assert_allclose(trend, 3 * grid + 1, atol=1e-6)


def test_the_density_of_a_normal_sample_is_normal():
    grid = np.linspace(-4, 4, 100)
    values = np.random.default_rng(0).normal(size=20_000)
    assert_allclose(density(values, grid), norm.pdf(grid), atol=0.02)

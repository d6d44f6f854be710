import numpy as np
import pytest
from scipy.spatial.distance import pdist

from covey.plot.theme import PALETTE, channels, cluster_color, cluster_symbol

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


@pytest.mark.parametrize("vision", VISIONS)
def test_colours_stay_apart_in_cielab(vision):
    rgb = np.array([channels(color) for color in PALETTE]) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    seen = np.clip(linear @ np.transpose(VISIONS[vision]), 0, 1)
    x, y, z = np.cbrt(seen @ TO_XYZ.T / TO_XYZ.sum(axis=1)).T
    assert pdist(np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])).min() > 12


def test_sixty_clusters_look_different():
    assert len({(cluster_color(j), cluster_symbol(j)) for j in range(60)}) == 60

import numpy as np
import pytest

from covey.methods.som.grid import Grid
from covey.plot.cells import Cells


@pytest.mark.parametrize(("topology", "shared"), [("rectangular", 22), ("hexagonal", 30)])
def test_cells_share_an_edge_with_each_neighbour(topology, shared):
    borders = Cells.of(Grid((5, 3), topology, False)).borders(np.arange(15))
    assert np.isfinite(borders["x"]).sum() == 2 * shared

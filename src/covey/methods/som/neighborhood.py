"""How strongly a unit pulls the units around it."""

import math

import numpy as np

from covey.arrays import Floats
from covey.compute.jit import helper
from covey.compute.lanes import WIDTH, Lanes, full, where
from covey.compute.power import exp2
from covey.methods.som.grid import Grid

_LEAST_EXPONENT = -900  # Smaller pulls would soon be denormal numbers, which are slow.


def padded_distances(grid: Grid) -> Floats:
    """Return the distances between units, each row filled out to whole lanes with infinity."""
    return np.pad(grid.distances, ((0, 0), (0, -grid.n_units % WIDTH)), constant_values=np.inf)


@helper
def nearness(apart: Lanes, radius: float, gaussian: bool) -> Lanes:
    if gaussian and radius > 0:
        return exp2(apart * apart * (-0.5 / math.log(2) / (radius * radius)), _LEAST_EXPONENT)
    return where(apart <= radius, full(1, apart), 0)

"""Passes that measure rows against a trained map."""

from typing import Any, NamedTuple

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.compute.jit import kernel, unsigned
from covey.compute.rows import Arrays, Block, Rows
from covey.methods.centers.place import nearest_step
from covey.methods.centers.space import Space
from covey.methods.som.grid import Grid


class Quality(NamedTuple):
    """Each unit's weight and summed distance, and the weight whose two best units are apart."""

    counts: Floats
    distances: Floats
    torn: float

    @property
    def topographic_error(self) -> float:
        return float(self.torn / self.counts.sum())


def measure_map(rows: Rows, codes: Floats, space: Space, grid: Grid) -> tuple[Arrays, Quality]:
    """Return each row's unit and its distance to it, and how well the map holds the rows."""
    by_row, sums = rows.per_row_and_sums(_units_step, codes, space, grid.neighbors)
    return by_row, Quality(*sums)


def weight_step(block: Block) -> tuple[float, int]:
    """Return the rows' weight, and how many have any."""
    return block.weights.sum(), int(np.count_nonzero(block.weights))


def _units_step(
    block: Block, codes: Floats, space: Space, neighbors: Bools
) -> tuple[Arrays, Arrays]:
    """Return each row's unit and distance to it, and then the sums of `Quality`."""
    found = nearest_step(block, codes, space)
    distances, by_unit = np.sqrt(found.costs), np.zeros((2, len(codes)))
    torn = _tally(found.labels, found.next_labels, distances, block.weights, neighbors, by_unit)
    return (found.labels, distances), (*by_unit, torn)


def placement_step(block: Block, codes: Floats, space: Space, unit_labels: Ints) -> tuple[Any, ...]:
    """Return each row's cluster, and its distances to its unit and to another cluster's nearest."""
    found = nearest_step(block, codes, space)
    labels, next_costs = np.append(unit_labels, np.int32(-1))[found.labels], found.next_costs
    if unit_labels.max() + 1 < len(codes):
        next_costs = np.where(labels < 0, found.costs, np.inf)
        for cluster in np.unique(unit_labels):
            costs = nearest_step(block, codes[unit_labels == cluster], space).costs
            np.minimum(next_costs, costs, out=next_costs, where=labels != cluster)
    return labels, np.sqrt(found.costs), np.sqrt(next_costs)


@kernel
def _tally(
    units: Ints,
    next_units: Ints,
    distances: Floats,
    weights: Floats,
    neighbors: Bools,
    by_unit: Floats,
) -> float:
    torn = 0.0
    for row in range(len(units)):
        if units[row] >= 0 and weights[row] > 0:
            unit, other = unsigned(units[row]), unsigned(next_units[row])
            by_unit[0, unit] += weights[row]
            by_unit[1, unit] += weights[row] * distances[row]
            torn += weights[row] * ((unit != other) & ~neighbors[unit, other])
    return torn

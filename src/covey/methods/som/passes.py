"""Passes that measure rows against a trained map."""

from typing import Any

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.compute.rows import Block
from covey.methods.centers.place import nearest_step
from covey.methods.centers.space import Space


def weight_step(block: Block) -> tuple[float, int]:
    """Return the rows' weight, and how many have any."""
    return block.weights.sum(), int(np.count_nonzero(block.weights))


def quality_step(block: Block, codes: Floats, space: Space, neighbors: Bools) -> tuple[Any, ...]:
    """Return each unit's weight and summed distance, and the weight whose two best units part."""
    found = nearest_step(block, codes, space)
    placed = found.labels >= 0
    units, next_units, weights = (
        found.labels[placed],
        found.next_labels[placed],
        block.weights[placed],
    )
    distances = np.sqrt(found.costs[placed])
    torn = weights[(units != next_units) & ~neighbors[units, next_units]].sum()
    by_unit = (np.bincount(units, part, len(codes)) for part in (weights, weights * distances))
    return *by_unit, torn


def units_step(block: Block, codes: Floats, space: Space) -> tuple[Ints, Floats]:
    found = nearest_step(block, codes, space)
    return found.labels, np.sqrt(found.costs)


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

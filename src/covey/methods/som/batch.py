"""Batch training: each code becomes the mean of all rows, weighted by nearness on the grid."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.jit import kernel
from covey.compute.lanes import WIDTH, bits, fma, load, store
from covey.compute.progress import stage
from covey.compute.rows import Rows
from covey.methods.centers.assign import assign
from covey.methods.centers.place import errors
from covey.methods.centers.space import Space
from covey.methods.som.grid import Grid
from covey.methods.som.neighborhood import nearness, padded_distances
from covey.methods.som.passes import quality_step

_LAST_RADIUS = 0.1
_TEARING_RADIUS = 0.6  # Above it, neighbours pull each other too hard to part.
_MOST_TORN = 0.24


class Training(NamedTuple):
    """The trained codes, each epoch's squared error, and the radius of the last epoch."""

    codes: Floats
    squared_errors: Floats
    last_radius: float


def train_batch(
    rows: Rows,
    codes: Floats,
    space: Space,
    grid: Grid,
    radii: Floats,
    gaussian: bool,
    guarded: bool,
) -> Training:
    """Run an epoch at each radius.

    A small radius lets the codes fit the rows closely, but tears the map. If `guarded`, the radius
    stops shrinking once the topographic error reaches about a quarter.
    """
    first_error = errors(rows, codes, space).within.sum()
    distances, changing_parts, least_radius = padded_distances(grid), [], 0.0
    with stage("Training the map", len(radii)) as progress:
        for radius in radii:
            if guarded and not least_radius and radius < _TEARING_RADIUS:
                counts, _, torn = rows.add_up(quality_step, codes, space, grid.neighbors)
                least_radius = radius if torn > _MOST_TORN * counts.sum() else 0.0
            totals = assign(rows, codes, space)
            present, offsets = totals.present, codes - space.origin
            sums = np.where(present > 0, totals.sums, 0)  # An emptied unit may hold rounding.
            # The error is this plus the rows' own squares, which never change.
            changing_parts.append((offsets * (present * offsets - 2 * sums)).sum())
            held = np.hstack([sums, present])
            felt = np.zeros((held.shape[1], distances.shape[1]))
            _spread(held, distances, max(radius, least_radius), gaussian, felt)
            sums, weights = np.hsplit(felt.T[: grid.n_units], 2)
            means = np.divide(sums, weights, out=offsets, where=weights > 0)
            codes = (space.origin + means).astype(codes.dtype)
            progress.advance()
    squared_errors = np.maximum(np.array(changing_parts) - changing_parts[0] + first_error, 0)
    return Training(codes, squared_errors, max(radii[-1], least_radius))


def default_radii(grid: Grid, n_epochs: int) -> Floats:
    """Shrink a Gaussian by the same share at each epoch, which leaves most for the fine work."""
    return np.geomspace(_LAST_RADIUS, max(grid.default_radius / 2, 1), n_epochs)[::-1]


@kernel
def _spread(held: Floats, distances: Floats, radius: float, gaussian: bool, felt: Floats) -> None:
    """Add what each unit holds, weighted by nearness, to felt[:, other] for every other unit."""
    for first in range(0, felt.shape[1], WIDTH):
        for unit in range(len(held)):
            pull = nearness(load(distances, (unit, first)), radius, gaussian)
            for j in range(len(felt) if bits(pull > 0) else 0):
                store(felt, (j, first), fma(pull, held[unit, j], load(felt, (j, first))))

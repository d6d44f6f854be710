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

_SAMPLED_SHARE = 0.9
_LAST_RADIUS = 0.1
_TEARING_RADIUS = 0.6  # Above it, neighbours pull each other too hard to part.
_MOST_TORN = 0.24


class Training(NamedTuple):
    """The trained codes, each epoch's squared error, and the radius of the last epoch."""

    codes: Floats
    squared_errors: Floats
    last_radius: float


class Schedule(NamedTuple):
    """Each epoch's radius, and the shape of the neighbourhood.

    A small radius lets the codes fit the rows closely, but tears the map. If `guarded`, the radius
    stops shrinking once the topographic error reaches about a quarter.
    """

    radii: Floats
    gaussian: bool
    guarded: bool


def train_batch(
    rows: Rows, sample: Rows, codes: Floats, space: Space, grid: Grid, schedule: Schedule
) -> Training:
    """Put the map in order on `sample`, which may be `rows` itself, and finish on every row."""
    n_epochs = len(schedule.radii)
    n_on_sample = int(_SAMPLED_SHARE * n_epochs)
    distances, squared_errors, least_radius = padded_distances(grid), np.empty(n_epochs), 0.0
    with stage("Training the map", n_epochs) as progress:
        for epoch, radius in enumerate(schedule.radii):
            current = sample if epoch < n_on_sample else rows
            if schedule.guarded and not least_radius and radius < _TEARING_RADIUS:
                counts, _, torn = current.add_up(quality_step, codes, space, grid.neighbors)
                least_radius = radius if torn > _MOST_TORN * counts.sum() else 0.0
            totals = assign(current, codes, space)
            present, offsets = totals.present, codes - space.origin
            sums = np.where(present > 0, totals.sums, 0)  # An emptied unit may hold rounding.
            # The error is this plus the rows' own squares, so those are measured only once.
            changing = (offsets * (present * offsets - 2 * sums)).sum()
            if epoch in (0, n_on_sample):
                own_squares = errors(current, codes, space).within.sum() - changing
            squared_errors[epoch] = max(own_squares + changing, 0)
            felt = np.zeros((2 * codes.shape[1], distances.shape[1]))
            radius = max(radius, least_radius)
            _spread(np.hstack([sums, present]), distances, radius, schedule.gaussian, felt)
            sums, weights = np.hsplit(felt.T[: grid.n_units], 2)
            means = np.divide(sums, weights, out=offsets, where=weights > 0)
            codes = (space.origin + means).astype(codes.dtype)
            progress.advance()
    return Training(codes, squared_errors, radius)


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

"""Batch training: each code becomes the mean of all rows, weighted by nearness on the grid."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.blas import one_blas_thread
from covey.compute.jit import kernel
from covey.compute.lanes import WIDTH, load, store
from covey.compute.progress import stage
from covey.compute.rows import Rows
from covey.methods.centers.assign import assign
from covey.methods.centers.place import errors
from covey.methods.centers.space import Space
from covey.methods.som.grid import Grid
from covey.methods.som.neighborhood import nearness, padded_distances
from covey.methods.som.passes import measure_map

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
    pulls = np.empty_like(distances)
    with one_blas_thread(), stage("Training the map", n_epochs) as progress:
        for epoch, radius in enumerate(schedule.radii):
            current = sample if epoch < n_on_sample else rows
            if schedule.guarded and not least_radius and radius < _TEARING_RADIUS:
                torn = measure_map(current, codes, space, grid)[1].topographic_error
                least_radius = radius if torn > _MOST_TORN else 0.0
            totals = assign(current, codes, space)
            present = totals.present
            sums = np.where(present > 0, totals.sums, 0)  # An emptied unit may hold rounding.
            if epoch in (0, n_on_sample):  # The rest of the error is the same at every epoch.
                middle = codes.mean(axis=0, keepdims=True)
                own_squares = errors(current, middle, space).within.sum()
                own_squares -= _error_of_codes(middle - space.origin, sums, present)
            offsets = codes - space.origin
            squared_errors[epoch] = max(own_squares + _error_of_codes(offsets, sums, present), 0)
            radius = max(radius, least_radius)
            _fill_pulls(distances, radius, schedule.gaussian, pulls)
            felt_sums, felt_weights = (pulls[:, : len(codes)] @ held for held in (sums, present))
            means = np.divide(felt_sums, felt_weights, out=offsets, where=felt_weights > 0)
            codes = (space.origin + means).astype(codes.dtype)
            progress.advance()
    return Training(codes, squared_errors, radius)


def _error_of_codes(offsets: Floats, sums: Floats, present: Floats) -> float:
    """Return the squared error, less the rows' own squares about the origin."""
    return float((offsets * (present * offsets - 2 * sums)).sum())


def default_radii(grid: Grid, n_epochs: int) -> Floats:
    """Shrink a Gaussian by the same share at each epoch, which leaves most for the fine work."""
    return np.geomspace(_LAST_RADIUS, max(grid.default_radius / 2, 1), n_epochs)[::-1]


@kernel
def _fill_pulls(distances: Floats, radius: float, gaussian: bool, pulls: Floats) -> None:
    for unit in range(len(pulls)):
        for first in range(0, pulls.shape[1], WIDTH):
            store(pulls, (unit, first), nearness(load(distances, (unit, first)), radius, gaussian))

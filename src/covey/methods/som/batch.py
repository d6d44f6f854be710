"""Batch training: each code becomes the mean of all rows, weighted by nearness on the grid."""

from collections.abc import Callable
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
from covey.methods.centers.sketch import Sketch
from covey.methods.centers.space import Space, make_space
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
    rows: Rows,
    sample: Rows,
    codes: Floats,
    space: Space,
    grid: Grid,
    schedule: Schedule,
    sketch: Sketch | None = None,
) -> Training:
    """Put the map in order on `sample`, or on a sketch of it, and finish on every row."""
    early, late = np.split(schedule.radii, [int(_SAMPLED_SHARE * len(schedule.radii))])
    with one_blas_thread(), stage("Training the map", len(schedule.radii)) as progress:
        trainer = _Trainer(grid, schedule, progress.advance)
        if sketch is None:
            codes, early_errors = trainer.run(sample, codes, space, early)
        else:
            plain = make_space(sketch.rows.head())
            codes, early_errors = trainer.run(sketch.rows, sketch.project(codes), plain, early)
            lost_squares = max(sketch.lost_squares, 0)  # Only rounding, if the sketch lost nothing.
            codes, early_errors = sketch.lift(codes), early_errors + lost_squares
        codes, late_errors = trainer.run(rows, codes, space, late)
    last_radius = max(late[-1], trainer.least_radius)
    return Training(codes, np.concatenate([early_errors, late_errors]), last_radius)


class _Trainer:
    """Runs epochs, and remembers the radius at which the map began to tear."""

    def __init__(self, grid: Grid, schedule: Schedule, after_epoch: Callable[[], None]) -> None:
        self.grid, self.schedule, self.after_epoch = grid, schedule, after_epoch
        self.distances = padded_distances(grid)
        self.pulls = np.empty_like(self.distances)
        self.least_radius = 0.0

    def run(self, rows: Rows, codes: Floats, space: Space, radii: Floats) -> tuple[Floats, Floats]:
        """Return the codes after an epoch at each radius, and the squared error before each."""
        squared_errors = np.empty(len(radii))
        for epoch, radius in enumerate(radii):
            if self.schedule.guarded and not self.least_radius and radius < _TEARING_RADIUS:
                torn = measure_map(rows, codes, space, self.grid)[1].topographic_error
                self.least_radius = radius if torn > _MOST_TORN else 0.0
            totals = assign(rows, codes, space)
            present, offsets = totals.present, codes - space.origin
            sums = np.where(present > 0, totals.sums, 0)  # An emptied unit may hold rounding.
            if epoch == 0:  # This part of the error is the same at every epoch.
                middle = codes.mean(axis=0, keepdims=True)
                own_squares = errors(rows, middle, space).within.sum()
                own_squares -= _error_of_codes(middle - space.origin, sums, present)
            squared_errors[epoch] = max(own_squares + _error_of_codes(offsets, sums, present), 0)
            felt_sums, felt_weights = self._spread(max(radius, self.least_radius), sums, present)
            np.divide(felt_sums, felt_weights, out=offsets, where=felt_weights > 0)
            codes = (space.origin + offsets).astype(codes.dtype)
            self.after_epoch()
        return codes, squared_errors

    def _spread(self, radius: float, *held: Floats) -> list[Floats]:
        """Return what each unit feels of what all hold, weighted by nearness."""
        _fill_pulls(self.distances, radius, self.schedule.gaussian, self.pulls)
        return [self.pulls[:, : self.grid.n_units] @ each for each in held]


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

"""Online training: draw a row, and move its best unit and that unit's neighbours towards it."""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import helper, kernel
from covey.compute.lanes import WIDTH, fma, full, load, minimum, positions, smallest, store, where
from covey.compute.progress import stage
from covey.compute.rows import LocalRows
from covey.compute.tiles import aligned_empty
from covey.methods.som.grid import Grid
from covey.methods.som.neighborhood import nearness, padded_distances

_WORK_PER_CALL = 100_000_000


def row_drawer(rows: LocalRows, rng: np.random.Generator) -> Callable[[], Ints]:
    """Return a function that draws one epoch's rows, in proportion to their weights."""
    if (rows.weights == rows.weights[0]).all():
        return lambda: rng.integers(rows.n_rows, size=rows.n_rows)
    running = rows.weights.cumsum()
    return lambda: running.searchsorted(rng.random(rows.n_rows) * running[-1], side="right")


def train_online(
    rows: LocalRows,
    codes: Floats,
    grid: Grid,
    draw: Callable[[], Ints],
    n_epochs: int,
    radius: tuple[float, float],
    learning_rate: tuple[float, float],
    gaussian: bool,
) -> tuple[Floats, Floats]:
    """Return the codes and each epoch's squared error. `draw()` gives one epoch's rows.

    The radius and the rate go from their first value to their second, a little at every step.
    """
    distances = padded_distances(grid)
    across = aligned_empty((codes.shape[1], distances.shape[1]), np.float64)  # Units in lanes.
    across[:], across[:, : grid.n_units] = 0, codes.T
    per_call = _WORK_PER_CALL // across.size + 1
    squared_errors = np.zeros(n_epochs)
    with stage("Training the map", n_epochs) as progress:
        for epoch in range(n_epochs):
            drawn = draw()
            done = (epoch + np.arange(len(drawn)) / len(drawn)) / n_epochs
            radii, rates = (np.interp(done, (0, 1), ends) for ends in (radius, learning_rate))
            radii[radii < 1] = 0.5  # As in kohonen.
            for start in range(0, len(drawn), per_call):
                span = slice(start, start + per_call)
                steps = drawn[span], radii[span], rates[span]
                squared_errors[epoch] += _steps(rows.values, *steps, distances, gaussian, across)
            progress.advance()
    return np.array(across[:, : grid.n_units].T, rows.dtype, order="C"), squared_errors


@kernel
def _steps(
    values: Floats,
    drawn: Ints,
    radii: Floats,
    rates: Floats,
    distances: Floats,
    gaussian: bool,
    codes: Floats,
) -> float:
    squared_error = 0.0
    for step in range(len(drawn)):
        row, radius = drawn[step], radii[step]
        unit, error = _best_unit(values, row, codes, len(distances))
        squared_error += error
        for first in range(0, codes.shape[1], WIDTH):
            pull = nearness(load(distances, (unit, first)), radius, gaussian) * rates[step]
            for j in range(len(codes)):
                if values[row, j] == values[row, j]:
                    code = load(codes, (j, first))
                    store(codes, (j, first), fma(pull, values[row, j] - code, code))
    return squared_error


@helper
def _best_unit(values: Floats, row: int, codes: Floats, n_units: int) -> tuple[int, float]:
    least, best = full(np.inf, codes), full(0, codes)
    for first in range(0, codes.shape[1], WIDTH):
        units = positions(codes) + first
        error = where(units < n_units, full(0, codes), np.inf)
        for j in range(len(codes)):
            if values[row, j] == values[row, j]:
                gap = load(codes, (j, first)) - values[row, j]
                error = fma(gap, gap, error)
        best, least = where(error < least, units, best), minimum(least, error)
    lowest = smallest(least)
    return int(smallest(where(least == lowest, best, np.inf))), lowest

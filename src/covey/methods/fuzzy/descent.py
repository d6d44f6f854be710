"""Iterates fuzzy c-means to its fixed point, leaping ahead along the plain iteration's path."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.progress import stage
from covey.compute.rows import Rows
from covey.methods.fuzzy.passes import fuzzy_step

_MEMORY = 8
_LEAP_IN_RADII = 0.1
_MOST_DOUBLINGS = 10
_RIDGE = 1e-10


class Stop(NamedTuple):
    """Stop after `max_iter` passes, or once what we `watch` changes by `tol` or less."""

    max_iter: int
    tol: float
    watch: str = "centers"


class FuzzyDescent(NamedTuple):
    """Where a run from one start ended."""

    centers: Floats
    objective: float
    n_iter: int
    converged: bool


def descend(rows: Rows, start: Floats, origin: Floats, m: float, stop: Stop) -> FuzzyDescent:
    """Run from `start`. A leap that raises the objective gives way to a plain step."""
    noise = 8 * float(np.finfo(rows.dtype).eps)
    tol = stop.tol and max(stop.tol, noise)
    path = _Path(start.size)
    centers = start.astype(np.float64)
    step = fuzzy_step(rows, centers, origin, m)
    n_iter, converged = 0, False
    with stage("Moving the centres") as progress:
        while n_iter < stop.max_iter and not converged:
            n_iter += 1
            guess = path.leap(centers, step.centers, _LEAP_IN_RADII * step.radius)
            after = fuzzy_step(rows, guess, origin, m)
            if guess is not step.centers and not after.objective <= step.objective * (1 + noise):
                path.forget()
                continue
            if stop.watch == "objective":
                converged = abs(step.objective - after.objective) <= tol * step.objective
            else:  # Less what the centres are too large to resolve.
                moves = np.maximum(np.abs(after.centers - guess) - noise * np.abs(guess), 0).ravel()
                converged = moves @ moves <= (tol * after.radius) ** 2
            centers, step = guess, after
            progress.advance()
    return FuzzyDescent(centers.astype(rows.dtype), step.objective, n_iter, bool(converged))


class _Path:
    """Fits a linear map to the last few steps, and runs it forward in place of many passes.

    Run to its end this is Anderson's acceleration (Walker and Ni, 2011, doi:10.1137/10078356X).
    That can land on a saddle, and so in another optimum than plain steps reach. Running the map
    forward leaves a saddle on the side that they would.
    """

    def __init__(self, size: int) -> None:
        self.steps = np.empty((2, _MEMORY, size))  # Where each began, and where it ended.
        self.count = 0

    def forget(self) -> None:
        self.count = 0

    def leap(self, before: Floats, after: Floats, reach: float) -> Floats:
        """Return where many steps like before -> after lead within `reach`, or `after` itself."""
        latest = np.stack([before, after]).reshape(2, 1, -1)
        known = min(self.count, _MEMORY)
        starts, ends = self.steps[:, :known] - latest
        self.steps[:, self.count % _MEMORY] = latest[:, 0]
        self.count += 1
        gram = starts @ starts.T
        if not known or not gram.diagonal().all():
            return after
        # In the coordinates of `starts`: the linear map, and the step just taken.
        gram.flat[:: known + 1] *= 1 + _RIDGE
        solved = np.linalg.solve(gram, starts @ np.vstack([ends, (after - before).ravel()]).T)
        linear_map, travel, leap = solved[:, :-1], solved[:, -1], None
        for _ in range(_MOST_DOUBLINGS):
            travel = travel + linear_map @ travel
            if not travel @ gram @ travel <= reach * reach:
                break
            leap, linear_map = travel, linear_map @ linear_map
        return after if leap is None else after + (leap @ ends).reshape(after.shape)

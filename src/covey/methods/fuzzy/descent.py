"""Iterates fuzzy c-means to its fixed point, leaping ahead along the plain iteration's path."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.progress import stage
from covey.compute.rows import Rows
from covey.methods.fuzzy.leap import Path
from covey.methods.fuzzy.passes import fuzzy_step

_LEAP_IN_RADII = 0.1


class Stop(NamedTuple):
    """Stop after `max_iter` passes, or once what we `watch` changes by `tol` or less."""

    max_iter: int
    tol: float
    watch: str = "centers"

    def loosened(self) -> "Stop":
        """Return a rule that stops once the optimum is plain, though not yet reached."""
        return Stop(min(self.max_iter, TRIAL.max_iter), max(self.tol, TRIAL.tol))


TRIAL = Stop(max_iter=100, tol=1e-4)


class FuzzyDescent(NamedTuple):
    """Where a run from one start ended."""

    centers: Floats
    objective: float
    n_iter: int
    converged: bool


def descend(rows: Rows, start: Floats, origin: Floats, m: float, stop: Stop) -> FuzzyDescent:
    """Run from `start`. A leap that raises the objective gives way to a plain step."""
    resolution = float(np.finfo(rows.dtype).eps)
    noise = 8 * resolution
    tol = stop.tol and max(stop.tol, noise)
    path = Path(start.size)
    centers: Floats = start.astype(np.float64)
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
                moves = np.maximum(np.abs(after.centers - guess) - resolution * np.abs(guess), 0)
                converged = float(np.einsum("cj,cj", moves, moves)) <= (tol * after.radius) ** 2
            centers, step = guess, after
            progress.advance()
    return FuzzyDescent(centers.astype(rows.dtype), step.objective, n_iter, bool(converged))

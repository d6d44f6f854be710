"""Iterates fuzzy c-means to its fixed point, with Anderson's acceleration."""

from collections import deque
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.progress import stage
from covey.compute.rows import Rows
from covey.methods.fuzzy.passes import fuzzy_step

_MEMORY = 8
# Plain steps decide which optimum a run heads for; extrapolating from the first ones could leave it.
_SETTLED_GAIN = 0.01
_RIDGE = 1e-10


class Stop(NamedTuple):
    """When to stop: after `max_iter` passes, or when the `watch`ed thing changes by `tol` or less."""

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
    """Run from `start`. An extrapolated step that raises the objective gives way to a plain one."""
    noise = 8 * float(np.finfo(rows.dtype).eps)
    tol = stop.tol and max(stop.tol, noise)
    mixer = _Anderson()
    centers = start.astype(np.float64)
    step = fuzzy_step(rows, centers, origin, m)
    n_iter, gain, converged = 0, np.inf, False
    with stage("Moving the centres") as progress:
        while n_iter < stop.max_iter and not converged:
            n_iter += 1
            guess = (
                mixer.extrapolate(centers, step.centers) if gain < _SETTLED_GAIN else step.centers
            )
            after = fuzzy_step(rows, guess, origin, m)
            if guess is not step.centers and not after.objective <= step.objective * (1 + noise):
                mixer.forget()
                continue
            gain = 1 - after.objective / step.objective if step.objective else 0.0
            centers, step = guess, after
            if stop.watch == "objective":
                converged = abs(gain) <= tol
            else:  # Against the clusters' own radius, less what the centres cannot resolve.
                moves = np.maximum(
                    np.abs(step.centers - centers) - noise * np.abs(centers), 0
                ).ravel()
                converged = moves @ moves <= tol**2 * step.objective / step.mass
            progress.advance()
    return FuzzyDescent(centers.astype(rows.dtype), step.objective, n_iter, bool(converged))


class _Anderson:
    """Guesses the fixed point as the mix of recent steps whose moves most nearly cancel.

    Walker and Ni (2011), doi:10.1137/10078356X.
    """

    def __init__(self) -> None:
        self.ends: deque[Floats] = deque(maxlen=_MEMORY)
        self.moves: deque[Floats] = deque(maxlen=_MEMORY)

    def forget(self) -> None:
        self.ends.clear()
        self.moves.clear()

    def extrapolate(self, before: Floats, after: Floats) -> Floats:
        end, move = after.ravel(), (after - before).ravel()
        guess = after
        if self.moves and (size := np.abs(move).max()):
            changes = (np.array(self.moves) - move) / size
            gram = changes @ changes.T
            gram.flat[:: len(gram) + 1] = gram.diagonal() * (1 + _RIDGE) + _RIDGE
            mix = np.linalg.solve(gram, changes @ (move / size))
            guess = after - (mix @ (np.array(self.ends) - end)).reshape(after.shape)
        self.ends.append(end)
        self.moves.append(move)
        return guess

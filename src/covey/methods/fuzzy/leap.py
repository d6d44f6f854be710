"""Fits a linear map to the last few steps, and runs it forward in place of many passes.

Run to its end this is Anderson's acceleration (Walker and Ni, 2011, doi:10.1137/10078356X). That
can land on a saddle, and so in another optimum than plain steps reach. Running the map forward
leaves a saddle on the side that they would.
"""

import numpy as np

from covey.arrays import Floats
from covey.compute.jit import helper, kernel

_MEMORY = 8
_MOST_DOUBLINGS = 10
_LEAST_NEW_SHARE = 1e-10  # Of a step's squared length; less is rounding, not a new direction.


class Path:
    """The last few steps of a fixed-point iteration."""

    def __init__(self, size: int) -> None:
        self.steps = np.empty((_MEMORY + 1, 2, size))  # Where each began, and where it ended.
        self.basis = np.empty_like(self.steps)
        self.small = np.empty((3, _MEMORY, _MEMORY))
        self.count = 0

    def forget(self) -> None:
        self.count = 0

    def leap(self, before: Floats, after: Floats, reach: float) -> Floats:
        """Return where many steps like before -> after lead within `reach`, or `after` itself."""
        latest = self.steps[self.count % len(self.steps)]
        latest[0], latest[1] = before.ravel(), after.ravel()
        guess = after.copy()
        leapt = _leap(self.steps, self.count, reach, self.basis, self.small, guess.ravel())
        self.count += 1
        return guess if leapt else after


@kernel
def _leap(
    steps: Floats, latest: int, reach: float, basis: Floats, small: Floats, guess: Floats
) -> bool:
    rank = _span_steps(steps, latest, basis)
    now = steps[latest % len(steps)]
    # In the basis: the linear map, and the travel that 1, 2, 4, ... further steps add up to.
    linear_map, squared, travel, further = small[0], small[1], small[2, 0], small[2, 1]
    for a in range(rank):
        travel[a] = 0
        for i in range(len(guess)):
            travel[a] += basis[a, 0, i] * (now[1, i] - now[0, i])
        for b in range(rank):
            linear_map[a, b] = _dot(basis[a, 0], basis[b, 1], len(guess))
    n_doublings = 0
    while rank and n_doublings < _MOST_DOUBLINGS:
        for a in range(rank):
            further[a] = travel[a] + _dot(linear_map[a], travel, rank)
        if not _dot(further, further, rank) <= reach * reach:
            break
        _square(linear_map, rank, squared)
        linear_map, squared, travel, further = squared, linear_map, further, travel
        n_doublings += 1
    for a in range(rank):
        for i in range(len(guess)):
            guess[i] += travel[a] * basis[a, 1, i]
    return n_doublings > 0


@helper
def _span_steps(steps: Floats, latest: int, basis: Floats) -> int:
    """Write orthonormal changes of start, each with the change of end it caused; count them."""
    rank, size, now = 0, steps.shape[2], latest % len(steps)
    for age in range(1, min(latest, _MEMORY) + 1):
        new = basis[rank]
        for side in range(2):
            for i in range(size):
                new[side, i] = steps[(latest - age) % len(steps), side, i] - steps[now, side, i]
        whole = _dot(new[0], new[0], size)
        for known in range(rank):
            _add_multiple(new, basis[known], -_dot(new[0], basis[known, 0], size), 1.0)
        left = _dot(new[0], new[0], size)
        if left > _LEAST_NEW_SHARE * whole:
            _add_multiple(new, new, 0.0, 1 / np.sqrt(left))
            rank += 1
    return rank


@helper
def _add_multiple(target: Floats, other: Floats, multiple: float, scale: float) -> None:
    for side in range(2):
        for i in range(target.shape[1]):
            target[side, i] = (target[side, i] + multiple * other[side, i]) * scale


@helper
def _dot(a: Floats, b: Floats, size: int) -> float:
    summed = 0.0
    for i in range(size):
        summed += a[i] * b[i]
    return summed


@helper
def _square(matrix: Floats, size: int, out: Floats) -> None:
    for a in range(size):
        for b in range(size):
            out[a, b] = 0
        for middle in range(size):
            for b in range(size):
                out[a, b] += matrix[a, middle] * matrix[middle, b]

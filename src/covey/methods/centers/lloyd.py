"""Lloyd's iteration: assign every row, move every centre, and repeat until nothing moves."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.progress import stage
from covey.compute.rows import Rows
from covey.distance.formulas import ABSOLUTE
from covey.methods.centers.assign import run_ahead
from covey.methods.centers.medians import Medians
from covey.methods.centers.place import errors, farthest
from covey.methods.centers.space import Space
from covey.methods.centers.totals import recenter_all


class Descent(NamedTuple):
    """Where a run from one start ended."""

    centers: Floats
    n_iter: int
    converged: bool


def lloyd(
    rows: Rows,
    centers: Floats,
    space: Space,
    max_iter: int,
    least_shift: float = 0.0,
    after_step: Callable[[Floats, Floats], None] | None = None,
) -> Descent:
    """Iterate until the centres' squared moves add up to `least_shift` or less.

    `after_step(before, after)` sees each move.
    """
    medians = Medians(rows, space) if not space.plain and ABSOLUTE in space.terms else None
    n_iter, centers = 0, centers.copy()
    with stage("Moving the centres") as progress:
        while n_iter < max_iter:
            unseen = 0 if medians or after_step else max_iter - n_iter - 1
            totals, n_moves = run_ahead(rows, centers, space, unseen, least_shift)
            n_iter += n_moves + 1
            before, centers = centers, centers.copy()
            if medians:
                medians.update(before, centers)
            if recenter_all(centers, totals, space):
                _refill_empty(rows, centers, ~totals.present.any(axis=1), before, space)
            if after_step:
                after_step(before, centers)
            shift = np.subtract(centers, before, dtype=np.float64)
            # Not BLAS: on a long vector it wakes threads that then spin through our next pass.
            if np.einsum("cj,cj->", shift, shift) <= least_shift:
                return Descent(centers, n_iter, True)
            progress.advance()
    return Descent(centers, max_iter, False)


def grand_center(rows: Rows, space: Space) -> Floats:
    """Return the one centre that suits all the rows best."""
    return lloyd(rows.afresh(), np.zeros((1, rows.n_columns), rows.dtype), space, 1).centers


def mean_variance(rows: Rows, space: Space) -> float:
    """Return the mean cost of a cell at the grand centre, which makes a tolerance free of units."""
    whole = errors(rows, grand_center(rows, space), space)
    return float(whole.within[0] / whole.sizes[0] / rows.n_columns)


def _refill_empty(rows: Rows, centers: Floats, empty: Any, before: Floats, space: Space) -> None:
    """Move each centre that attracted nothing onto one of the rows served worst."""
    values, _, _ = farthest(rows, before, space, int(empty.sum()))
    for c, row in zip(np.flatnonzero(empty), values, strict=False):
        np.copyto(centers[c], row, where=~np.isnan(row))

"""Starting centres, and the sample of a large table on which they are found."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.progress import stage
from covey.compute.rows import LocalRows, Rows
from covey.compute.threads import run_each
from covey.methods.centers.lloyd import grand_center
from covey.methods.centers.place import costs_by_center, farthest, nearest
from covey.methods.centers.space import Space

Seeder: TypeAlias = Callable[[LocalRows, int, Space, np.random.Generator], Floats]
AnyRows = TypeVar("AnyRows", bound=Rows)
Start = TypeVar("Start")
Result = TypeVar("Result")

_LEAST_SAMPLE = 16_000
_SAMPLE_PER_CLUSTER = 300
_FAR_SHARE = 0.02
_HUGE = np.finfo(np.float32).max  # Stands for a blank row's cost; its weight is 0.


def plus_plus(rows: LocalRows, n_clusters: int, space: Space, rng: np.random.Generator) -> Floats:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few."""
    as_centers = _blank_filler(rows, space)
    weights = _usable_weights(rows)
    draws = rng.random((n_clusters, 2 + int(np.log(n_clusters))))
    centers = np.empty((n_clusters, rows.n_columns), rows.dtype)
    least = np.full(rows.n_rows, np.inf, rows.dtype)
    for c in range(n_clusters):
        candidates = as_centers(
            pick(weights * least, draws[c]) if c else pick(weights, draws[0, :1])
        )
        parts = rows.map_blocks(lambda block, at: (costs_by_center(block, at, space),), candidates)
        costs = np.fmin(np.concatenate([part for (part,) in parts], axis=1), least if c else _HUGE)
        best = np.einsum("cr,r->c", costs, weights).argmin()
        centers[c], least = candidates[best], costs[best]
    return centers


def random_rows(rows: LocalRows, n_clusters: int, space: Space, rng: np.random.Generator) -> Floats:
    """Draw rows in proportion to their weights, without replacement while they last."""
    weights = _usable_weights(rows)
    too_few = int(np.count_nonzero(weights)) < n_clusters
    chosen = rng.choice(rows.n_rows, n_clusters, replace=too_few, p=weights / weights.sum())
    return _blank_filler(rows, space)(chosen)


def representatives(
    rows: Rows, n_clusters: int, space: Space, rng: np.random.Generator
) -> LocalRows:
    """Return weighted rows that stand for the table: all of a small one, or a sample.

    An even sample would miss a tiny, far cluster. So the rows farthest from a rough set of centres
    are all taken at their own weight, and the even sample stands for the rest.
    """
    size = max(_LEAST_SAMPLE, _SAMPLE_PER_CLUSTER * n_clusters)
    even = rows.sample(size if rows.n_rows > 2 * size else rows.n_rows, rng)
    while even.n_rows < rows.n_rows and not _usable_weights(even).any():
        even = rows.sample(4 * even.n_rows, rng)
    if even.n_rows == rows.n_rows:
        return even
    rough = plus_plus(even, n_clusters, space, rng)
    far_values, far_weights, far_costs = farthest(rows, rough, space, int(_FAR_SHARE * size))
    near = nearest(even, rough, space).costs < far_costs.min(initial=np.inf)
    stands_for = (rows.n_rows - len(far_costs)) / max(near.sum(), 1)
    values = np.concatenate([even.values.compress(near, axis=0), far_values])
    return even.like(values, np.concatenate([even.weights[near] * stands_for, far_weights]))


def try_starts(
    rows: AnyRows, starts: Sequence[Start], run: Callable[[AnyRows, Start], Result]
) -> list[Result]:
    """Run each start on rows with memos of its own; side by side, where that is quicker."""
    with stage("Trying starts", len(starts)) as progress:

        def run_one(start: Start) -> Result:
            result = run(rows.afresh(), start)
            progress.advance()
            return result

        return run_each(run_one, starts, rows.spare_jobs)


def _usable_weights(rows: LocalRows) -> Floats:
    if not np.isnan(rows.values.min()):
        return np.array(rows.weights)
    return rows.weights * ~np.isnan(rows.values).all(axis=1)


def _blank_filler(rows: LocalRows, space: Space) -> Callable[[Ints], Floats]:
    """Return a function that turns rows into centres, with typical values for their blanks."""
    if not np.isnan(rows.values.min()):
        return lambda chosen: rows.values[chosen]
    typical = grand_center(rows, space)
    return lambda chosen: np.where(np.isnan(rows.values[chosen]), typical, rows.values[chosen])


def pick(odds: Floats, draws: Floats) -> Ints:
    """Turn draws from 0 to 1 into rows, each as likely as its odds."""
    running = odds.cumsum()
    return np.minimum(running.searchsorted(draws * running[-1], side="right"), len(odds) - 1)

"""Tables too long to compare every pair of rows: a sample to search, then a polish on all rows."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.lanes import WIDTH
from covey.distance.points import Points
from covey.methods.kmedoids.table import Table
from covey.metrics.sampling import cluster_rows

_JUDGES = 256


def draw_sample(table: Table, k: int, size: int, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """Draw about `size` rows, with weights that make any medoids' cost an estimate of the true one.

    Rows are drawn partly by weight, and partly by what they cost under some rough medoids. A group
    that deserves a medoid is either near a rough one, or costs much and is sure to be drawn.
    """
    rows = table.counted
    weights, points = table.weights[rows], table.points.take(rows)
    rough = rng.choice(rows, min(max(k, WIDTH), len(rows)), replace=False, shuffle=False)
    found = points.nearest_two(table.points.take(rough), table.n_jobs)
    # A tiny group that happens to hold a rough medoid costs nothing, so each gets an equal share.
    masses = np.bincount(found.position, weights)
    shares = [weights, weights * found.distance, weights / masses[found.position]]
    chances = np.minimum(size / 3 * sum(share / (share.sum() or 1) for share in shares), 1)
    drawn = rng.random(len(rows)) < chances
    drawn[np.searchsorted(rows, rough)] = True
    chances[np.searchsorted(rows, rough)] = 1
    return rows[drawn], weights[drawn] / chances[drawn]


def polish(table: Table, medoids: Ints, rng: np.random.Generator) -> Ints:
    """Replace each medoid by a row of the whole table that serves its cluster better, if any."""
    labels = table.place(medoids).position
    labels[table.weights == 0] = -1
    polished = medoids.copy()
    for slot, rows in enumerate(cluster_rows(labels)):
        if len(rows):
            members, weights = table.points.take(rows), table.weights[rows]
            tried = np.append(medoids[slot], rows[_most_central(members, weights, table, rng)])
            costs = _costs(table.as_medoids(tried), members, weights, table.n_jobs)
            polished[slot] = tried[costs.argmin()]
    return polished


def _most_central(members: Points, weights: Floats, table: Table, rng: np.random.Generator) -> Ints:
    """Shortlist a cluster's complete rows by their distances to a few of its rows."""
    judges = members.take(rng.choice(len(members), _JUDGES, p=weights / weights.sum()))
    complete = np.flatnonzero(~np.isnan(members.values).any(axis=1))
    if len(complete) < WIDTH:
        return complete
    costs = _costs(members.take(complete), judges, np.ones(_JUDGES), table.n_jobs)
    return complete[np.sort(costs.argpartition(WIDTH - 2)[: WIDTH - 1])]


def _costs(tried: Points, others: Points, weights: Floats, n_jobs: int | None) -> Floats:
    one_group = np.zeros((len(others), 1), np.intp)

    def add_up(span: slice) -> Floats:
        return tried.take(span).sums_to(others, weights, one_group, 1)[0][:, 0]

    return np.concatenate(tried.map_blocks(add_up, len(others), n_jobs))

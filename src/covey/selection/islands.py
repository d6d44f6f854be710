"""Finds the small, far groups that an even sample of a large table would miss."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from covey.arrays import Floats, Ints
from covey.metrics.sampling import LEAST_PER_CLUSTER
from covey.table.matrix import Matrix

_LANDMARKS = 32  # Ordinary rows, from the nearest of which every row is measured.
_RARE = 0.01  # An even sample holds enough rows of any group with a larger share than this.
_REMOTE, _OFFSHORE = 1.5, 2.0  # Times the distance within which all but the rare rows lie.
_MOST_REMOTE = 500
_LEAST_ISLAND = 5
_BLOCK = 8_192


def island_rows(matrix: Matrix, rows: Ints, drawn: Ints, rng: np.random.Generator) -> Ints:
    """Return a few of `rows` from each small group that has empty space all around it.

    `drawn` is an even sample. The thin tail of a large group is no island: adding its rows would
    make a cluster of it.
    """
    columns = np.flatnonzero(~matrix.is_category)
    if not len(columns):
        return rows[:0]
    sample = matrix.take(drawn).select(columns.tolist()).filled().values
    middle, scale = sample.mean(axis=0), np.sqrt(matrix.column_weights[columns])

    def centered(some: Ints) -> Floats:
        values = matrix.values[some].take(columns, axis=1).astype(np.float64, copy=False)
        values *= scale
        values -= middle
        return np.nan_to_num(values, copy=False) if matrix.has_blanks else values

    landmarks = centered(rng.permutation(drawn)[:_LANDMARKS])
    followers = np.bincount(cdist(sample - middle, landmarks).argmin(axis=1))
    landmarks = landmarks[np.flatnonzero(followers >= _RARE * len(drawn))]
    blocks = np.array_split(rows, -(-len(rows) // _BLOCK))
    distances = np.concatenate([_to_nearest(centered(block), landmarks) for block in blocks])
    reach = np.quantile(distances, 1 - _RARE)
    remote = np.flatnonzero(distances > _REMOTE * reach)
    if len(remote) > 2 * _MOST_REMOTE:
        farthest = remote[np.argsort(distances[remote])[-_MOST_REMOTE:]]
        remote = np.union1d(farthest, rng.choice(remote, _MOST_REMOTE, replace=False))
    remote = rng.permutation(remote)
    values = centered(rows[remote])
    n_groups, group_of = connected_components(cdist(values, values) <= reach)
    groups = [remote[group_of == group] for group in range(n_groups)]
    islands = [
        rows[group[:LEAST_PER_CLUSTER]]
        for group in groups
        if len(group) >= _LEAST_ISLAND and distances[group].min() > _OFFSHORE * reach
    ]
    return np.concatenate([rows[:0], *islands])


def _to_nearest(values: Floats, landmarks: Floats) -> Floats:
    squares = (-2 * landmarks) @ values.T + (landmarks**2).sum(axis=1, keepdims=True)
    return np.sqrt(np.maximum(squares.min(axis=0) + np.einsum("ij,ij->i", values, values), 0))

"""The rows that a scan over k looks at: all of a small table, or a sample of a large one."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from covey.arrays import Floats, Ints
from covey.metrics.sampling import LEAST_PER_CLUSTER
from covey.selection.fitting import all_blank
from covey.table.matrix import Matrix

_MOST_ROWS = 4_000
_LEAST_ROWS = 1_000
_MOST_CELLS = 1_000_000
_ROWS_PER_CLUSTER = 10

_LANDMARKS = 32
_RARE = 0.01  # An even sample holds enough rows of any group with a larger share than this.
_REMOTE, _OFFSHORE = 1.5, 2.0  # Times the distance within which all but the rare rows lie.
_MOST_REMOTE = 500
_LEAST_ISLAND = 5
_BLOCK = 8_192


class Sample(NamedTuple):
    """Some rows, with their positions in the table, and a note if others were left out."""

    rows: Ints
    matrix: Matrix
    weights: Floats | None
    notes: list[str]


def _usable_rows(matrix: Matrix, weights: Floats | None) -> Ints:
    """Return the positions of the rows that are neither blank nor weightless."""
    counts = ~all_blank(matrix)
    return np.flatnonzero(counts if weights is None else counts & (weights > 0))


def draw_sample(
    matrix: Matrix, weights: Floats | None, rng: np.random.Generator, largest_k: int = 1
) -> Sample:
    """Take every usable row, or draw in proportion to weight and add the small, far groups."""
    rows = _usable_rows(matrix, weights)
    size = int(np.clip(_MOST_CELLS // len(matrix.columns), _LEAST_ROWS, _MOST_ROWS))
    size = max(size, _ROWS_PER_CLUSTER * largest_k)
    if len(rows) <= size:
        return Sample(rows, matrix.take(rows), None if weights is None else weights[rows], [])
    times = np.zeros(len(matrix))
    if weights is None:
        times[rng.choice(rows, size, replace=False, shuffle=False)] = 1
    else:
        times[rows] = rng.multinomial(size, weights[rows] / weights[rows].sum())
    islands = _island_rows(matrix, rows, np.flatnonzero(times), rng)
    times[islands] = np.maximum(times[islands], 1)
    drawn = np.flatnonzero(times)
    note = (
        f"k, the indices and the verdict were judged on a sample of {len(drawn):,} rows that "
        "keeps small, far groups. The clusters were fitted on all the rows."
    )
    return Sample(drawn, matrix.take(drawn), None if weights is None else times[drawn], [note])


def _island_rows(matrix: Matrix, rows: Ints, drawn: Ints, rng: np.random.Generator) -> Ints:
    """Find small groups with empty space all around them, and return some rows of each.

    The thin tail of a large group is no island: adding its rows would make a cluster of it.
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

"""The rows that a scan over k looks at: all of a small table, or a sample of a large one."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.selection.fitting import all_blank
from covey.selection.islands import island_rows
from covey.table.matrix import Matrix

_MOST_ROWS = 4_000
_LEAST_ROWS = 1_000
_MOST_CELLS = 1_000_000
_ROWS_PER_CLUSTER = 10


class Sample(NamedTuple):
    """Some rows, with their positions in the table, and a note if others were left out."""

    rows: Ints
    matrix: Matrix
    weights: Floats | None
    notes: list[str]


def draw_sample(
    matrix: Matrix, weights: Floats | None, rng: np.random.Generator, largest_k: int = 1
) -> Sample:
    """Take every usable row, or draw in proportion to weight and add the small, far groups."""
    usable = ~all_blank(matrix)
    rows = np.flatnonzero(usable if weights is None else usable & (weights > 0))
    size = int(np.clip(_MOST_CELLS // len(matrix.columns), _LEAST_ROWS, _MOST_ROWS))
    size = max(size, _ROWS_PER_CLUSTER * largest_k)
    if len(rows) <= size:
        return Sample(rows, matrix.take(rows), None if weights is None else weights[rows], [])
    times = np.zeros(len(matrix))
    if weights is None:
        times[rng.choice(rows, size, replace=False, shuffle=False)] = 1
    else:
        times[rows] = rng.multinomial(size, weights[rows] / weights[rows].sum())
    islands = island_rows(matrix, rows, np.flatnonzero(times), rng)
    times[islands] = np.maximum(times[islands], 1)
    drawn = np.flatnonzero(times)
    note = (
        f"k, the indices and the verdict were judged on a sample of {len(drawn):,} rows that "
        "keeps small, far groups. The clusters were fitted on all the rows."
    )
    return Sample(drawn, matrix.take(drawn), None if weights is None else times[drawn], [note])

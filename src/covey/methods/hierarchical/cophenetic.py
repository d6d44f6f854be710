"""The correlation between rows' distances and the heights at which they join, in linear memory."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.compute.jit import kernel
from covey.compute.progress import stage
from covey.compute.rows import add_in_order, for_kernels
from covey.compute.threads import run_each
from covey.distance.points import Points

_PAIRS_AT_ONCE = 1 << 21
_PROBES = 64
_ROUNDING = 1e-24


def cophenetic_correlation(
    matrix: Floats, points: Points, weights: Floats, n_jobs: int | None
) -> float:
    """Correlate over all pairs of a tree's leaves, each counting as `weights` copies of itself."""
    n = len(points)
    if n < 2:
        return np.nan
    order, joins = _lay_out(for_kernels(matrix))
    points, weights, heights = points.take(order), weights[order], matrix[:, 2].copy()
    # Measuring from typical values keeps the sums of squares from cancelling.
    probes = points.take(slice(None, None, n // _PROBES + 1))
    origin = float(np.median(probes.to(probes, 1))), float(heights[-1])
    size = max(_PAIRS_AT_ONCE // n, 8)

    def add_pairs(start: int) -> tuple[Floats]:
        # Reading down the block, the rows from `start` on need not be put in tiles again.
        distances = points.take(slice(start, None)).to(points.take(slice(start, start + size)), 1)
        sums = np.zeros(6)
        _add_moments(distances, weights[start:], joins[start:], heights, origin, sums)
        progress.advance()
        return (sums,)

    starts = range(0, n - 1, size)
    with stage("Comparing the tree with the distances", len(starts)) as progress:
        (sums,) = add_in_order(run_each(add_pairs, starts, n_jobs))
    n_copy_pairs = np.maximum(weights * (weights - 1) / 2, 0).sum()
    x, y = -origin[0], -origin[1]
    sums += n_copy_pairs * np.array([1, x, y, x * x, y * y, x * y])
    x, y, xx, yy, xy = sums[1:] / sums[0]
    if xx - x * x <= _ROUNDING * origin[0] ** 2 or yy - y * y <= _ROUNDING * origin[1] ** 2:
        return np.nan
    return float(np.clip((xy - x * y) / np.sqrt(xx - x * x) / np.sqrt(yy - y * y), -1, 1))


@kernel
def _lay_out(matrix: Floats) -> tuple[Ints, Ints]:
    """Return the leaves from left to right, and the merge that joins each with the next."""
    n = len(matrix) + 1
    starts, order, joins = np.zeros(2 * n - 1, np.intp), np.empty(n, np.intp), np.empty(n, np.intp)
    for step in range(n - 2, -1, -1):
        left, right = int(matrix[step, 0]), int(matrix[step, 1])
        starts[left] = starts[n + step]
        starts[right] = starts[left] + (1 if left < n else int(matrix[left - n, 3]))
        joins[starts[right] - 1] = step
    for leaf in range(n):
        order[starts[leaf]] = leaf
    return order, joins


@kernel
def _add_moments(
    distances: Floats,
    weights: Floats,
    joins: Ints,
    heights: Floats,
    origin: tuple[float, float],
    sums: Floats,
) -> None:
    """Add up 1, x, y, xx, yy and xy. Two leaves meet at the latest of the joins between them."""
    count = sum_x = sum_y = sum_xx = sum_yy = sum_xy = 0.0
    beyond = 0  # The latest join between the block's last leaf and leaf j.
    for j in range(1, len(distances)):
        if j > distances.shape[1]:
            beyond = max(beyond, joins[j - 1])
        latest = beyond
        for i in range(min(j, distances.shape[1]) - 1, -1, -1):
            latest = max(latest, joins[i])
            weight = weights[i] * weights[j]
            x, y = distances[j, i] - origin[0], heights[latest] - origin[1]
            count, sum_x, sum_y = count + weight, sum_x + weight * x, sum_y + weight * y
            sum_xx, sum_yy = sum_xx + weight * x * x, sum_yy + weight * y * y
            sum_xy += weight * x * y
    for position, value in enumerate((count, sum_x, sum_y, sum_xx, sum_yy, sum_xy)):
        sums[position] = value

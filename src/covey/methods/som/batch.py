"""Batch training: each code becomes the mean of all rows, weighted by nearness on the grid."""

import numpy as np

from covey.arrays import Floats
from covey.compute.progress import stage
from covey.compute.rows import Rows
from covey.methods.centers.assign import assign
from covey.methods.centers.place import errors
from covey.methods.centers.space import Space
from covey.methods.som.grid import Grid


def train_batch(
    rows: Rows, codes: Floats, space: Space, grid: Grid, radii: Floats, gaussian: bool
) -> tuple[Floats, Floats]:
    """Run an epoch at each radius; return the codes, and the squared error as each epoch began."""
    first_error = errors(rows, codes, space).within.sum()
    changing_parts = []
    with stage("Training the map", len(radii)) as progress:
        for radius in radii:
            totals = assign(rows, codes, space)
            present, offsets = totals.present, codes - space.origin
            # The error is this plus the rows' own squares, which never change.
            changing_parts.append((offsets * (present * offsets - 2 * totals.sums)).sum())
            nearness = _nearness(grid.distances, radius, gaussian)
            # einsum, not BLAS: its sums could depend on the number of threads.
            sums, weights = (
                np.einsum("uv,vj->uj", nearness, part) for part in (totals.sums, present)
            )
            means = np.divide(sums, weights, out=offsets, where=weights > 0)
            codes = (space.origin + means).astype(codes.dtype)
            progress.advance()
    return codes, np.maximum(np.array(changing_parts) - changing_parts[0] + first_error, 0)


def _nearness(distances: Floats, radius: float, gaussian: bool) -> Floats:
    if gaussian and radius > 0:
        return np.exp(-0.5 * (distances / radius) ** 2)
    return (distances <= radius).astype(np.float64)

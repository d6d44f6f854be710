"""Principal components, for drawing a table of any width on two or three axes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.errors import check_count
from covey.table.matrix import Matrix, as_matrix

_BLOCK_CELLS = 1 << 18
# Past this width, a covariance matrix costs more than it is worth for a picture.
_MOST_EXACT_COLUMNS = 1000
_WIDE_SAMPLE_CELLS = 1 << 23


@dataclass(frozen=True, eq=False)
class Projection:
    """The directions in which a table varies most.

    Attributes
    ----------
    loadings : DataFrame
        A row for each number or level, and a column for each component: PC1, PC2, ...
    sdev, explained : ndarray
        Each component's standard deviation, and its share of the total variance.
    """

    means: Floats
    loadings: pd.DataFrame
    sdev: Floats
    explained: Floats

    def transform(self, rows: Matrix) -> Floats:
        """Return, by component, rows that are encoded as the table's are."""
        axes = self.loadings.to_numpy()
        return np.concatenate([_centered(block, self.means) @ axes for block in _blocks(rows)])


def project(data: Any, n_components: int = 2) -> Projection:
    """Find the principal components of a table as it stands, with no scaling.

    A category counts as one indicator for each level, with the column's weight, so the picture
    shows the distances that were clustered. A blank counts as its column's mean. Components
    beyond the table's width are zero.

    Examples
    --------
    >>> project([[0, 0], [1, 1], [2, 2]]).explained.round(6).tolist()
    [1.0, 0.0]
    """
    matrix = as_matrix(data)
    n_components = check_count("n_components", n_components)
    names = matrix.take(slice(1)).euclidean().names
    means = _means(matrix)
    decompose = _exactly if len(names) <= _MOST_EXACT_COLUMNS else _from_sample
    variances, axes, total = decompose(matrix, means, n_components)
    missing = n_components - len(variances)
    variances = np.pad(np.maximum(variances, 0), (0, missing))
    loadings = pd.DataFrame(
        np.pad(_signed(axes), ((0, 0), (0, missing))),
        index=names,
        columns=[f"PC{number + 1}" for number in range(n_components)],
    )
    return Projection(means, loadings, np.sqrt(variances), variances / (total or 1))


def _exactly(matrix: Matrix, means: Floats, n_components: int) -> tuple[Floats, Floats, float]:
    scatter = np.zeros((len(means), len(means)))
    for block in _blocks(matrix):
        centered = _centered(block, means)
        scatter += centered.T @ centered
    variances, axes = np.linalg.eigh(scatter / max(len(matrix) - 1, 1))
    return variances[::-1][:n_components], axes[:, ::-1][:, :n_components], variances.sum()


def _from_sample(matrix: Matrix, means: Floats, n_components: int) -> tuple[Floats, Floats, float]:
    from sklearn.utils.extmath import randomized_svd

    size = min(len(matrix), _WIDE_SAMPLE_CELLS // len(means))
    rows = np.random.default_rng(0).choice(len(matrix), size, replace=False)
    centered = _centered(matrix.take(rows).euclidean().values, means) / np.sqrt(max(size - 1, 1))
    _, spreads, axes = randomized_svd(centered, n_components, random_state=0)
    return spreads**2, axes.T, float(np.vdot(centered, centered))


def _signed(axes: Floats) -> Floats:
    """Make each axis's largest loading positive: the first, among those tied up to rounding."""
    largest = np.abs(axes).round(12).argmax(axis=0)
    return axes * np.sign(axes[largest, np.arange(axes.shape[1])])


def _means(matrix: Matrix) -> Floats:
    parts = [(np.nansum(b, axis=0), np.sum(b == b, axis=0)) for b in _blocks(matrix)]
    sums, counts = np.sum(parts, axis=0)
    return sums / np.maximum(counts, 1)


def _centered(values: Floats, means: Floats) -> Floats:
    centered = values - means
    centered[np.isnan(centered)] = 0
    return centered


def _blocks(matrix: Matrix) -> Iterator[Floats]:
    """Yield runs of rows as plain numbers, so that indicators never exist for all rows at once."""
    size = max(_BLOCK_CELLS // len(matrix.columns), 1)
    for start in range(0, len(matrix), size):
        plain = matrix.take(slice(start, start + size)).euclidean()
        yield plain.values.astype(np.float64, copy=False)

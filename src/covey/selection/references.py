"""Tables like the given one, but with no clusters. Categories are shuffled and blanks stay put."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.special import ndtri

from covey.arrays import Floats
from covey.selection.columns import FEW_VALUES, one_humped, spread_ties
from covey.selection.points import principal_axes
from covey.table.matrix import Matrix

Drawer = Callable[[np.random.Generator], Matrix]
"""Draws a new table at each call."""

_LEAST_KEPT = 0.25


def boxes(matrix: Matrix) -> Drawer:
    """Draw numbers evenly from the box that their principal axes span, for the gap statistic."""
    numbers = _numbers(matrix)
    middle = np.nan_to_num(numbers).sum(axis=0) / np.maximum((~np.isnan(numbers)).sum(axis=0), 1)
    centered = np.nan_to_num(numbers - middle)
    axes = principal_axes(centered)
    scores = centered @ axes
    low, high = scores.min(axis=0), scores.max(axis=0)
    return partial(
        _table, matrix, lambda rng: middle + rng.uniform(low, high, scores.shape) @ axes.T
    )


def lumps(matrix: Matrix, rng: np.random.Generator) -> Drawer:
    """Draw one lump with the columns' correlations, skew and rounding, but one hump in each.

    It is a Gaussian copula. Shuffling each column would lose the correlations and keep the humps.
    """
    numbers = _numbers(matrix)
    present = [column[~np.isnan(column)] for column in numbers.T]
    margins = [_rounded_like(one_humped(np.sort(spread_ties(own, rng))), own) for own in present]
    root = _correlation_root(numbers)

    def draw(rng: np.random.Generator) -> Floats:
        normals = rng.standard_normal((len(numbers), len(root))) @ root
        ranks = normals.argsort(axis=0).argsort(axis=0)
        drawn = np.full_like(numbers, np.nan)
        for j, margin in enumerate(margins):
            if len(margin):
                drawn[:, j] = margin[ranks[:, j] * len(margin) // len(numbers)]
        return drawn

    return partial(_table, matrix, draw)


def _correlation_root(numbers: Floats) -> Floats:
    """Return R such that R'R is the correlation of the Gaussians that lie behind the columns."""
    scores = np.zeros_like(numbers)
    for j, column in enumerate(numbers.T):
        seen = ~np.isnan(column)
        _, tie, counts = np.unique(column[seen], return_inverse=True, return_counts=True)
        quantiles = ndtri((np.arange(len(tie)) + 0.5) / len(tie))
        means = np.bincount(np.sort(tie), quantiles) / counts
        scores[seen, j] = means[tie]
    # Rounding and blanks keep only a share of each Gaussian's variance, and weaken correlations
    # by as much. Dividing by it restores them, and inflates the variances, which is then undone.
    kept = scores.var(axis=0).clip(min=_LEAST_KEPT)
    scores /= kept
    axes = principal_axes(scores)
    variances = (scores @ axes).var(axis=0) - (1 / kept - 1) @ axes**2
    return (axes * np.sqrt(variances.clip(min=0))).T


def _rounded_like(values: Floats, column: Floats) -> Floats:
    """Round to the column's finest step, or to its own values if it holds only a few."""
    held = np.unique(column)
    if len(held) > FEW_VALUES:
        step = np.diff(held).min()
        return values - (values - held[0] + step / 2) % step + step / 2
    return held[np.searchsorted((held[1:] + held[:-1]) / 2, values)]


def _numbers(matrix: Matrix) -> Floats:
    return matrix.values[:, ~matrix.is_category].astype(np.float64)


def _table(
    matrix: Matrix, draw: Callable[[np.random.Generator], Floats], rng: np.random.Generator
) -> Matrix:
    is_number = ~matrix.is_category
    values = np.empty_like(matrix.values)
    values[:, is_number] = draw(rng)
    np.copyto(values, np.nan, where=np.isnan(matrix.values))
    values[:, ~is_number] = rng.permuted(matrix.values[:, ~is_number], axis=0)
    return Matrix(values, matrix.columns)

"""How much each column varies: what balances numbers against categories."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.rows import Block, Rows
from covey.table.matrix import Column


class Spread(NamedTuple):
    """One column's weighted variance or Gini impurity, its range, and the weight of each level."""

    variation: float
    span: float
    level_weights: Floats


def measure_spreads(rows: Rows, columns: Sequence[Column]) -> list[Spread]:
    """Measure each column over the values present. Variances divide by the weight less 1."""
    n_levels = [None if column.kind == "number" else len(column.levels) for column in columns]
    by_column = zip(*rows.map_blocks(_spread_step, n_levels), strict=True)
    return [
        _of_numbers(np.array(parts)) if count is None else _of_levels(np.sum(parts, axis=0))
        for count, parts in zip(n_levels, by_column, strict=True)
    ]


def estimate_gamma(spreads: Sequence[Spread], columns: Sequence[Column]) -> float:
    """Return the numbers' mean variance over the categories' mean impurity, as clustMixType does."""
    is_number = np.array([column.kind == "number" for column in columns])
    variations = np.array([spread.variation for spread in spreads])
    numbers, categories = variations[is_number], variations[~is_number]
    return float(numbers.mean() / categories.mean()) if numbers.any() and categories.any() else 1.0


def _spread_step(block: Block, n_levels: list[int | None]) -> tuple[Floats, ...]:
    parts = []
    counted = block.weights > 0
    for values, count in zip(
        np.array(block.values.T, np.float64, order="C"), n_levels, strict=True
    ):
        kept, weights = (
            counted & (values == values if count is None else values >= 0),
            block.weights,
        )
        if not kept.all():
            values, weights = values[kept], weights[kept]
        if count is not None:
            parts.append(np.bincount(values.astype(np.intp), weights, count))
        elif len(values):
            mean = np.einsum("r,r", values, weights) / weights.sum()
            squares = np.einsum("r,r", (values - mean) ** 2, weights)
            parts.append(np.array([weights.sum(), mean, squares, values.min(), values.max()]))
        else:
            parts.append(np.array([0, 0, 0, np.inf, -np.inf]))
    return tuple(parts)


def _of_numbers(parts: Floats) -> Spread:
    weights, means, squares, lows, highs = parts.T
    if not (weight := weights.sum()):
        return Spread(0.0, 0.0, np.empty(0))
    squares = squares.sum() + weights @ (means - weights @ means / weight) ** 2
    # Weights that add up to 2 or less are shares, not counts of rows.
    return Spread(squares / max(weight - 1, weight / 2), highs.max() - lows.min(), np.empty(0))


def _of_levels(level_weights: Floats) -> Spread:
    weight = level_weights.sum()
    return Spread(1 - ((level_weights / weight) ** 2).sum() if weight else 0.0, 0.0, level_weights)

"""Tables like a given one but all one lump, against which the verdict measures its clusters."""

import numpy as np
from scipy.special import ndtr, ndtri

from covey.arrays import Floats, Ints
from covey.selection.axes import principal_axes, standardized
from covey.selection.columns import FEW_VALUES, one_humped, spread_ties
from covey.selection.levels import indicators, level_codes
from covey.table.matrix import Matrix

_LEAST_KEPT = 0.25
_FLAT = 0.01  # Of a column's variance. Shares rounded to whole percents stay below it.
_FLATTENINGS = 10
_BANDS = 30


class Lumps:
    """Keeps the numbers' correlations, skew, rounding and blanks, but gives each a single hump.

    It is a Gaussian copula. Shuffling each column would lose the correlations and keep the humps.
    A category follows the numbers as it did, but is otherwise independent of the others.
    """

    def __init__(self, matrix: Matrix, rng: np.random.Generator) -> None:
        self._matrix, self._is_number = matrix, ~matrix.is_category
        numbers = matrix.values[:, self._is_number].astype(np.float64)
        self._blank = np.isnan(numbers)
        self._margins = [_margin(column, rng) for column in numbers.T]
        self._root, self._flat = _correlation_root(numbers), _flat_directions(numbers)
        categories, scores = matrix.values[:, matrix.is_category], standardized(numbers)
        self._trends = _trends(scores, categories)
        self._by_trend = np.take_along_axis(categories, _order(scores @ self._trends, rng), axis=0)

    def draw(self, rng: np.random.Generator) -> Matrix:
        numbers = self._draw_numbers(rng)
        numbers[self._blank] = np.nan
        categories = np.empty_like(self._by_trend)
        order = _order(standardized(numbers) @ self._trends, rng)
        np.put_along_axis(categories, order, self._by_trend, axis=0)
        values = np.empty_like(self._matrix.values)
        values[:, self._is_number], values[:, ~self._is_number] = numbers, categories
        return Matrix(values, self._matrix.columns)

    def _draw_numbers(self, rng: np.random.Generator) -> Floats:
        """Sample the margins. Merely dealt out, they would not clump by chance as real ones do."""
        drawn = ndtr(rng.standard_normal((len(self._matrix), len(self._root))) @ self._root)
        for column, margin in zip(drawn.T, self._margins, strict=True):
            column[:] = margin.take((column * len(margin)).astype(np.intp), mode="clip")
        return _flattened(drawn, self._flat) if self._flat.size else drawn


def _margin(column: Floats, rng: np.random.Generator) -> Floats:
    """Return the column's values in order, moved into one hump and rounded as they were."""
    present = column[~np.isnan(column)]
    if not len(present):
        return np.zeros(1)
    smooth, held = one_humped(np.sort(spread_ties(present, rng))), np.unique(present)
    if len(held) <= FEW_VALUES:
        return held[np.searchsorted((held[1:] + held[:-1]) / 2, smooth)]
    step = np.diff(held).min()
    return smooth - (smooth - held[0] + step / 2) % step + step / 2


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
    root = (axes * np.sqrt(variances.clip(min=0))).T
    lengths = np.linalg.norm(root, axis=0)
    return root / np.where(lengths > 0, lengths, 1)


def _flat_directions(numbers: Floats) -> Floats:
    """Return, as columns, the directions in which the standardised rows do not vary.

    Shares that add up to 1 have one, and so does a total beside its parts. A copula blurs it.
    """
    whole = numbers[~np.isnan(numbers).any(axis=1)]
    if len(whole) <= 2 * numbers.shape[1]:  # So few rows lie flat by chance.
        return np.empty((numbers.shape[1], 0))
    scores = standardized(whole)
    axes = principal_axes(scores)
    return axes[:, (scores @ axes).var(axis=0) < _FLAT]


def _flattened(drawn: Floats, flat: Floats) -> Floats:
    """Reorder each column until the rows hardly vary in the `flat` directions."""
    ordered = np.sort(drawn, axis=0)
    for _ in range(_FLATTENINGS):
        scores = standardized(drawn)
        order = (scores - scores @ flat @ flat.T).argsort(axis=0, kind="stable")
        np.put_along_axis(drawn, order, ordered, axis=0)
    return drawn


def _trends(scores: Floats, categories: Floats) -> Floats:
    """Return, as a column for each category, the direction that best tells its levels apart."""
    trends = np.zeros((scores.shape[1], categories.shape[1]))
    inverse = np.linalg.pinv(scores, rtol=_FLAT) if trends.size else scores.T
    for j, cells in enumerate(categories.T):
        slopes = inverse @ indicators(level_codes(cells, np.ones(len(cells)))).T
        trends[:, j] = slopes @ principal_axes(scores @ slopes)[:, 0]
    return trends


def _order(keys: Floats, rng: np.random.Generator) -> Ints:
    """Sort each column's positions into bands by its keys, and at random within a band."""
    ranks = np.lexsort([rng.random(keys.shape), keys], axis=0).argsort(axis=0)
    return (ranks // max(len(keys) // _BANDS, 2) + rng.random(keys.shape)).argsort(axis=0)

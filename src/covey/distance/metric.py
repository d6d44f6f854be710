"""A metric fitted to a table: what it learned there, and the formula that follows."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.compute.rows import for_kernels
from covey.distance import formulas
from covey.distance.formulas import ABSOLUTE, CANBERRA, MISMATCH, PRESENCE, SQUARE, Formula
from covey.distance.gower import gower_terms
from covey.distance.points import Points
from covey.distance.precomputed import check_distances, check_square
from covey.errors import CoveyError, check_choice, check_number
from covey.table.matrix import Column, Matrix
from covey.table.saved import Saved

NAMES = (
    *("euclidean", "sqeuclidean", "manhattan", "chebyshev", "minkowski", "canberra", "binary"),
    *("cosine", "correlation", "gower", "precomputed"),
)
ALIASES = {"maximum": "chebyshev", "cityblock": "manhattan", "jaccard": "binary"}

_OPTIONS = {"minkowski": {"p"}, "gower": {"asymmetric_binary"}}
_MINKOWSKI = {1: "manhattan", 2: "euclidean", np.inf: "chebyshev"}
_TERMS = {"manhattan": ABSOLUTE, "canberra": CANBERRA, "binary": PRESENCE}
_STAND_IN_ROWS = 256
_LARGEST_VALUE = 1e140  # Sums of squares of larger ones overflow.


@dataclass(frozen=True, eq=False, repr=False)
class Metric:
    """A distance between rows, fitted to one table and able to measure new rows.

    `columns` are those of that table. `terms`, `factors` and `weights` have an entry for each
    column measured: only Gower's and the mixed distance measure a category as one column, and the
    others see its indicators. `stand_in` is the distance between rows that share no column.

    Examples
    --------
    >>> from covey.table.matrix import as_matrix
    >>> table = as_matrix({"age": [20, 30, 60], "town": ["Ely", "Ely", "Rye"]})
    >>> Metric.learn(table, "gower").points(table).condensed().tolist()
    [0.125, 1.0, 0.875]
    """

    name: str
    columns: tuple[Column, ...]
    terms: Ints
    factors: Floats
    weights: Floats
    power: float = 2.0
    stand_in: float = 0.0

    @classmethod
    def learn(cls, matrix: Matrix, name: str = "euclidean", **options: Any) -> "Metric":
        """Fit a named metric. Minkowski's takes `p`, and Gower's takes `asymmetric_binary`."""
        name, power = _read_name(name, options)
        if name == "precomputed":
            check_square(matrix.values)
        if name == "gower":
            weights = matrix.column_weights
            terms, factors = gower_terms(matrix, options.get("asymmetric_binary"))
        else:
            weights = factors = np.repeat(matrix.column_weights, _widths(matrix.columns))
            terms = np.full(len(weights), _TERMS.get(name, SQUARE))
        if not weights.any():
            raise CoveyError("Every column has weight 0, so there is nothing to measure.")
        metric = cls(name, matrix.columns, terms, factors, weights, power)
        return (
            replace(metric, stand_in=metric._mean_distance(matrix)) if matrix.has_blanks else metric
        )

    @classmethod
    def mixed(cls, numbers: str, is_category: Bools, weights: Floats) -> "Metric":
        """Return the weighted sum of mismatches and of "sqeuclidean" or "manhattan" terms.

        A blank adds nothing. These are the distances of k-prototypes.
        """
        check_choice("numbers", numbers, ("sqeuclidean", "manhattan"))
        terms = np.where(is_category, MISMATCH, _TERMS.get(numbers, SQUARE))
        weights = np.array(weights, dtype=np.float64)
        return cls("mixed", (), terms, weights, weights)

    def __repr__(self) -> str:
        return f"Metric({self.name!r})"

    def points(self, matrix: Matrix, *, keep_undefined: bool = False) -> Points:
        """Make rows ready to be measured. For "precomputed" they hold distances to the fitted rows.

        With `keep_undefined`, rows that share no column are at distance NaN, not `stand_in`.
        """
        matrix = self._aligned(matrix)
        if self.name == "precomputed":
            check_distances(matrix.values)
            return Points.of_table(matrix.values)
        return self._points(self._values(matrix), np.nan if keep_undefined else self.stand_in)

    def keep(self, points: Points) -> Points:
        """Return fitted points to measure new rows to, without a precomputed matrix behind them."""
        return self._points(points.values, self.stand_in)

    def export_state(self) -> dict[str, Any]:
        fields = "name", "columns", "terms", "factors", "weights", "power", "stand_in"
        return {field: getattr(self, field) for field in fields}

    @classmethod
    def import_state(cls, state: Saved) -> "Metric":
        """Check and take back what `export_state` gave."""
        name = state.choice("name", (*NAMES, "mixed"))
        columns = () if name == "mixed" else state.columns("columns")
        width = {"mixed": None, "gower": len(columns)}.get(name, sum(_widths(columns)))
        terms = state.ints("terms", (width,), below=CANBERRA + 1)
        factors, weights = (
            state.floats(key, terms.shape, least=0) for key in ("factors", "weights")
        )
        power, stand_in = state.number("power"), state.number("stand_in", least=0)
        if power <= 0:
            state.refuse("power", "above 0")
        if not weights.any():
            state.refuse("weights", "above 0 for some column")
        return cls(name, columns, terms, factors, weights, power, stand_in)

    def import_points(self, state: Saved, key: str) -> Points:
        """Check and take back the saved `values` of some fitted points, to measure new rows to."""
        if self.name == "precomputed":
            return self._points(state.ints(key, (None, 1), below=len(self.columns)), self.stand_in)
        values = state.floats(key, (None, int(np.count_nonzero(self.weights))), blanks=True)
        return self._points(values, self.stand_in)

    def _aligned(self, matrix: Matrix) -> Matrix:
        """Return the rows in the form that the metric was fitted on."""
        if self.columns and matrix.columns != self.columns:
            plain = matrix.euclidean()
            matrix = plain if plain.columns == self.columns else matrix
        expected = len(self.columns or self.terms)
        if len(matrix.columns) != expected:
            raise CoveyError(
                f"These rows have {len(matrix.columns)} columns, but the {self.name} distance was "
                f"fitted on {expected}. Give it the same columns."
            )
        return matrix

    def _values(self, matrix: Matrix) -> Floats:
        values: Floats = np.asarray(matrix.values, dtype=np.float64)
        if self.name not in ("gower", "mixed") and any(c.kind == "category" for c in self.columns):
            unweighted = tuple(replace(column, weight=1.0) for column in self.columns)
            values = Matrix(values, unweighted).euclidean().values
        if (is_presence := self.terms == PRESENCE).any():
            values = np.where(is_presence, np.abs(np.sign(values)), values)
        if not self.weights.all():
            values = values[:, self.weights > 0]
        return _directions(values, self.name == "correlation") if self._is_angle else values

    def _points(self, values: Floats | Ints, undefined: float) -> Points:
        floats = for_kernels(values.astype(np.float64, copy=False))
        has_blanks = bool(np.isnan(floats.min(initial=0)))
        extremes = (extreme.reduce(floats, axis=None, initial=0) for extreme in (np.fmin, np.fmax))
        if abs(largest := max(extremes, key=abs)) > _LARGEST_VALUE:
            raise CoveyError(f"The value {largest:g} is too large to measure. Rescale its column.")
        return Points(floats, partial(self._formula, undefined), has_blanks)

    def _formula(self, undefined: float, has_blanks: bool) -> Formula:
        terms, factors, weights = self._measured
        if self.name == "chebyshev":
            return formulas.Largest(weights, undefined)
        if self.name == "minkowski":
            return formulas.Power(weights, self.power, undefined)
        if self._is_angle:
            return formulas.Angle(weights, self.name == "correlation", undefined)
        root = self.name == "euclidean"
        if not has_blanks and self.name != "gower" and self._is_plain:
            is_wide = len(terms) > formulas.WIDE_COLUMNS
            return (formulas.WideSquares if is_wide else formulas.Squares)(root)
        full_weight = {"mixed": 0.0, "gower": 1.0, "binary": 1.0}.get(self.name)
        if full_weight is None:
            # Added in the kernel's order, so that complete rows are scaled by exactly 1.
            full_weight = float(weights.cumsum()[-1])
        return formulas.Sum(terms, factors, weights, full_weight, root, has_blanks, undefined)

    @cached_property
    def _measured(self) -> tuple[Ints, Floats, Floats]:
        """The terms, factors and weights of the columns that count."""
        kept = self.weights > 0
        terms = for_kernels(self.terms[kept].astype(np.intp))
        factors = for_kernels(self.factors[kept].astype(np.float64))
        return terms, factors, for_kernels(self.weights[kept].astype(np.float64))

    @cached_property
    def _is_plain(self) -> bool:
        terms, factors, _ = self._measured
        return bool((terms == SQUARE).all() and (factors == 1).all())

    @property
    def _is_angle(self) -> bool:
        return self.name in ("cosine", "correlation")

    def _mean_distance(self, matrix: Matrix) -> float:
        rows = matrix.take(slice(None, None, len(matrix) // _STAND_IN_ROWS + 1))
        distances = self.points(rows, keep_undefined=True).condensed()
        defined = distances[~np.isnan(distances)]
        return float(defined.mean()) if defined.any() else 1.0


def _read_name(name: str, options: dict[str, Any]) -> tuple[str, float]:
    """Return a metric's main name, and Minkowski's power."""
    name = ALIASES.get(name, name) if isinstance(name, str) else name
    check_choice("metric", name, NAMES)
    for option in options:
        if option not in _OPTIONS.get(name, ()):
            raise CoveyError(
                f"metric={name!r} has no option {option!r}. Only 'minkowski' (p) and 'gower' "
                "(asymmetric_binary) take one."
            )
    if name != "minkowski":
        return name, 2.0
    power = options.get("p", 2)
    power = power if power == np.inf else check_number("p", power, strict=True)
    return (_MINKOWSKI[power], 2.0) if power in _MINKOWSKI else (name, power)


def _widths(columns: tuple[Column, ...]) -> list[int]:
    """Count the columns that each one becomes in `Matrix.euclidean`."""
    return [len(column.common) if column.kind == "category" else 1 for column in columns]


def _directions(values: Floats, centered: bool) -> Floats:
    """Move and scale each row in ways that change no angle, so that its sums keep their digits."""
    if centered:
        values = values - np.fmin.reduce(values, axis=1, keepdims=True)
    largest = np.fmax.reduce(np.abs(values), axis=1, keepdims=True)
    return values / np.where(largest > 0, largest, 1)

"""One clustered column: from a table's cells to the numbers that methods see, and back."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.table.absurd import Bounds
from covey.table.cells.markers import UNTICKED, is_no_answer
from covey.table.cells.text import as_text, fold
from covey.table.matrix import UNSEEN, Column
from covey.table.saved import Saved

Transform = Literal["none", "log", "log1p"]
_YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "t", "1"), True),
    **dict.fromkeys(("no", "n", "false", "f", "0"), False),
}
_LARGEST = float(np.finfo(np.float64).max)
_SMALLEST = float(np.finfo(np.float64).smallest_subnormal)


@dataclass(frozen=True)
class Feature:
    """A column with its transform, its scaling and, for numbers, its sound range.

    `blanks` are the numbers that the table wrote for a blank.
    """

    column: Column
    center: float = 0.0
    spread: float = 1.0
    transform: Transform = "none"
    bounds: Bounds | None = None
    blanks: tuple[float, ...] = ()

    @property
    def name(self) -> Hashable:
        return self.column.name

    @property
    def encoded_column(self) -> Column:
        """The column as methods see it, where an order is a number."""
        if self.column.kind == "category":
            return self.column
        return Column(self.name, weight=self.column.weight)

    def codes_of(self, cells: pd.Series) -> tuple[Floats, list[str]]:
        """Return each cell's position among the levels, and the levels never seen before."""
        codes, found = cells.factorize()
        positions = [self._position(level) for level in found.tolist()]
        unseen = [as_text(level) for level, at in zip(found, positions, strict=True) if at is None]
        unknown = UNSEEN
        if self.column.kind == "ordered":  # An unknown level has no place in an order.
            unknown, unseen = np.nan, [level for level in unseen if not is_no_answer(level)]
        blank = self._exact.get(UNTICKED, np.nan)
        by_code = np.array([*(unknown if at is None else at for at in positions), blank])
        return by_code[codes], unseen

    def transformed(self, values: Floats) -> Floats:
        if self.transform == "none" or self.bounds is None:
            return values
        # New rows may go below zero, where there is no logarithm.
        if self.transform == "log":
            return np.log(np.where(values <= 0, self.bounds.low, values))
        return np.log1p(np.maximum(values, 0))

    def scaled(self, values: Floats) -> Floats:
        return (self.transformed(values) - self.center) / self.spread

    def decode(self, scaled: Floats) -> Any:
        """Return values in the column's own units or levels."""
        values = scaled * self.spread + self.center
        if self.column.kind == "ordered":
            values = np.clip(values, 0, len(self.column.levels) - 1)
        if self.transform != "none":
            values = np.exp(values) if self.transform == "log" else np.expm1(values)
        return self.column.decode(values)

    def export_state(self) -> dict[str, Any]:
        state = {"center": self.center, "spread": self.spread, "transform": self.transform}
        if self.bounds is None:
            return state
        # JSON has no infinity.
        finite = {key: np.clip(at, -_LARGEST, _LARGEST) for key, at in asdict(self.bounds).items()}
        return {**state, "bounds": finite, "blanks": self.blanks}

    @classmethod
    def import_state(cls, column: Column, saved: Saved) -> "Feature":
        transform = saved.choice(
            "transform", get_args(Transform) if column.kind == "number" else ["none"]
        )
        center, spread = saved.number("center"), saved.number("spread", least=_SMALLEST)
        if column.kind != "number":
            if not column.levels or (column.kind == "category" and (center, spread) != (0, 1)):
                saved.refuse("center", "0, with a spread of 1 and some levels, for a category")
            return cls(column, center, spread)
        ends = saved.part("bounds")
        floor = ends.number("floor")
        low = ends.number("low", least=max(floor, _SMALLEST) if transform == "log" else floor)
        high = ends.number("high", least=low)
        bounds = Bounds(low, high, floor, ends.number("ceiling", least=high), ends.numbers("codes"))
        return cls(column, center, spread, transform, bounds, saved.numbers("blanks"))

    def _position(self, level: Any) -> int | None:
        if level in self._exact:
            return self._exact[level]
        return next((self._alike[key] for key in _keys(level) if key in self._alike), None)

    @cached_property
    def _exact(self) -> dict[Any, int]:
        return {level: position for position, level in enumerate(self.column.levels)}

    @cached_property
    def _alike(self) -> dict[Any, int | None]:
        """The levels by spelling and by value. A key that two levels share settles nothing."""
        alike: dict[Any, int | None] = {}
        for level, position in self._exact.items():
            for key in _keys(level):
                alike[key] = None if key in alike else position
        return alike | self._answers()

    def _answers(self) -> dict[str, int]:
        """If the levels are a yes and a no, give the position for each spelling of those."""
        meanings = [_YES_OR_NO.get(fold(level)) for level in self.column.levels]
        if meanings not in ([True, False], [False, True]):
            return {}
        return {word: meanings.index(meaning) for word, meaning in _YES_OR_NO.items()}


def _keys(level: Any) -> list[Any]:
    """List what a level may be known by, since another reader may make 7 of ``007``."""
    spelling = fold(level)
    with suppress(ValueError):
        return [spelling, float(spelling.replace(",", "."))]
    return [spelling]

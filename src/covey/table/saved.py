"""Reads the parts of a saved model, trusting nothing: no unchecked value reaches a kernel."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any, NoReturn, TypeVar, cast, get_args

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.table.matrix import Column, Kind

Value = TypeVar("Value")
Shape = tuple[int | None, ...]


def to_json(value: Any) -> Any:
    """Return nested dicts, lists, arrays and columns as plain JSON values, with null for NaN."""
    if isinstance(value, Column):
        return to_json(asdict(value))
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isnan(value).any():
        return np.where(np.isnan(value), cast(Any, None), value).tolist()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return value


class Saved:
    """One JSON object of a model file. Each reader returns a checked value, or refuses."""

    def __init__(self, content: object, path: str = "model") -> None:
        self.path = path
        if not isinstance(content, dict):
            raise CoveyError(f"The model file is damaged: {path} must be an object.")
        self.content = content

    def refuse(self, key: str, expected: str) -> NoReturn:
        raise CoveyError(f"The model file is damaged: {self.path}.{key} must be {expected}.")

    def has(self, key: str) -> bool:
        return self.content.get(key) is not None

    def value(self, key: str, kind: type[Value]) -> Value:
        """Read a str, int, bool, list or dict."""
        value = self.content.get(key)
        if type(value) is not kind:
            self.refuse(key, f"of type {kind.__name__}")
        return value

    def choice(self, key: str, choices: Collection[str]) -> Any:
        if self.value(key, str) not in choices:
            self.refuse(key, f"one of {', '.join(choices)}")
        return self.content[key]

    def number(self, key: str, least: float = -np.inf) -> float:
        return float(self.floats(key, (), least=least))

    def numbers(self, key: str) -> tuple[float, ...]:
        """Read a list of numbers that may be empty or absent."""
        is_given = self.has(key) and self.value(key, list)
        return tuple(self.floats(key, (None,)).tolist()) if is_given else ()

    def floats(
        self, key: str, shape: Shape, *, blanks: bool = False, least: float = -np.inf
    ) -> Floats:
        """Read a finite array that is not empty. None in `shape` stands for any length."""
        try:
            array = np.array(self.content[key], dtype=np.float64)
        except (KeyError, TypeError, ValueError, OverflowError):
            self.refuse(key, "numbers")
        fits = array.ndim == len(shape) and all(
            wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True)
        )
        if not fits or array.size == 0:
            self.refuse(key, f"of shape {shape}".replace("None", "n") if shape else "one number")
        if np.isinf(array).any() or (np.isnan(array).any() and not blanks):
            self.refuse(key, "finite")
        if (array < least).any():
            self.refuse(key, f"{least} or more")
        return array

    def ints(self, key: str, shape: Shape, *, below: int, least: int = 0) -> Ints:
        array = self.floats(key, shape, least=least)
        if (array != np.rint(array)).any() or (array >= below).any():
            self.refuse(key, f"whole numbers below {below}")
        return array.astype(np.intp)

    def part(self, key: str) -> "Saved":
        return Saved(self.content.get(key), f"{self.path}.{key}")

    def parts(self, key: str) -> list["Saved"]:
        items = enumerate(self.value(key, list))
        return [Saved(item, f"{self.path}.{key}[{position}]") for position, item in items]

    def columns(self, key: str) -> tuple[Column, ...]:
        columns = tuple(part._column() for part in self.parts(key))
        if not columns:
            self.refuse(key, "at least one column")
        return columns

    def _column(self) -> Column:
        name, levels = self.content.get("name"), self.value("levels", list)
        if not isinstance(name, str | int | float):
            self.refuse("name", "text or a number")
        plain = all(isinstance(level, str | int | float) and level == level for level in levels)
        if not plain or len(set(levels)) != len(levels):
            self.refuse("levels", "different texts or numbers")
        common = (
            self.value("common", list) and self.ints("common", (None,), below=len(levels)).tolist()
        )
        kind = self.choice("kind", get_args(Kind))
        return Column(name, kind, tuple(levels), tuple(common), self.number("weight", least=0))

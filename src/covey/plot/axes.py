"""A column as an axis, names down the side of a figure, and grids of panels."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.plot.subject import Sample
from covey.plot.text import LEAST_MARKED, label, wrapped
from covey.plot.theme import INK, Part

_DIGITS = 6
_MOST_TICKS = 25
_MOST_UNIT_TICKS = 5
_JITTER = 0.28
_MILLISECONDS = 1000


@dataclass(frozen=True, eq=False)
class Axis:
    """Where some rows lie along one column. A level's rows are spread around its position.

    The kind "place" is a position on the page, which means nothing to the reader.
    """

    name: Hashable
    kind: str
    values: Floats
    levels: tuple[Any, ...] = ()

    @classmethod
    def of(cls, sample: Sample, name: Hashable) -> "Axis":
        variable = sample.variable(name)
        if variable.levels:
            # Each column has its own seed, or two categories would make diagonal streaks.
            rng = np.random.default_rng(sample.subject.table.columns.get_loc(name))
            spread = rng.uniform(-_JITTER, _JITTER, len(sample)).round(2)
            return cls(name, variable.kind, variable.values + spread, variable.levels)
        unit = _MILLISECONDS if variable.kind == "date" else 1
        return cls(name, variable.kind, rounded(variable.values * unit))

    def position(self, cell: Any) -> float:
        """Return where a value of the column lies, or NaN if it has no place on the axis."""
        if self.levels:
            return next((j for j, level in enumerate(self.levels) if level == cell), np.nan)
        return float(cell) if self.kind == "number" and isinstance(cell, Real) else np.nan

    def reaching(self, cell: Any) -> "Axis":
        """Return the axis with one more value, so that its ticks suit that too."""
        return replace(self, values=np.append(self.values, self.position(cell)))

    def layout(self, width: int = 40) -> Part:
        """Return the axis, with a title in lines of `width` letters."""
        axis: Part = {"title": {"text": wrapped(column_title(self.name), width)}}
        if self.levels:
            step = math.ceil(len(self.levels) / _MOST_TICKS)
            axis["tickvals"] = list(range(0, len(self.levels), step))
            axis["ticktext"] = [label(level, 16) for level in self.levels[::step]]
        elif self.kind == "number":
            axis |= self._number_ticks()
        return {**axis, "type": "date" if self.kind == "date" else "linear"}

    def hover(self, letter: str) -> str:
        """Return this axis's line in a hover label. A level's tick already says it all."""
        style = "" if self.kind == "date" else ":,.7~r" if self._is_large else ":.7~r"
        is_told = self.levels or self.kind == "place"
        return "" if is_told else f"<br>{label(self.name)}: %{{{letter}{style}}}"

    @property
    def _is_large(self) -> bool:
        return bool((np.abs(self.values) >= LEAST_MARKED).any())

    def _number_ticks(self) -> Part:
        """Keep ticks off the halves between a few whole numbers, and commas out of years."""
        known = self.values[np.isfinite(self.values)]
        if not len(known) or self._is_large:
            return {}
        if np.ptp(known) <= _MOST_UNIT_TICKS and not (known % 1).any():
            return {"dtick": 1}
        return {"tickformat": ".6~f"} if np.abs(known).max() >= 1000 else {}


def column_title(name: Hashable) -> str:
    return name if isinstance(name, str) else f"Column {name}"


def rounded(values: Floats, digits: int = _DIGITS) -> Floats:
    """Drop the digits that are far finer than the values' spread, which only fill the page."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return values
    spread = np.median(np.abs(finite - np.median(finite))) or np.ptp(finite)
    decimals = digits - math.ceil(math.log10(spread)) if spread else math.inf
    return values.round(max(int(decimals), 0)) if decimals < 300 else values


def xy(points: Floats, digits: int = 4) -> Part:
    """Return a trace's x and y from an array of pairs."""
    return {"x": rounded(points[:, 0], digits), "y": rounded(points[:, 1], digits)}


def titled(text: str, **parts: Any) -> Part:
    return {"title": {"text": text}, **parts}


def names_down(texts: Sequence[str], positions: Iterable[float] | None = None) -> Part:
    """Return a y axis with a label on each line, from the top.

    The lines are numbered, since Plotly would merge two categories that have the same label.
    """
    ticks = list(range(len(texts)) if positions is None else positions)
    return {
        "tickvals": ticks,
        "ticktext": list(texts),
        "tickfont": {"size": 11, "color": INK},
        "range": [max(ticks, default=0) + 0.6, -0.6],
        "showgrid": False,
        "fixedrange": True,
    }


@dataclass(frozen=True)
class Panel:
    """One pair of axes in a grid, numbered from 1."""

    number: int
    x: tuple[float, float]
    y: tuple[float, float]

    @property
    def refs(self) -> Part:
        """What puts a trace in this panel."""
        return {"xaxis": self.ref("x"), "yaxis": self.ref("y")}

    def ref(self, letter: str) -> str:
        return letter if self.number == 1 else f"{letter}{self.number}"

    def axes(self, x: Part, y: Part) -> Part:
        suffix = self.ref("x")[1:]
        return {
            f"xaxis{suffix}": {**x, "domain": self.x, "anchor": self.ref("y")},
            f"yaxis{suffix}": {**y, "domain": self.y, "anchor": self.ref("x")},
        }

    def text(self, text: str, *, above: bool = False, **parts: Any) -> Part:
        """Return an annotation in the middle of the panel, or a heading above it."""
        return {
            "text": text,
            "xref": "paper",
            "yref": "paper",
            "x": sum(self.x) / 2,
            "y": self.y[1] if above else sum(self.y) / 2,
            "xanchor": "center",
            "yanchor": "bottom" if above else "middle",
            "showarrow": False,
            **parts,
        }


def grid(count: int, across: int, gap: tuple[float, float]) -> list[Panel]:
    """Lay out panels row by row. `gap` is the space between them, as shares of a panel's size."""
    counts = (across, math.ceil(count / across))
    spans = []
    for n, share in zip(counts, gap, strict=True):
        size = 1 / (n + (n - 1) * share)
        starts = np.arange(n) * size * (1 + share)
        spans.append([(round(start, 4), round(start + size, 4)) for start in starts.tolist()])
    return [Panel(j + 1, spans[0][j % across], spans[1][-1 - j // across]) for j in range(count)]

"""A figure as plain data, which the report embeds as it is and `covey.plot` hands to Plotly.

Importing Plotly's classes and validating a figure cost more than a whole report does.
"""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ParamSpec

from covey.plot.text import wrapped
from covey.plot.theme import MUTED, TEMPLATE, Part

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

P = ParamSpec("P")

_NOTE_WIDTH = 105
_NOTE_LINE = 16
_TITLE_HEIGHT = 56
_LEGEND_LINE = 21
_MOST_LEGEND_LINES = 10
_LONGEST_BESIDE = 20


@dataclass(eq=False)
class Chart:
    """Traces and a layout, with a title and a note on what was left out, both as plain text.

    A chart that is unreadable when narrow has a `least_width`. One that may grow shorter as it
    narrows has an `aspect`: its greatest height over its width.
    """

    title: str
    data: list[Part]
    layout: Part
    note: str = ""
    height: int = 420
    least_width: int = 0
    aspect: float | None = None
    frames: list[Part] = field(default_factory=list)

    @property
    def legend(self) -> list[Part]:
        """The traces that have an entry in the legend."""
        return [trace for trace in self.data if trace.get("showlegend")]

    def to_figure(self) -> "Figure":
        from plotly.graph_objects import Figure

        note = wrapped(self.note, _NOTE_WIDTH, lines=3)
        top = _TITLE_HEIGHT + (_NOTE_LINE * (1 + note.count("<br>")) if note else 0)
        margin = self.layout.get("margin", {})
        title = {
            "text": wrapped(self.title, _NOTE_WIDTH, lines=1),
            "subtitle": {"text": note, "font": {"size": 11, "color": MUTED}},
            "font": {"size": 16, "weight": 600},
            "x": 0.02,
            "y": 1,
            "yanchor": "top",
            "pad": {"t": 18},
        }
        legend, below = self._placed_legend()
        layout = {
            **self.layout,
            "template": TEMPLATE,
            "title": title,
            "height": top + self.height + below,
            "legend": legend,
            "margin": {**margin, "t": top + margin.get("t", 0)},
            "showlegend": bool(self.legend),
        }
        data = [{"showlegend": False, **trace} for trace in self.data]
        return Figure(data, layout, self.frames)

    def _placed_legend(self) -> tuple[Part, int]:
        """Put long names under the plot, which they would squeeze; say what height that adds."""
        longest = max((len(trace.get("name", "")) for trace in self.legend), default=0)
        if longest <= _LONGEST_BESIDE:
            return {}, 0
        lines = min(len(self.legend), _MOST_LEGEND_LINES * 2) // 2 + 1
        place = {"orientation": "h", "yref": "container", "y": 0.01, "yanchor": "bottom", "x": 0}
        return place | {"traceorder": "normal", "font": {"size": 11}}, _LEGEND_LINE * lines


def figure(draw: Callable[P, Chart]) -> "Callable[P, Figure]":
    """Make the public form of a function that returns a `Chart`."""

    @functools.wraps(draw)
    def public(*args: P.args, **kwargs: P.kwargs) -> "Figure":
        return draw(*args, **kwargs).to_figure()

    public.__module__ = "covey.plot"
    signature = inspect.signature(draw).replace(return_annotation="Figure")
    public.__signature__ = signature  # type: ignore[attr-defined]
    return public


def sentences(*parts: str) -> str:
    """Join the parts of a note that are not empty."""
    return " ".join(filter(None, parts))

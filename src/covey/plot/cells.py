"""A map's units as true squares or hexagons."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.plot.axes import rounded
from covey.plot.chart import Chart
from covey.plot.geometry import joined
from covey.plot.theme import (
    HIDDEN_AXIS,
    INK,
    PAPER,
    RULE,
    SEQUENTIAL,
    Part,
    channels,
    color_bar,
    color_scale,
)

_SHADES = 40
_LEAST_CELL, _LARGEST_CELL = 18, 64


@dataclass(frozen=True, eq=False)
class Cells:
    """The centres of a grid's units, and the corners of one cell around the origin."""

    centers: Floats
    corners: Floats

    @classmethod
    def of(cls, grid: Any) -> "Cells":
        sides = 6 if grid.topology == "hexagonal" else 4
        angles = (np.arange(sides + 1) - 0.5) * 2 * np.pi / sides
        corners = np.column_stack([np.cos(angles), np.sin(angles)]) / (2 * np.cos(np.pi / sides))
        return cls(grid.points, corners)

    def filled(self, units: Any, color: str, edge: str = PAPER) -> Part:
        """Return one trace that paints some units."""
        trace = outlines(joined(self.centers[units, None] + self.corners), edge, 1)
        return trace | {"fill": "toself", "fillcolor": color}

    def shaded(self, values: Floats, title: str) -> list[Part]:
        """Paint each unit by its value, leaving those with none empty."""
        known = np.isfinite(values)
        low, high = (values[known].min(), values[known].max()) if known.any() else (0, 1)
        shades = np.rint((values - low) / ((high - low) or 1) * _SHADES)
        traces = [self.filled(~known, PAPER, RULE)]
        for shade in np.unique(shades[known]):
            traces.append(self.filled(shades == shade, _blend(shade / _SHADES)))
        scale = {"color": rounded(values[known], 4), "colorscale": color_scale(SEQUENTIAL)}
        scale |= {"cmin": low, "cmax": high if high > low else low + 1}
        hover = self.hover(np.flatnonzero(known), "%{marker.color:,.4~r}")
        hover["marker"] |= scale | {"colorbar": color_bar(title)}
        return [*traces, hover]

    def hover(self, units: Ints, text: str) -> Part:
        """Return invisible points that answer the pointer."""
        x, y = self.centers[units].round(2).T
        return {
            "type": "scatter",
            "mode": "markers",
            "x": x,
            "y": y,
            "customdata": units,
            "marker": {"opacity": 0},
            "hovertemplate": f"Unit %{{customdata}}<br><b>{text}</b><extra></extra>",
        }

    def borders(self, labels: Ints) -> Part:
        """Draw the edges between neighbouring units of different clusters."""
        edges = (
            np.stack([self.corners[:-1], self.corners[1:]], axis=1) + self.centers[:, None, None]
        )
        # Two cells share an edge exactly when it has the same midpoint in both.
        _, edge = np.unique(edges.sum(axis=2).reshape(-1, 2).round(4), axis=0, return_inverse=True)
        order = np.argsort(edge.ravel(), kind="stable")
        owners = labels.repeat(edges.shape[1])[order]
        between = (np.diff(edge.ravel()[order]) == 0) & (np.diff(owners) != 0)
        return outlines(joined(edges.reshape(-1, 2, 2)[order[1:][between]]), INK, 2.2)

    def chart(self, title: str, traces: list[Part], note: str = "") -> Chart:
        margin = self.corners.max(axis=0) + 0.06
        low, high = self.centers.min(axis=0) - margin, self.centers.max(axis=0) + margin
        x, y = (
            HIDDEN_AXIS | {"range": [start, stop], "constrain": "domain"}
            for start, stop in zip(low.tolist(), high.tolist(), strict=True)
        )
        across, down = high - low
        height = int(down * np.clip(min(420 / down, 640 / across), _LEAST_CELL, _LARGEST_CELL))
        layout = {"xaxis": x, "yaxis": y | {"scaleanchor": "x"}, "margin": {"l": 12, "b": 12}}
        return Chart(title, traces, layout, note, max(height, 160), aspect=max(down / across, 0.4))


def outlines(path: Floats, color: str, width: float) -> Part:
    x, y = path.round(2).T
    line = {"color": color, "width": width}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}


def _blend(share: float) -> str:
    stops = np.linspace(0, 1, len(SEQUENTIAL))
    mixed = (np.interp(share, stops, part) for part in zip(*map(channels, SEQUENTIAL), strict=True))
    return "rgb({:.0f},{:.0f},{:.0f})".format(*mixed)

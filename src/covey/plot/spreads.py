"""How each number is spread within each cluster."""

import math
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.plot.axes import Axis, grid, names_down, rounded
from covey.plot.chart import Chart, sentences
from covey.plot.geometry import density
from covey.plot.inputs import subject_of
from covey.plot.subject import MOST_CLUSTERS, Sample
from covey.plot.text import label
from covey.plot.theme import HIDDEN_AXIS, Part, translucent

_MOST_COLUMNS = 9
_GRID_POINTS = 100
_PADDING = 0.08
# A spike is cut off at this many times the usual peak, so that the other curves stay visible.
_TALLEST_PEAK = 3
_RIDGE_HEIGHT = 0.92


def densities(
    data: Any,
    labels: Any = None,
    *,
    columns: Iterable[Hashable] | None = None,
    facets: bool = False,
) -> Chart:
    """Draw the density of each column in each cluster.

    Parameters
    ----------
    columns : list of column names, optional
        By default up to nine numbers.
    facets : bool
        Give each cluster a line of its own, with curves of equal height, instead of overlaying.

    Examples
    --------
    >>> from covey import plot
    >>> figure = plot.densities({"age": [21, 24, 23, 60, 66, 62]}, [0, 0, 0, 1, 1, 1])
    >>> [trace.name for trace in figure.data]
    ['Cluster 0', 'Cluster 1']
    """
    subject = subject_of(data, labels)
    names, note = subject.choose(columns, _MOST_COLUMNS, ("number",))
    sample = subject.sample()
    clusters = [cluster for cluster, _ in sample.groups[:MOST_CLUSTERS]]
    across = 2 if len(names) == 4 else min(len(names), 3)
    tall = max(22 * len(clusters), 110) if facets else 130
    height = (tall + 75) * math.ceil(len(names) / across)
    note = sentences(note, sample.note, subject.clusters_note)
    chart = Chart("Each column by cluster", [], {"margin": {"l": 24}}, note, height)
    for j, panel in enumerate(grid(len(names), across, (0.1, 80 / tall))):
        axis = Axis.of(sample, names[j])
        traces, y = density_curves(sample, axis.values, facets=facets, legend=j == 0)
        if facets:
            y |= names_down([cluster.tick for cluster in clusters]) | {"showgrid": True}
            y["range"] = [len(clusters) - 0.9, -1]
        chart.data += [trace | panel.refs for trace in traces]
        chart.layout |= panel.axes(axis.layout(30) | {"nticks": 6, "tickangle": 0}, y)
    return chart


def density_curves(
    sample: Sample, values: Floats, *, facets: bool = False, legend: bool = False
) -> tuple[list[Part], Part]:
    """Return a filled curve for each cluster, and the y axis that suits them."""
    least = sample.subject.least_rows
    steps = _steps(values, least)
    traces, peaks = [], []
    for line, (cluster, rows) in enumerate(sample.groups[:MOST_CLUSTERS]):
        own = values[rows][np.isfinite(values[rows])]
        if len(own) < least or not len(steps):
            continue
        heights = np.pad(density(own, steps), 1)
        peaks.append(heights.max())
        if facets:
            heights = line - heights * _RIDGE_HEIGHT / (heights.max() or 1)
        trace = cluster.trace(
            legend=legend,
            mode="lines",
            x=rounded(np.pad(steps, 1, mode="edge"), 3),
            y=heights.round(3) if facets else _significant(heights),
            line={"color": cluster.color, "width": 1.3},
            fill="toself",
            fillcolor=translucent(cluster.color, 0.5 if facets else 0.25),
            hoveron="fills",
            hoverinfo="text",
            text=label(cluster.title),
        )
        traces.append(trace)
    if facets or not peaks:
        return traces, {}
    top = min(max(peaks), _TALLEST_PEAK * float(np.median(peaks)))
    return traces, HIDDEN_AXIS | {"range": [0, 1.05 * top]}


def _steps(values: Floats, least: int) -> Floats:
    """Return an even grid over the values, or, to hide individuals, over all but the extremes."""
    known = np.sort(values[np.isfinite(values)])
    if len(known) < 2 * least - 1:
        return known[:0]
    low, high = known[least - 1], known[-least]
    margin = _PADDING * (high - low or abs(high) or 1)
    return np.linspace(low - margin, high + margin, _GRID_POINTS)


def _significant(heights: Floats) -> Floats:
    return heights.round(3 - math.floor(math.log10(heights.max() or 1)))

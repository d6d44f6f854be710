"""Every pair of columns: scatter plots in a grid, and correlations."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.explain.correlation import correlate
from covey.plot import marks
from covey.plot.axes import Axis, Panel, column_title, grid, names_down, xy
from covey.plot.chart import Chart, sentences
from covey.plot.geometry import density, normal_ellipse, smooth
from covey.plot.inputs import subject_of
from covey.plot.spreads import density_curves
from covey.plot.subject import Sample
from covey.plot.text import label, wrapped
from covey.plot.theme import (
    DIVERGING,
    HIDDEN_AXIS,
    INK,
    MUTED,
    RULE,
    SLATE,
    Part,
    color_bar,
    color_scale,
    translucent,
)
from covey.table.roles import FEATURE_KINDS

_MOST_PANEL_COLUMNS = 8
_MOST_PAIR_COLUMNS = 5
_MOST_CORRELATED = 30
_MOST_WRITTEN = 12
_MOST_MARKS = 12_000
_LEAST_POINTS = 400
_FRAME = {"showline": True, "mirror": True, "linecolor": RULE, "showgrid": False, "nticks": 4}


def pairs_panel(
    data: Any,
    labels: Any = None,
    *,
    columns: Iterable[Hashable] | None = None,
    correlation: str = "pearson",
) -> Chart:
    """Show each column's histogram, each pair's scatter and its correlation: R's pairs.panels.

    A scatter has a smoother, and the ellipse at one standard deviation.

    Parameters
    ----------
    columns : list of column names, optional
        By default up to eight numbers.
    correlation : {"pearson", "spearman", "kendall"}

    Examples
    --------
    >>> from covey import plot
    >>> figure = plot.pairs_panel({"age": [21, 24, 60, 66], "income": [20, 26, 81, 70]})
    >>> figure.layout.annotations[0].text
    '0.97'
    """
    subject = subject_of(data, labels)
    names, note = subject.choose(columns, _MOST_PANEL_COLUMNS, ("number",))
    whole, sample = subject.sample(), subject.sample(_rows_for(len(names)))
    r = _correlations(whole, names, correlation)
    axes = [Axis.of(sample, name) for name in names]
    title = f"Distributions and {correlation.title()} correlations"
    chart, panels = _frame(title, axes, sentences(note, sample.note))
    for (i, j), panel in panels.items():
        if i == j:
            traces = _histogram(whole.variable(names[i]).values, axes[i])
        elif i > j:
            traces = _panel_scatter(sample, [axes[j], axes[i]], legend=(i, j) == (1, 0))
        else:
            size = 11 + 11 * abs(np.nan_to_num(r[i, j]))
            text = "" if np.isnan(r[i, j]) else f"{r[i, j]:.2f}"
            chart.layout["annotations"].append(panel.text(text, font={"size": size}))
            traces = []
        chart.data += [trace | panel.refs for trace in traces]
        if traces:
            chart.layout |= _panel_axes(panels, axes, i, j)
    return chart


def pairs(data: Any, labels: Any = None, *, columns: Iterable[Hashable] | None = None) -> Chart:
    """Plot the clusters on every pair of columns. In a fuzzy fit, doubtful rows are fainter.

    Parameters
    ----------
    columns : list of column names, optional
        By default up to five.

    Examples
    --------
    >>> from covey import plot
    >>> table = {"age": [21, 24, 60, 66], "income": [20, 26, 81, 70]}
    >>> [trace.name for trace in plot.pairs(table, [0, 0, 1, 1]).data if trace.showlegend]
    ['Cluster 0', 'Cluster 1']
    """
    subject = subject_of(data, labels)
    kinds = ("number",) if len(subject.ranked(subject.features, ("number",))) > 1 else FEATURE_KINDS
    names, note = subject.choose(columns, _MOST_PAIR_COLUMNS, kinds)
    sample = subject.sample(_rows_for(len(names)))
    axes = [Axis.of(sample, name) for name in names]
    chart, panels = _frame("Every pair of columns", axes, sentences(note, sample.note))
    for (i, j), panel in panels.items():
        if i < j:
            continue
        if i == j:
            traces = density_curves(sample, axes[i].values)[0]
        else:
            traces = marks.points(sample, [axes[j], axes[i]], size=4, legend=(i, j) == (1, 0))
        chart.data += [trace | panel.refs for trace in traces]
        chart.layout |= _panel_axes(panels, axes, i, j)
    return chart


def correlations(
    data: Any,
    labels: Any = None,
    *,
    columns: Iterable[Hashable] | None = None,
    correlation: str = "pearson",
) -> Chart:
    """Show the correlation of every pair of columns as a heat map.

    Parameters
    ----------
    columns : list of column names, optional
        By default up to thirty numbers.
    correlation : {"pearson", "spearman", "kendall"}

    Examples
    --------
    >>> from covey import plot
    >>> plot.correlations({"a": [3, 1, 2], "b": [2, 6, 4]}).data[0].z.tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """
    subject = subject_of(data, labels)
    names, note = subject.choose(columns, _MOST_CORRELATED, ("number",))
    sample = subject.sample()
    titles = [column_title(name) for name in names]
    heat = {
        "type": "heatmap",
        "z": _correlations(sample, names, correlation).round(3),
        "zmin": -1,
        "zmax": 1,
        "colorscale": color_scale(DIVERGING),
        "colorbar": color_bar("Correlation"),
        "xgap": 2,
        "ygap": 2,
        "hovertext": [[f"{label(a, 32)}<br>{label(b, 32)}" for b in titles] for a in titles],
        "hovertemplate": "%{hovertext}<br><b>%{z:.2f}</b><extra></extra>",
        "hoverongaps": False,
    }
    if len(names) <= _MOST_WRITTEN:
        heat |= {"texttemplate": "%{z:.2f}", "textfont": {"size": 11, "color": INK}}
    ticks = names_down([label(title, 22) for title in titles])
    layout = {
        "xaxis": ticks | {"range": ticks["range"][::-1], "autotickangles": [0, -90]},
        "yaxis": ticks,
    }
    cell = 36 if len(names) <= _MOST_WRITTEN else 18
    return Chart(
        f"{correlation.title()} correlations",
        [heat],
        layout,
        sentences(note, sample.note),
        height=max(cell * len(names) + 110, 280),
        least_width=cell * len(names) + 200,
    )


def _rows_for(n_columns: int) -> int:
    n_panels = max(n_columns * (n_columns - 1) // 2, 1)
    return int(np.clip(_MOST_MARKS // n_panels, _LEAST_POINTS, marks.MOST_POINTS))


def _correlations(sample: Sample, names: list[Hashable], method: str) -> Floats:
    numbers = pd.DataFrame({j: sample.variable(name).values for j, name in enumerate(names)})
    return correlate(numbers, method).to_numpy()


def _frame(title: str, axes: list[Axis], note: str) -> tuple[Chart, dict[tuple[int, int], Panel]]:
    """Return an empty square grid, and its panels by row and column."""
    n = len(axes)
    panels = {divmod(j, n): panel for j, panel in enumerate(grid(n * n, n, (0.06, 0.06)))}
    height = max(420, min(150 * n, 100 * n + 160))
    return Chart(title, [], {"annotations": [], "bargap": 0.05}, note, height, 130 * n), panels


def _panel_axes(panels: dict[tuple[int, int], Panel], axes: list[Axis], i: int, j: int) -> Part:
    """Share each column's range down the grid, and name the axes at its edges."""
    n = len(axes)
    x, y = (axes[k].layout() | _FRAME | {"title": None, "showticklabels": False} for k in (j, i))
    width = max(90 // n, 11)
    if i != j:
        x["matches"] = panels[j, j].ref("x")
    if i == n - 1:
        x |= {"showticklabels": True, "title": _edge_title(axes[j], width)}
    if i == j:
        y = HIDDEN_AXIS | _FRAME | {"visible": True, "showticklabels": False, "rangemode": "tozero"}
    elif j > 0:
        y["matches"] = panels[i, 0].ref("y")
    if j == 0:
        y |= {"showticklabels": i > 0, "title": _edge_title(axes[i], width)}
    return panels[i, j].axes(x, y)


def _edge_title(axis: Axis, width: int) -> Part:
    return {"text": wrapped(column_title(axis.name), width), "font": {"size": 11}}


def _histogram(values: Floats, axis: Axis) -> list[Part]:
    values = axis.values if axis.kind != "number" else values
    values = values[np.isfinite(values)]
    if not len(values) or not np.ptp(values):
        return []
    heights, edges = np.histogram(values, "sturges", density=True)
    steps = np.linspace(edges[0], edges[-1], 80)
    bars = {
        "type": "bar",
        "x": (edges[:-1] + edges[1:]) / 2,
        "y": heights,
        "marker": {"color": translucent(SLATE, 0.35)},
        "hoverinfo": "x",
    }
    return [bars, _line(np.column_stack([steps, density(values, steps)]), INK)]


def _panel_scatter(sample: Sample, axes: list[Axis], *, legend: bool) -> list[Part]:
    plane = np.column_stack([axis.values for axis in axes])
    one_deviation = -np.expm1(-0.5)
    return [
        *marks.points(sample, axes, size=3.5, legend=legend),
        _line(normal_ellipse(plane, one_deviation), MUTED),
        _line(smooth(plane), INK),
    ]


def _line(path: Floats, color: str) -> Part:
    line = {"color": color, "width": 1.4}
    return {"type": "scatter", "mode": "lines", "line": line, "hoverinfo": "skip", **xy(path)}

"""How each column's values are spread within each cluster."""

import math
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.explain.profile import WHOLE_TABLE
from covey.explain.variables import OTHER_LEVELS
from covey.plot.axes import Axis, column_title, grid, names_down, rounded, xy
from covey.plot.chart import Chart, sentences
from covey.plot.geometry import density
from covey.plot.inputs import subject_of
from covey.plot.subject import ALL_ROWS, Cluster, Sample, Subject
from covey.plot.text import label, percent
from covey.plot.theme import GRID, HIDDEN_AXIS, INK, Part, ink_on, translucent

MOST_CLUSTERS = 30
_MOST_COLUMNS = 9
_MOST_LEVELS = 8
_GRID_POINTS = 100
_PADDING = 0.08
# A spike is cut off at this many times the usual peak, so that the other curves stay visible.
_TALLEST_PEAK = 3
_RIDGE_HEIGHT = 0.92
_BAR_ROOM = 0.9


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
    note = sentences(note, sample.note, first_clusters(len(sample.groups)))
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


def level_shares(
    data: Any, labels: Any = None, *, columns: Iterable[Hashable] | None = None
) -> Chart:
    """Show the share of each cluster's rows at each level, beside the whole table's.

    Parameters
    ----------
    columns : list of column names, optional
        By default up to nine categories. Levels beyond a column's eight commonest are pooled.

    Examples
    --------
    >>> from covey import plot
    >>> figure = plot.level_shares({"plan": ["a", "a", "a", "b", "b", "a"]}, [0, 0, 0, 1, 1, 1])
    >>> [trace.text for trace in figure.data if trace.showlegend]
    [('100%', ''), ('33%', '67%')]
    """
    subject = subject_of(data, labels)
    kinds = ("category", "ordered")
    if columns is None:
        columns = subject.ranked(subject.profile.importance.index, kinds)[:_MOST_COLUMNS] or None
    names, _ = subject.choose(columns, _MOST_COLUMNS, kinds)
    clusters = shown_clusters(subject) if subject.is_clustered else []
    tables = [_shares(subject, name) for name in names]
    texts, is_level = [], []
    for name, table in zip(names, tables, strict=True):
        texts += [f"<b>{label(column_title(name), 22)}</b>", *(label(x, 22) for x in table.index)]
        is_level += [False, *[True] * len(table)]
    lines, shares = np.flatnonzero(is_level), pd.concat(tables)
    traces = [
        _share_bars(cluster, place, shares, lines)
        for place, cluster in enumerate([*clusters, ALL_ROWS])
    ]
    x = {
        "tickvals": np.arange(len(traces)) + _BAR_ROOM / 2,
        "ticktext": [*(cluster.tick for cluster in clusters), "All"],
        "range": [0, len(traces)],
        "side": "top",
        "tickfont": {"size": 12, "color": INK},
        "showgrid": False,
        "fixedrange": True,
    }
    tracks = [_track(place, lines) for place in range(len(traces))]
    layout = {
        "xaxis": x,
        "yaxis": names_down(texts),
        "barmode": "overlay",
        "margin": {"t": 24, "b": 8},
    }
    return Chart(
        "Shares of each level",
        tracks + traces,
        layout,
        first_clusters(len(subject.clusters)),
        height=22 * len(texts) + 40,
        least_width=42 * len(traces) + 130,
    )


def shown_clusters(subject: Subject) -> list[Cluster]:
    """List the clusters whose statistics may be shown, as many as can be read side by side."""
    large = [c for j, c in subject.clusters.items() if subject.sizes[j] >= subject.least_rows]
    return large[:MOST_CLUSTERS]


def first_clusters(count: int) -> str:
    return f"The first {MOST_CLUSTERS} of {count:,} clusters." if count > MOST_CLUSTERS else ""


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


def _shares(subject: Subject, name: Hashable) -> pd.DataFrame:
    """Return a column's shares by level and cluster, with its rare levels pooled."""
    if subject.roles[name].kind not in ("category", "ordered"):
        raise CoveyError(f"Column {name!r} is not a category, so it has no levels. Use densities.")
    shares = subject.profile.levels.loc[name]
    kept = shares[WHOLE_TABLE].rank(method="first", ascending=False) <= _MOST_LEVELS
    kept &= ~shares.index.isin([OTHER_LEVELS, *subject.rare_levels.get(name, ())])
    if kept.all():
        return shares
    return pd.concat([shares[kept], shares[~kept].sum().to_frame(OTHER_LEVELS).T])


def _share_bars(cluster: Cluster, place: int, shares: pd.DataFrame, lines: Any) -> Part:
    own = shares[WHOLE_TABLE if cluster is ALL_ROWS else cluster.number].to_numpy()
    return cluster.trace(
        legend=True,
        type="bar",
        orientation="h",
        base=place,
        x=(own * _BAR_ROOM).round(3),
        y=lines,
        width=0.78,
        marker={"color": cluster.color},
        text=[percent(share) if share else "" for share in own],
        textposition="auto",
        textangle=0,
        textfont={"size": 10},
        insidetextfont={"color": ink_on(cluster.color)},
        constraintext="none",
        hovertext=[label(level) for level in shares.index],
        hovertemplate=f"{label(cluster.title)}<br>%{{hovertext}}: <b>%{{text}}</b><extra></extra>",
    )


def _track(place: int, lines: Any) -> Part:
    """Draw the full length that a bar of 100% would have."""
    lengths = np.full(len(lines), _BAR_ROOM)
    return {
        "type": "bar",
        "orientation": "h",
        "base": place,
        "width": 0.78,
        "marker": {"color": GRID},
        "hoverinfo": "skip",
        **xy(np.column_stack([lengths, lines])),
    }

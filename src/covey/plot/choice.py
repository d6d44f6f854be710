"""The evidence for the number of clusters.

These figures also take the result of `choose_k`. Given a table, and perhaps an estimator in place
of labels, they call `choose_k` themselves.
"""

import math
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.errors import CoveyError, check_choice
from covey.metrics.catalog import INDICES
from covey.plot.axes import titled, xy
from covey.plot.chart import Chart
from covey.plot.geometry import joined
from covey.plot.inputs import is_estimator, subject_of
from covey.plot.marks import upright
from covey.plot.text import wrapped
from covey.plot.theme import HIDDEN_AXIS, INK, NO_CLUSTER, SLATE, Part, cluster_color, translucent
from covey.selection.choose import choose_k
from covey.selection.result import Selection

_MOST_FLOW_STEPS = 8
_MOST_TICKS = 14
_NODE_WIDTH = 0.07
_NODE_GAPS = 0.16
_THINNEST_FLOW = 0.002
_EASE = np.linspace(0, 1, 9)


def elbow(data: Any, labels: Any = None) -> Chart:
    """Plot the method's error against k, from k=1.

    Examples
    --------
    >>> from covey import choose_k, plot
    >>> ages = [[age] for age in (*range(20, 35), *range(60, 70))]
    >>> plot.elbow(choose_k(ages, ks=range(2, 5))).data[0].x.tolist()
    [1, 2, 3, 4]
    """
    selection = _selection_of(data, labels)
    chart = _by_k("Elbow", "Error within clusters", selection.elbow, selection)
    chart.layout["yaxis"]["rangemode"] = "tozero"
    return chart


def gap(data: Any, labels: Any = None) -> Chart:
    """Plot the gap statistic against k, with its standard error.

    Examples
    --------
    >>> from covey import plot
    >>> plot.gap([[age] for age in (*range(20, 35), *range(60, 70))]).layout.title.text
    'Gap statistic'
    """
    selection = _selection_of(data, labels)
    chart = _by_k("Gap statistic", "Gap", _index(selection, "gap"), selection)
    errors = selection.table["gap_se"].to_numpy(dtype=np.float64)
    chart.data[0]["error_y"] = {"array": errors, "color": SLATE, "thickness": 1, "width": 3}
    return chart


def index_by_k(data: Any, labels: Any = None, *, index: str = "silhouette") -> Chart:
    """Plot any validity index against k, and ring the k that it prefers.

    Parameters
    ----------
    index : str
        A column of `choose_k`'s table.

    Examples
    --------
    >>> from covey import plot
    >>> ages = [[age] for age in (*range(20, 35), *range(60, 70))]
    >>> plot.index_by_k(ages, index="db").layout.xaxis.title.text
    'Number of clusters, k'
    """
    selection = _selection_of(data, labels)
    values, title = _index(selection, index), index_title(index)
    chart = _by_k(f"{title} by k", title, values, selection)
    if (vote := selection.votes.dropna().get(index)) in values.index:
        ring = {"size": 16, "symbol": "circle-open", "color": INK}
        point = {"x": [int(vote)], "y": [values[vote]], "hoverinfo": "skip"}
        chart.data.append({"type": "scatter", "mode": "markers", "marker": ring, **point})
    return chart


def votes(data: Any, labels: Any = None) -> Chart:
    """Count the indices that prefer each k.

    Examples
    --------
    >>> from covey import plot
    >>> plot.votes([[age] for age in (*range(20, 35), *range(60, 70))]).layout.yaxis.title.text
    'Indices in favour'
    """
    selection = _selection_of(data, labels)
    cast = selection.votes.dropna().astype(int)
    ks = sorted({*selection.table.index.tolist(), *cast.tolist()})
    voters = [cast.index[cast == k].tolist() for k in ks]
    bars = {
        "type": "bar",
        "x": ks,
        "y": [len(names) for names in voters],
        "text": [str(len(names) or "") for names in voters],
        "textposition": "outside",
        "cliponaxis": False,
        "marker": {"color": [SLATE if k == selection.best_k else NO_CLUSTER for k in ks]},
        "hovertext": [wrapped(", ".join(names), 40, lines=10) for names in voters],
        "hovertemplate": "<b>k = %{x}</b><br>%{hovertext}<extra></extra>",
    }
    y = titled("Indices in favour", tickformat="d", range=[0, max(map(len, voters)) * 1.15 + 1])
    layout = {"xaxis": _k_axis(ks), "yaxis": y | {"nticks": max(map(len, voters)) // 3 + 2}}
    return Chart("Votes of the indices", [bars], layout, height=280)


def flow(data: Any, labels: Any = None) -> Chart:
    """Show how rows flow from the clusters at one k to those at the next.

    Ribbons have the colour of their rows' cluster at the recommended k.

    Examples
    --------
    >>> from covey import choose_k, plot
    >>> ages = [[age] for age in (*range(20, 35), *range(60, 70))]
    >>> plot.flow(choose_k(ages, ks=range(2, 5))).layout.xaxis.ticktext
    ('<b>2</b>', '3', '4')
    """
    selection = _selection_of(data, labels)
    scanned = selection.labels
    nearest = sorted(scanned.columns, key=lambda k: abs(k - selection.best_k))
    ks = sorted(nearest[:_MOST_FLOW_STEPS])
    final = selection.fit.labels[scanned.index]
    steps = [scanned[k].to_numpy(dtype=np.intp) + 1 for k in ks]
    tops = _stack(steps, final)
    ribbons: dict[int, list[Floats]] = {}
    for place, pair in enumerate(pairwise(zip(steps, tops, strict=True))):
        for cluster, path in _ribbons(place, *pair, final):
            ribbons.setdefault(cluster, []).append(path)
    traces = [_filled(paths, translucent(cluster_color(j), 0.62)) for j, paths in ribbons.items()]
    nodes = [
        _node(place, top[node], count / len(final))
        for place, (step, top) in enumerate(zip(steps, tops, strict=True))
        for node, count in enumerate(np.bincount(step))
        if count
    ]
    ticks = [f"<b>{k}</b>" if k == selection.best_k else str(k) for k in ks]
    x = _k_axis(ks) | {"tickvals": list(range(len(ks))), "ticktext": ticks}
    layout = {"xaxis": x, "yaxis": HIDDEN_AXIS | {"autorange": "reversed"}, "margin": {"l": 16}}
    note = f"The {len(ks)} values of k nearest the recommended." if len(nearest) > len(ks) else ""
    return Chart("How rows move as k grows", [*traces, _filled(nodes, INK)], layout, note, 340)


def index_title(name: str) -> str:
    title = INDICES[name].title if name in INDICES else name
    return title[0].upper() + title[1:]


def _selection_of(data: Any, labels: Any) -> Selection:
    if isinstance(data, Selection) or isinstance(labels, Selection):
        return data if isinstance(data, Selection) else labels
    subject = subject_of(data, None if is_estimator(labels) else labels)
    if subject.analysis is not None:
        return subject.analysis.selection
    return choose_k(subject.sample().matrix, labels if is_estimator(labels) else None)


def _index(selection: Selection, name: str) -> pd.Series:
    check_choice("index", name, list(selection.table))
    values = selection.table[name].astype(float)
    if values.isna().all():
        reason = selection.undefined.get(name, "it does not apply to this fit")
        raise CoveyError(f"{name} is undefined at every k: {reason}.")
    return values


def _k_axis(ks: list[int]) -> Part:
    step = math.ceil(len(ks) / _MOST_TICKS) or 1
    return titled("Number of clusters, k", tickvals=ks[::step], showgrid=False, tickangle=0)


def _by_k(title: str, axis_title: str, values: pd.Series, selection: Selection) -> Chart:
    line = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": values.index.to_numpy(),
        "y": values.to_numpy(dtype=np.float64),
        "line": {"color": SLATE, "width": 2},
        "marker": {"size": 6},
        "hovertemplate": "k = %{x}: <b>%{y:,.4~r}</b><extra></extra>",
    }
    shape, name = upright(selection.best_k, f"k = {selection.best_k}")
    layout = {
        "xaxis": _k_axis(values.index.tolist()),
        "yaxis": titled(wrapped(axis_title, 32)),
        "shapes": [shape],
        "annotations": [name],
        "margin": {"t": 22},
    }
    return Chart(title, [line], layout, height=280)


def _stack(steps: list[Ints], final: Ints) -> list[Floats]:
    """Return the top of every node, each placed near where its rows were at the step before."""
    tops: list[Floats] = []
    height = final.astype(np.float64)
    for step in steps:
        counts = np.bincount(step)
        order = np.argsort(np.bincount(step, height) / np.maximum(counts, 1), kind="stable")
        order = order[counts[order] > 0]
        extents = counts[order] / len(step) + _NODE_GAPS / max(len(order) - 1, 1)
        top = np.zeros(len(counts))
        top[order] = np.cumsum(extents) - extents
        tops.append(top)
        height = top[step] + 1e-3 * final
    return tops


def _ribbons(
    place: int, left: tuple[Ints, Floats], right: tuple[Ints, Floats], final: Ints
) -> list[tuple[int, Floats]]:
    """Return the outline of each group of rows that shares two nodes and a final cluster."""
    (source, source_tops), (target, target_tops) = left, right
    shape = (source.max() + 1, target.max() + 1, final.max() + 2)
    keys, counts = np.unique(
        np.ravel_multi_index((source, target, final + 1), shape), return_counts=True
    )
    sources, targets, clusters = np.unravel_index(keys, shape)
    widths = counts / len(final)
    starts = _offsets(source_tops[sources], target_tops[targets], clusters, widths)
    ends = _offsets(target_tops[targets], source_tops[sources], clusters, widths)
    x = place + _NODE_WIDTH / 2 + _EASE * (1 - _NODE_WIDTH)
    ribbons = []
    for j in np.flatnonzero(widths >= _THINNEST_FLOW):
        y = starts[j] + (ends[j] - starts[j]) * _EASE**2 * (3 - 2 * _EASE)
        outline = np.column_stack([np.r_[x, x[::-1]], np.r_[y, y[::-1] + widths[j]]])
        ribbons.append((int(clusters[j]) - 1, outline))
    return ribbons


def _offsets(own: Floats, other: Floats, clusters: Ints, widths: Floats) -> Floats:
    """Stack the ribbons that meet at a node in the order of their other ends, so few cross."""
    order = np.lexsort([clusters, other, own])
    before = np.cumsum(widths[order]) - widths[order]
    offsets = np.empty(len(order))
    offsets[order] = own[order] + before - before[np.searchsorted(own[order], own[order])]
    return offsets


def _node(place: int, top: float, height: float) -> Floats:
    corners = np.array([[-0.5, 0], [0.5, 0], [0.5, 1], [-0.5, 1]])
    return corners * [_NODE_WIDTH, height] + [place, top]


def _filled(paths: list[Floats], color: str) -> Part:
    trace = {"type": "scatter", "mode": "none", "fill": "toself", "hoverinfo": "skip"}
    return trace | {"fillcolor": color} | xy(joined(paths), 3)

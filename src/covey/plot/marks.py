"""What scatter plots are made of: each cluster's points, outline, trend and centre."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.explain.shorten import shorten
from covey.plot.axes import Axis, xy
from covey.plot.geometry import complete
from covey.plot.subject import Cluster, Sample
from covey.plot.text import as_typed, label
from covey.plot.theme import INK, MUTED, PAPER, Part, ink_on, translucent

MOST_POINTS = 3_000
MOST_NAMED_POINTS = 30
_FAINTEST = 0.12
_NAME_WIDTH = 16
# Letters across and lines down that a plot of the usual size holds.
_PLOT_IN_LETTERS = (75, 24)


def points(
    sample: Sample,
    axes: Sequence[Axis],
    *,
    within: Bools | None = None,
    named: bool | None = False,
    size: float | None = None,
    legend: bool = True,
) -> list[Part]:
    """Draw rows on two or three axes, fainter where their membership is low.

    `named` writes each row's name beside it; None does so if there are few, and where it fits.
    """
    is_named = len(sample) <= MOST_NAMED_POINTS if named is None else named
    fitting = _fitting_names(sample, axes) if is_named and named is None else None
    size = size or float(np.interp(len(sample), [30, 300, MOST_POINTS], [9, 7, 4.5]).round(1))
    lines = "".join(axis.hover(letter) for axis, letter in zip(axes, "xyz", strict=False))
    traces = []
    for cluster, rows in _groups(sample, within):
        home = "" if cluster.number is None else f"<br>{label(cluster.title)}"
        trace = cluster.trace(
            legend=legend,
            mode="markers+text" if is_named else "markers",
            marker=cluster.marker(size=size, opacity=_opacity(sample, rows)),
            text=sample.row_names[rows],
            textposition="top center",
            textfont={"size": 10, "color": MUTED},
            hovertemplate=f"<b>%{{text}}</b>{home}{lines}<extra></extra>",
            **{letter: axis.values[rows] for axis, letter in zip(axes, "xyz", strict=False)},
        )
        if fitting is not None:
            trace |= {"texttemplate": fitting[rows], "cliponaxis": False}
        traces.append(trace)
    return traces


def curves(
    sample: Sample,
    plane: Floats,
    curve: Callable[[Floats], Floats],
    *,
    closed: bool,
    within: Bools | None = None,
    legend: bool = False,
) -> list[Part]:
    """Draw an outline around each cluster, or a line through it."""
    traces = []
    for cluster, rows in _groups(sample, within):
        if cluster.is_group and len(complete(plane[rows])) >= sample.subject.least_rows:
            line = {"color": translucent(cluster.color, 0.7 if closed else 1), "width": 2.2}
            trace = cluster.trace(legend=legend, mode="lines", line=line, hoverinfo="skip")
            if closed:
                line["width"] = 1.2
                trace |= {"fill": "toself", "fillcolor": translucent(cluster.color, 0.08)}
            traces.append(trace | xy(curve(plane[rows])))
    return traces


def center_marks(centers: dict[Cluster, Floats]) -> list[Part]:
    """Draw each centre as a disc with its cluster's number."""
    return [
        cluster.trace(
            mode="markers+text",
            marker={"color": cluster.color, "size": 21, "line": {"color": PAPER, "width": 2}},
            text=[cluster.tick if cluster.is_numbered else "+"],
            textfont={"size": 11, "color": ink_on(cluster.color), "weight": 700},
            hovertemplate=f"Centre of {label(cluster.title)}<extra></extra>",
            **xy(center[None]),
        )
        for cluster, center in centers.items()
    ]


def center_of(sample: Sample, values: Floats, cluster: Cluster, rows: Ints) -> float:
    """Average a cluster's values as its method would: by membership, if that is fuzzy."""
    subject = sample.subject
    if subject.memberships is not None and hasattr(subject.estimator, "m_"):
        weights = subject.memberships[sample.positions, cluster.number] ** subject.estimator.m_
    else:
        values, weights = values[rows], np.ones(len(rows))
    known = np.isfinite(values * weights)
    total = weights[known].sum()
    return float(values[known] @ weights[known] / total) if total else np.nan


def dotted(path: Floats, color: str = INK) -> Part:
    line = {"color": color, "width": 1.2, "dash": "dot"}
    return {"type": "scatter", "mode": "lines", "line": line, "hoverinfo": "skip", **xy(path)}


def upright(x: float, text: str) -> tuple[Part, Part]:
    """Return a dotted line up the whole plot, as a shape, and the annotation that names it."""
    line = {"color": MUTED, "width": 1, "dash": "dot"}
    shape = {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}
    name = {"x": x, "y": 1, "yref": "paper", "yanchor": "bottom", "text": text, "showarrow": False}
    return shape, name | {"font": {"size": 11, "color": MUTED}}


def _fitting_names(sample: Sample, axes: Sequence[Axis]) -> Any:
    """Return short names, with a space in place of any that would overprint an earlier one."""
    names = [shorten(as_typed(name), _NAME_WIDTH) for name in sample.row_names]
    plane = np.nan_to_num(np.column_stack([axis.values for axis in axes]))
    plane = plane / np.maximum(np.ptp(plane, axis=0), 1e-300) * _PLOT_IN_LETTERS
    written: list[int] = []
    for j, name in enumerate(names):
        reach = [[(len(name) + len(names[i])) / 2 + 1, 1] for i in written]
        if not written or (np.abs(plane[written] - plane[j]) > reach).any(axis=1).all():
            written.append(j)
    texts = [label(name) if j in written else " " for j, name in enumerate(names)]
    return np.array(texts, dtype=object)


def _groups(sample: Sample, within: Bools | None) -> Iterator[tuple[Cluster, Ints]]:
    for cluster, rows in sample.groups:
        yield cluster, rows if within is None else rows[within[rows]]


def _opacity(sample: Sample, rows: Ints) -> float | Floats:
    memberships = sample.subject.memberships
    if memberships is None:
        return 0.8 if len(sample) <= 1000 else 0.6
    even = 1 / max(memberships.shape[1], 2)
    highest = np.nan_to_num(memberships[sample.positions[rows]].max(axis=1), nan=1)
    return np.interp(highest, [even, 1], [_FAINTEST, 0.95]).round(2)

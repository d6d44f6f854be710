"""Scatter plots of two or three columns."""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Bools, Floats, Ints
from covey.errors import CoveyError
from covey.explain.shorten import shorten
from covey.plot import marks
from covey.plot.axes import Axis, column_title, grid, xy
from covey.plot.chart import Chart, sentences
from covey.plot.geometry import normal_ellipse, smooth
from covey.plot.inputs import subject_of
from covey.plot.subject import Cluster, Sample, Subject
from covey.plot.text import label
from covey.plot.theme import GRID, INK, RULE, Part
from covey.table.frames import check_columns
from covey.table.roles import FEATURE_KINDS

_MOST_FACETS = 12


def scatter(
    data: Any,
    labels: Any = None,
    *,
    x: Hashable | None = None,
    y: Hashable | None = None,
    row_labels: bool | None = None,
    centers: bool = True,
    ellipses: bool = False,
    facet: Hashable | None = None,
    smoother: bool = False,
    new_row: Mapping[Any, Any] | None = None,
) -> Chart:
    """Plot two columns, before or after clustering.

    Parameters
    ----------
    x, y : column names, optional
        By default the first numbers, or for an analysis those that best separate its clusters.
    row_labels : bool, optional
        Write each row's name beside it. By default, only up to 30 rows.
    centers, ellipses, smoother : bool
        Draw each cluster's centre, the ellipse around 95% of it, and its trend.
    facet : column name, optional
        Draw a panel for each level of this category.
    new_row : dict, optional
        A row by column name, drawn as a star joined to the centre of its cluster.

    Examples
    --------
    >>> from covey import plot
    >>> table = {"age": [21, 24, 60, 66], "income": [20, 26, 81, 70]}
    >>> plot.scatter(table, [0, 0, 1, 1]).layout.xaxis.title.text
    'age'
    """
    subject = subject_of(data, labels)
    sample = subject.sample(marks.MOST_POINTS)
    names = choose_axes(subject, {"x": x, "y": y})
    axes = [Axis.of(sample, name) for name in names]
    plane = np.column_stack([axis.values for axis in axes])
    cells = {} if new_row is None else dict(new_row)
    found = _centers(sample, axes) if subject.is_clustered else {}

    def draw(within: Bools | None, legend: bool) -> list[Part]:
        traces = marks.points(sample, axes, within=within, named=row_labels, legend=legend)
        if ellipses:
            traces += marks.curves(sample, plane, normal_ellipse, closed=True, within=within)
        if smoother:
            traces += marks.curves(sample, plane, smooth, closed=False, within=within)
        if centers:
            traces += marks.center_marks(found)
        if new_row is not None:
            traces += _new_row(subject, axes, cells, found, legend)
        return traces

    title = " against ".join(shorten(column_title(name), 45) for name in reversed(names))
    bottom, side = (axis.reaching(cells.get(axis.name)) for axis in axes)
    if facet is None:
        layout = {"xaxis": bottom.layout(), "yaxis": side.layout()}
        return Chart(title, draw(None, True), layout, sample.note, height=460, aspect=1.05)
    levels, note = _facets(sample, facet)
    across = 2 if len(levels) == 4 else min(len(levels), 3)
    chart = Chart(title, [], {"annotations": [], "margin": {"t": 22}}, sentences(sample.note, note))
    chart.height = max(420, 260 * math.ceil(len(levels) / across))
    for j, panel in enumerate(grid(len(levels), across, (0.07, 0.2))):
        heading, within = levels[j]
        chart.data += [trace | panel.refs for trace in draw(within, j == 0)]
        chart.layout["annotations"].append(panel.text(label(heading, 30), above=True))
        chart.layout |= panel.axes(
            _shared(bottom, "x", is_first=j == 0, is_outer=j >= len(levels) - across),
            _shared(side, "y", is_first=j == 0, is_outer=j % across == 0),
        )
    return chart


def scatter_3d(
    data: Any,
    labels: Any = None,
    *,
    x: Hashable | None = None,
    y: Hashable | None = None,
    z: Hashable | None = None,
) -> Chart:
    """Plot three columns in a cube that can be turned.

    Examples
    --------
    >>> from covey import plot
    >>> table = {"age": [21, 24, 60], "income": [20, 26, 81], "debt": [5, 9, 1]}
    >>> plot.scatter_3d(table, z="debt").layout.scene.zaxis.title.text
    'debt'
    """
    subject = subject_of(data, labels)
    sample = subject.sample(marks.MOST_POINTS)
    axes = [Axis.of(sample, name) for name in choose_axes(subject, {"x": x, "y": y, "z": z})]
    traces = marks.points(sample, axes, size=3.5)
    for trace in traces:
        # WebGL takes one opacity for a whole trace.
        trace |= {"type": "scatter3d", "marker": trace["marker"] | {"opacity": 0.85}}
    wall = {"showbackground": False, "gridcolor": RULE, "zeroline": False, "tickfont": {"size": 10}}
    scene = {f"{c}axis": axis.layout(30) | wall for c, axis in zip("xyz", axes, strict=True)}
    camera = {"eye": {"x": 1.6, "y": -1.6, "z": 0.8}, "center": {"z": -0.15}}
    layout = {"scene": scene | {"aspectmode": "cube", "camera": camera}}
    title = ", ".join(shorten(column_title(axis.name), 30) for axis in axes)
    return Chart(title, traces, layout, sample.note, height=540)


def choose_axes(subject: Subject, wanted: dict[str, Hashable | None]) -> list[Hashable]:
    """Fill the axes that were not named: numbers before categories, features before the rest."""
    for option, name in wanted.items():
        check_columns([] if name is None else [name], subject.table.columns, option)
    pools = [
        subject.ranked(names, kinds)
        for names in (subject.features, subject.table.columns)
        for kinds in (("number",), FEATURE_KINDS)
    ]
    usable = list(dict.fromkeys(name for pool in pools for name in pool))
    spare = [name for name in usable if name not in wanted.values()] + usable * len(wanted)
    if not usable and None in wanted.values():
        raise CoveyError(f"No column holds numbers or categories. Name {' and '.join(wanted)}.")
    return [spare.pop(0) if name is None else name for name in wanted.values()]


def _centers(sample: Sample, axes: list[Axis]) -> dict[Cluster, Floats]:
    whole = sample.subject.sample()
    columns = [Axis.of(whole, axis.name) for axis in axes]
    return {
        cluster: np.array(
            [_center(whole, *pair, cluster, rows) for pair in zip(axes, columns, strict=True)]
        )
        for cluster, rows in whole.groups
        if cluster.is_group
    }


def _center(whole: Sample, shown: Axis, column: Axis, cluster: Cluster, rows: Ints) -> float:
    """Place a centre on one axis, in the units shown, whatever units the method was fitted in."""
    subject = whole.subject
    if subject.analysis is not None and shown.name in subject.analysis.centers:
        return shown.position(subject.analysis.centers.at[cluster.number, shown.name])
    if column.levels:
        known = column.values[rows][np.isfinite(column.values[rows])]
        counts = np.bincount(np.rint(known).astype(np.intp), minlength=1)
        return shown.position(column.levels[counts.argmax()])
    if subject.analysis is None and hasattr(subject.estimator, "medoid_indices_"):
        medoid = subject.estimator.medoid_indices_[[cluster.number]]
        return float(Axis.of(Sample(subject, medoid), shown.name).values[0])
    return marks.center_of(whole, column.values, cluster, rows)


def _new_row(
    subject: Subject,
    axes: list[Axis],
    cells: dict[Any, Any],
    centers: dict[Cluster, Floats],
    legend: bool,
) -> list[Part]:
    for axis in axes:
        if np.isnan(axis.position(cells.get(axis.name))):
            raise CoveyError(
                f"new_row has {cells.get(axis.name)!r} for {axis.name!r}, which is on an axis. "
                "Give it a number or a level of that column."
            )
    point = np.array([axis.position(cells[axis.name]) for axis in axes])
    cluster = _assign(subject.clustered(), cells, point, centers)
    edge = {"color": INK, "width": 1}
    star = {
        "type": "scatter",
        "mode": "markers",
        "name": f"New row: {label(cluster.short)}",
        "showlegend": legend,
        "marker": {"symbol": "star", "size": 18, "color": cluster.color, "line": edge},
        "hovertemplate": f"New row<br>{label(cluster.title)}<extra></extra>",
    }
    return [marks.dotted(np.array([point, centers[cluster]])), star | xy(point[None])]


def _assign(
    subject: Subject, cells: dict[Any, Any], point: Floats, centers: dict[Cluster, Floats]
) -> Cluster:
    """Ask the fitted method for a row's cluster. Without one, take the nearest centre shown."""
    frame = pd.DataFrame([cells])
    if subject.analysis is not None:
        number = subject.analysis.model.predict(frame).iloc[0]
    elif hasattr(subject.estimator, "predict"):
        check_columns(subject.features, frame.columns, "The estimator, given new_row,")
        number = subject.estimator.predict(frame[subject.features])[0]
    else:
        return min(centers, key=lambda cluster: np.nansum((centers[cluster] - point) ** 2))
    if pd.isna(number) or subject.clusters.get(number) not in centers:
        raise CoveyError("new_row has no value that places it in a cluster.")
    return subject.clusters[number]


def _facets(sample: Sample, name: Hashable) -> tuple[list[tuple[str, Bools]], str]:
    check_columns([name], sample.subject.table.columns, "facet")
    cells = sample.subject.table[name].take(sample.positions)
    codes, levels = cells.factorize(sort=cells.dtype != object)
    if len(levels) > _MOST_FACETS or not len(levels):
        raise CoveyError(
            f"facet={name!r} has {len(levels):,} different values. Name a column with 1 to "
            f"{_MOST_FACETS}."
        )
    facets = [(f"{shorten(name, 14)}: {level}", codes == j) for j, level in enumerate(levels)]
    blanks = np.count_nonzero(codes < 0)
    return facets, f"Rows with no {shorten(name, 30)} ({blanks:,}) are not shown." if blanks else ""


def _shared(axis: Axis, letter: str, *, is_first: bool, is_outer: bool) -> Part:
    layout = axis.layout(28) | {"showline": True, "mirror": True, "linecolor": GRID}
    if not is_first:
        layout["matches"] = letter
    return layout if is_outer else layout | {"title": None, "showticklabels": False}

"""The scatter plot in which the reader picks the two columns."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.explain.shorten import shorten
from covey.plot import marks
from covey.plot.axes import Axis, column_title, rounded
from covey.plot.chart import Chart, sentences
from covey.plot.points import choose_axes
from covey.plot.subject import Sample, Subject
from covey.plot.text import label
from covey.plot.theme import Part, translucent
from covey.report.embedding import chart_data
from covey.table.roles import FEATURE_KINDS

_MOST_COLUMNS = 500
_MOST_CELLS = 100_000
_MOST_POINTS = 2_000


def make_explorer(subject: Subject) -> dict[str, Any] | None:
    """Return a chart with no coordinates, and for each column what to put on an axis."""
    kinds = (*FEATURE_KINDS, "date") if subject.shows_rows else ("number",)
    ranked = subject.ranked(subject.table.columns, kinds)
    first = [name for name in choose_axes(subject, {"x": None, "y": None}) if name in ranked]
    # Every cluster keeps a row, and a list of its own for each column.
    room = min(_MOST_CELLS // (2 * len(subject.clusters) + 1), _MOST_COLUMNS)
    kept = list(dict.fromkeys(first + ranked))[:room]
    if not kept:
        return None
    size = min(_MOST_CELLS // len(kept), _MOST_POINTS)
    sample = subject.sample(size if subject.shows_rows else 10 * size)
    if not len(sample):
        return None
    traces = marks.points(sample, []) if subject.shows_rows else _crosses(sample)
    cropped = f"The {len(kept)} most telling columns." if len(ranked) > len(kept) else ""
    chart = Chart("", traces, {}, height=440, aspect=1.05)
    names = subject.table.columns[subject.table.columns.isin(kept)].tolist()
    return chart_data(chart) | {
        "note": sentences(cropped, sample.note),
        "columns": [_column(sample, name) for name in names],
        "start": [names.index(name) for name in (first + kept * 2)[:2]],
    }


def _crosses(sample: Sample) -> list[Part]:
    """Stand in for the rows with each cluster's mean and standard deviation."""
    traces = marks.center_marks({cluster: np.zeros(2) for cluster, _ in sample.groups})
    for trace, (cluster, _) in zip(traces, sample.groups, strict=True):
        bar = {"color": translucent(cluster.color, 0.7), "thickness": 2, "width": 0}
        trace |= {"error_x": bar, "error_y": bar}
        trace["hovertemplate"] = f"Mean of {label(cluster.title)}<extra></extra>"
    return traces


def _column(sample: Sample, name: Hashable) -> dict[str, Any]:
    axis = Axis.of(sample, name)
    groups = [axis.values[rows] for _, rows in sample.groups]
    column = {
        "name": shorten(column_title(name), 60),
        "axis": axis.layout(),
        "hover": {letter: axis.hover(letter) for letter in "xy"},
    }
    if sample.subject.shows_rows:
        return column | {"values": groups}
    least = sample.subject.least_rows
    means, spreads = np.array([_mean_and_spread(values, least) for values in groups]).T
    return column | {"values": rounded(means, 3)[:, None], "spreads": rounded(spreads, 3)[:, None]}


def _mean_and_spread(values: Floats, least: int) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    return (float(known.mean()), float(known.std())) if len(known) >= least else (np.nan, np.nan)

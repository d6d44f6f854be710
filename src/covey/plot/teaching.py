"""k-means, step by step."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError, check_count
from covey.methods.registry import METHODS
from covey.plot import marks
from covey.plot.axes import Axis, rounded
from covey.plot.chart import Chart, sentences
from covey.plot.geometry import joined
from covey.plot.inputs import numbered, subject_of
from covey.plot.subject import ALL_ROWS, Sample
from covey.plot.text import number
from covey.plot.theme import NO_CLUSTER, RULE, SLATE, Part, cluster_color
from covey.table.frames import check_columns

_MOST_POINTS = 1_000
_MOST_ITERATIONS = 30
_AT_ONCE = {"mode": "immediate", "frame": {"duration": 0}, "transition": {"duration": 0}}


def kmeans_steps(
    data: Any,
    labels: Any = None,
    *,
    x: Hashable | None = None,
    y: Hashable | None = None,
    k: int = 2,
) -> Chart:
    """Show k-means assigning rows and moving centres, one step for each notch of a slider.

    Give a table and a `KMeans(trace=True)` that was fitted on it. Otherwise k-means runs here,
    from one row of each cluster, or from `k` random rows if there are no clusters.

    Parameters
    ----------
    x, y : column names, optional
        The two columns to show, of all those that are clustered.

    Examples
    --------
    >>> from covey import KMeans, plot
    >>> rows = [[1, 1], [2, 1], [4, 3], [5, 4]]
    >>> fitted = KMeans(2, init=[[1, 1], [2, 1]], trace=True).fit(rows)
    >>> [frame.name for frame in plot.kmeans_steps(rows, fitted).frames][:3]
    ['Start', '1: assign', '1: move']
    """
    subject = subject_of(data, labels)
    sample = subject.sample(_MOST_POINTS)
    plain = sample.matrix.euclidean()
    check_columns([name for name in (x, y) if name is not None], plain.names, "x or y")
    numbers = subject.ranked(subject.features, ("number",))
    usable = [name for name in dict.fromkeys(numbers + plain.names) if name in plain.names]
    spare = [name for name in usable if name not in (x, y)] + usable * 2
    names = [spare.pop(0) if name is None else name for name in (x, y)]
    shown = [plain.names.index(name) for name in names]
    suffix = "" if subject.analysis is None else " (scaled)"
    axes = [
        Axis(f"{name}{suffix}" if suffix else name, "number", rounded(plain.values[:, j]))
        for name, j in zip(names, shown, strict=True)
    ]
    trace, rows = _trace(sample, k)
    points, path = _as_one_trace(sample, axes), [trace[0].centers[:, shown]]
    frames = [_frame("Start", points, None, path, "Starting centres")]
    for count, step in enumerate(trace[:_MOST_ITERATIONS], start=1):
        own = step.labels[rows]
        said = "Each row joins its nearest centre"
        frames.append(_frame(f"{count}: assign", points, own, path, said))
        path = [*path, step.new_centers[:, shown]]
        said = f"Each centre moves to its rows' mean. Squared error: {number(step.error, 4)}"
        frames.append(_frame(f"{count}: move", points, own, path, said))
    layout = {"xaxis": axes[0].layout(), "yaxis": axes[1].layout(), "sliders": [_slider(frames)]}
    layout |= frames[0]["layout"] | {"margin": {"t": 22, "b": 130}}
    cropped = f"The first {_MOST_ITERATIONS} iterations." if len(trace) > _MOST_ITERATIONS else ""
    note = sentences(cropped, sample.note)
    return Chart("k-means, step by step", frames[0]["data"], layout, note, 520, frames=frames)


def _trace(sample: Sample, k: int) -> tuple[list[Any], Any]:
    """Return the iterations, and the positions of the sampled rows in their labels."""
    subject = sample.subject
    if subject.analysis is None and getattr(subject.estimator, "trace_", None):
        return subject.estimator.trace_, sample.positions
    values = sample.matrix.filled().values
    rng = np.random.default_rng(0)
    if subject.is_clustered:
        starts = values[[rng.choice(rows) for cluster, rows in sample.groups if cluster.is_group]]
    else:
        distinct = np.unique(values, axis=0)
        if check_count("k", k) > len(distinct):
            raise CoveyError(f"k={k}, but there are only {len(distinct)} distinct rows.")
        starts = rng.choice(distinct, k, replace=False)
    kmeans = METHODS["kmeans"].estimator_class()(len(starts), init=starts, trace=True)
    return kmeans.fit(values).trace_, slice(None)


def _as_one_trace(sample: Sample, axes: list[Axis]) -> Part:
    """Draw the rows regardless of their clusters, since every frame must have the same traces."""
    as_one = replace(sample.subject, labels=0 * sample.subject.labels, clusters={0: ALL_ROWS})
    (points,) = marks.points(Sample(as_one, sample.positions), axes, named=None, legend=False)
    return points


def _frame(name: str, points: Part, labels: Ints | None, path: list[Floats], said: str) -> Part:
    color = NO_CLUSTER if labels is None else list(map(cluster_color, labels))
    trails = marks.dotted(joined(np.stack(path, axis=1)))
    centers = dict(zip(numbered(np.arange(len(path[-1]))).values(), path[-1], strict=True))
    caption = {"text": said, "xref": "paper", "yref": "paper", "x": 0, "y": 1, "showarrow": False}
    traces = [trails, *marks.center_marks(centers)]
    return {
        "name": name,
        "data": [points | {"marker": points["marker"] | {"color": color}}, *traces],
        "layout": {"annotations": [caption | {"xanchor": "left", "yanchor": "bottom"}]},
    }


def _slider(frames: list[Part]) -> Part:
    steps = [
        {"label": frame["name"], "method": "animate", "args": [[frame["name"]], _AT_ONCE]}
        for frame in frames
    ]
    return {
        "steps": steps,
        "pad": {"t": 62},
        "currentvalue": {"visible": False},
        "bordercolor": RULE,
        "activebgcolor": SLATE,
        "tickcolor": RULE,
        "font": {"size": 10},
    }

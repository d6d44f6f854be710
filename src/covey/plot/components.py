"""Every clustered column at once, on the first two principal components."""

from itertools import combinations
from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError, check_choice
from covey.explain.projection import Projection, project
from covey.plot import marks
from covey.plot.axes import Axis, column_title, rounded, titled
from covey.plot.chart import Chart, sentences
from covey.plot.geometry import hull, joined, normal_ellipse, spanning_ellipse
from covey.plot.inputs import subject_of
from covey.plot.subject import MOST_ROWS, Cluster, Sample, Subject
from covey.plot.text import label
from covey.plot.theme import INK, MUTED, PAPER, Part, translucent
from covey.table.matrix import Matrix

_OUTLINES = {"hull": hull, "ellipse": normal_ellipse, "spanning": spanning_ellipse}
_MOST_CELLS = 1_500_000
_MOST_ARROWS = 8
_SHORTEST_ARROW = 0.3
# As shares of the points' extent.
_LABEL_GAP = 0.065
_LABEL_LENGTH = 0.2
_DISC = 0.055


def projection(
    data: Any,
    labels: Any = None,
    *,
    outline: str | None = "hull",
    center_lines: bool = False,
    arrows: bool = False,
    row_labels: bool | None = None,
    scale: bool = True,
) -> Chart:
    """Plot rows on their first two principal components, as R's fviz_cluster and clusplot do.

    Parameters
    ----------
    outline : {"hull", "ellipse", "spanning"} or None
        Around each cluster: its convex hull, the ellipse around 95% of it, or the smallest
        ellipse around all of it.
    center_lines : bool
        Join the centres.
    arrows : bool
        Show the direction in which each column grows, for the eight that count most.
    row_labels : bool, optional
        Write each row's name beside it. By default, only up to 30 rows.
    scale : bool
        Standardise a plain table's numbers first. An analysis keeps its own scaling.

    Examples
    --------
    >>> from covey import plot
    >>> table = {"age": [21, 24, 60, 66], "income": [20, 26, 81, 70]}
    >>> plot.projection(table, [0, 0, 1, 1]).layout.xaxis.title.text
    'Component 1 (98.4% of the variance)'
    """
    if outline is not None:
        check_choice("outline", outline, _OUTLINES)
    subject = subject_of(data, labels)
    if not subject.features:
        raise CoveyError("No column holds numbers or categories, so there is nothing to project.")
    drawn = subject.sample(marks.MOST_POINTS)
    fitted = subject.sample(min(max(_MOST_CELLS // len(subject.features), len(drawn)), MOST_ROWS))
    matrices = [fitted.matrix, drawn.matrix]
    if scale and subject.analysis is None:
        matrices = [_standardized(matrix, fitted.matrix) for matrix in matrices]
    found = project(matrices[0])
    plane = found.transform(matrices[1])
    axes = [Axis(f"Component {j + 1}", "number", rounded(plane[:, j], 4)) for j in range(2)]
    centers = _centers(drawn, plane) if subject.is_clustered else {}
    traces = []
    if outline is not None and subject.is_clustered:
        curve = _OUTLINES[outline]
        traces += marks.curves(drawn, plane, curve, closed=True, legend=not subject.shows_rows)
    if subject.shows_rows:
        traces += marks.points(drawn, axes, named=row_labels)
    if center_lines:
        pairs = combinations(centers.values(), 2)
        traces.append(marks.dotted(joined(map(np.array, pairs)), MUTED))
    traces += marks.center_marks(centers)
    layout: Part = {
        f"{letter}axis": titled(f"Component {j + 1} ({found.explained[j]:.1%} of the variance)")
        for j, letter in enumerate("xy")
    }
    if arrows and len(plane):
        layout["annotations"] = _arrows(found, plane, subject, list(centers.values()))
    note = sentences(f"The two axes show {found.explained.sum():.1%} of the variance.", drawn.note)
    return Chart("Principal components", traces, layout, note, height=480, aspect=1.05)


def _standardized(matrix: Matrix, basis: Matrix) -> Matrix:
    spreads = basis.to_frame().select_dtypes("number").std().reindex(basis.names).to_numpy()
    return Matrix(matrix.values / np.where(spreads > 0, spreads, 1), matrix.columns)


def _centers(sample: Sample, plane: Floats) -> dict[Cluster, Floats]:
    return {
        cluster: np.array([marks.center_of(sample, axis, cluster, rows) for axis in plane.T])
        for cluster, rows in sample.groups
        if cluster.is_group
    }


def _arrows(
    found: Projection, plane: Floats, subject: Subject, centers: list[Floats]
) -> list[Part]:
    """Draw the longest loadings, the longest nearly as far as the points reach."""
    tips = found.loadings.to_numpy() * found.sdev
    rare = [f"{name}={level}" for name, levels in subject.rare_levels.items() for level in levels]
    lengths = np.hypot(*tips.T) * ~found.loadings.index.isin(rare)
    order = np.argsort(-lengths, kind="stable")[:_MOST_ARROWS]
    order = order[lengths[order] > _SHORTEST_ARROW * lengths.max()]
    if not len(order):
        return []
    low, high = np.quantile(plane, [0.002, 0.998], axis=0)
    extent = np.maximum(high - low, 1e-300)
    tips = tips[order] * 0.42 / np.abs(tips[order] / extent).max()
    heights = _spread_out(_clear_of(centers, tips, extent), extent[1] * _LABEL_GAP)
    annotations = []
    for j, (x, y), height in zip(order, tips.tolist(), heights.tolist(), strict=True):
        shaft = {"x": x, "y": y, "ax": 0, "ay": 0, "axref": "x", "ayref": "y", "text": ""}
        name = {
            "x": x,
            "y": height,
            "text": label(column_title(found.loadings.index[j]), 20),
            "xanchor": "left" if x >= 0 else "right",
            "showarrow": False,
            "font": {"size": 11, "color": INK},
            "bgcolor": translucent(PAPER, 0.75),
        }
        annotations += [shaft | {"arrowhead": 2, "arrowwidth": 1.2, "arrowcolor": INK}, name]
    return [annotation | {"name": "arrow"} for annotation in annotations]


def _clear_of(centers: list[Floats], tips: Floats, extent: Floats) -> Floats:
    """Raise or lower each label that would run over a centre's disc."""
    places = tips.copy()
    for center in centers:
        across, up = ((center - places) / extent).T
        outward = across * np.sign(places[:, 0])
        covers = (outward > -_DISC) & (outward < _LABEL_LENGTH) & (np.abs(up) < _DISC)
        places[covers, 1] = center[1] - np.copysign(_DISC * extent[1], up[covers])
    return places


def _spread_out(tips: Floats, gap: float) -> Floats:
    """Return heights for the labels, at least `gap` apart among those on the same side."""
    heights = tips[:, 1].copy()
    for side in (tips[:, 0] >= 0, tips[:, 0] < 0):
        order = np.flatnonzero(side)[np.argsort(heights[side])]
        if len(order):
            steps = gap * np.arange(len(order))
            lifted = np.maximum.accumulate(heights[order] - steps) + steps
            heights[order] = lifted - np.mean(lifted - heights[order])
    return heights

"""Figures of a self-organising map.

These also take a fitted `SelfOrganizingMap`. For other clusters, or none, they train a map on the
rows, and give each unit its rows' commonest cluster.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.explain.shorten import shorten
from covey.methods.registry import METHODS
from covey.plot import marks
from covey.plot.axes import Axis, column_title, titled
from covey.plot.cells import Cells, outlines
from covey.plot.chart import Chart, sentences
from covey.plot.geometry import joined
from covey.plot.inputs import fitted_with, labels_only
from covey.plot.subject import UNLABELED, Sample, Subject
from covey.plot.text import label
from covey.plot.theme import COLUMN_PALETTE, PAPER, RULE, SLATE, translucent
from covey.table.frames import check_columns

_FAN_RADIUS = 0.46
_LEAST_WEDGE = 0.12
_ROW_RADIUS = 0.38
_EPOCHS = 30  # Of a map that is trained only to be looked at.


@dataclass(frozen=True, eq=False)
class _Map:
    """A fitted map, and the rows of `subject` that it was trained on."""

    som: Any
    subject: Subject
    rows: Ints
    note: str = ""

    @property
    def cells(self) -> Cells:
        return Cells.of(self.som.grid_)

    @property
    def is_grouped(self) -> bool:
        """Whether there are clusters to draw, other than the units themselves."""
        is_own = self.som is self.subject.estimator
        return self.som.n_clusters is not None if is_own else self.subject.is_clustered

    def unit_labels(self) -> Ints:
        if self.som is self.subject.estimator:
            return self.som.unit_labels_
        tally = np.zeros((len(self.som.codebook_), len(self.subject.sizes) + 1))
        units = self.som.units_
        np.add.at(tally, (units, self.subject.labels[self.rows] + 1), units >= 0)
        return tally.argmax(axis=1) - 1

    def codes(self) -> pd.DataFrame:
        """Return the units' codes as the map holds them, with a column for each level."""
        return pd.DataFrame(self.som.codebook_, columns=[c.name for c in self.som.columns_])

    def chart(self, title: str, traces: list[Any], note: str = "") -> Chart:
        borders = [self.cells.borders(self.unit_labels())] if self.is_grouped else []
        return self.cells.chart(title, traces + borders, sentences(note, self.note))


def map_codes(data: Any, labels: Any = None, *, columns: Iterable[Hashable] | None = None) -> Chart:
    """Draw each unit's code as a fan, with a wedge for each column: the longer, the higher.

    Parameters
    ----------
    columns : list of column names, optional
        Up to twelve of the map's columns.

    Examples
    --------
    >>> from covey import plot
    >>> figure = plot.map_codes({"age": [21, 24, 60, 66], "income": [20, 26, 81, 70]})
    >>> [trace.name for trace in figure.data if trace.showlegend]
    ['age', 'income']
    """
    found = _map_of(data, labels)
    codes, cells = found.codes(), found.cells
    wanted = list(codes.columns if columns is None else columns)
    check_columns(wanted, codes.columns, "columns")
    names = wanted[: len(COLUMN_PALETTE)]
    traces = [cells.filled(slice(None), PAPER, RULE)]
    for j, name in enumerate(names):
        values = codes[name].to_numpy()
        radii = np.interp(values, [values.min(), values.max()], [_LEAST_WEDGE, 1]) * _FAN_RADIUS
        angles = np.linspace(j, j + 1, 24 // len(names) + 2) * 2 * np.pi / len(names)
        wedge = np.pad(np.column_stack([np.sin(angles), np.cos(angles)]), ((1, 1), (0, 0)))
        trace = outlines(joined(cells.centers[:, None] + radii[:, None, None] * wedge), PAPER, 0.4)
        legend = {"name": label(column_title(name), 32), "showlegend": True}
        traces.append(trace | legend | {"fill": "toself", "fillcolor": COLUMN_PALETTE[j]})
    note = f"The first {len(names)} of {len(wanted):,} columns." if len(wanted) > len(names) else ""
    return found.chart("Each unit's code", traces, note)


def map_counts(data: Any, labels: Any = None) -> Chart:
    """Shade each unit by its number of rows. Empty units are white.

    Examples
    --------
    >>> from covey import SelfOrganizingMap, plot
    >>> som = SelfOrganizingMap(shape=(1, 2)).fit([[0], [1], [2], [9]])
    >>> sorted(plot.map_counts(som).data[-1].marker.color.tolist())
    [1.0, 3.0]
    """
    found = _map_of(data, labels)
    counts = np.where(found.som.unit_counts_ > 0, found.som.unit_counts_, np.nan)
    return found.chart("Rows in each unit", found.cells.shaded(counts, "Rows"))


def map_quality(data: Any, labels: Any = None) -> Chart:
    """Shade each unit by the mean distance from its code to its rows.

    Examples
    --------
    >>> from covey import plot
    >>> plot.map_quality({"age": [21, 24, 60, 66]}).layout.title.text
    'Distance from each unit to its rows'
    """
    found = _map_of(data, labels)
    errors = np.where(found.som.unit_counts_ > 0, found.som.unit_errors_, np.nan)
    traces = found.cells.shaded(errors, "Mean distance")
    return found.chart("Distance from each unit to its rows", traces)


def map_column(data: Any, labels: Any = None, *, column: Hashable | None = None) -> Chart:
    """Shade each unit by one column: its code, or for other columns its rows' mean.

    An analysis shows the column in the table's own units.

    Examples
    --------
    >>> from covey import plot
    >>> plot.map_column({"age": [21, 24, 60, 66]}, column="age").layout.title.text
    'age across the map'
    """
    found = _map_of(data, labels)
    codes, subject = found.codes(), found.subject
    if column is None:
        numbers = subject.ranked([name for name in codes if name in subject.roles], ("number",))
        column = [*numbers, *codes][0]
    check_columns([column], [*codes, *subject.table], "column")
    title = column_title(column)
    traces = found.cells.shaded(_unit_values(found, codes, column), label(title, 32))
    return found.chart(f"{shorten(title, 60)} across the map", traces)


def map_u_matrix(data: Any, labels: Any = None) -> Chart:
    """Shade each unit by its mean distance to its neighbours. Dark ridges part clusters.

    Examples
    --------
    >>> from covey import plot
    >>> plot.map_u_matrix({"age": [21, 24, 60, 66]}).layout.title.text
    'U-matrix'
    """
    found = _map_of(data, labels)
    return found.chart(
        "U-matrix", found.cells.shaded(found.som.u_matrix_, "Distance to neighbours")
    )


def map_clusters(data: Any, labels: Any = None) -> Chart:
    """Colour each unit by its cluster, and draw the borders between clusters.

    Examples
    --------
    >>> from covey import SelfOrganizingMap, plot
    >>> som = SelfOrganizingMap(2, shape=(2, 2), random_state=0).fit([[0], [1], [8], [9]])
    >>> [trace.name for trace in plot.map_clusters(som).data if trace.showlegend]
    ['Cluster 0', 'Cluster 1']
    """
    found = _map_of(data, labels)
    cells, owners = found.cells, found.unit_labels()
    traces = []
    for number in np.unique(owners).tolist():
        cluster = found.subject.clusters.get(number, UNLABELED)
        units = np.flatnonzero(owners == number)
        painted = cells.filled(units, translucent(cluster.color, 0.85))
        traces.append(cluster.trace(legend=cluster.is_group) | painted)
        traces.append(cluster.trace() | cells.hover(units, label(cluster.title)))
    return found.chart("Clusters on the map", traces)


def map_rows(data: Any, labels: Any = None) -> Chart:
    """Scatter the rows within their units.

    Examples
    --------
    >>> from covey import plot
    >>> len(plot.map_rows({"age": [21, 24, 60, 66]}).data[1].x)
    4
    """
    found = _map_of(data, labels)
    drawn = found.subject.sample(marks.MOST_POINTS).positions
    units = np.full(len(found.subject.labels), -1)
    units[found.rows] = found.som.units_
    sample = Sample(found.subject, drawn[units[drawn] >= 0])
    angle, area = np.random.default_rng(0).random((2, len(sample)))
    spots = _ROW_RADIUS * np.sqrt(area) * np.exp(2j * np.pi * angle)
    plane = found.cells.centers[units[sample.positions]] + np.column_stack([spots.real, spots.imag])
    axes = [Axis("", "place", values.round(2)) for values in plane.T]
    points = marks.points(sample, axes, size=5, legend=found.is_grouped)
    traces = [found.cells.filled(slice(None), PAPER, RULE), *points]
    return found.chart("Rows on the map", traces, "" if found.note else sample.note)


def map_training(data: Any, labels: Any = None) -> Chart:
    """Plot the rows' distance to their units after each epoch, as kohonen's "changes" does.

    Examples
    --------
    >>> from covey import plot
    >>> plot.map_training({"age": [21, 24, 60, 66]}).layout.xaxis.title.text
    'Epoch'
    """
    found = _map_of(data, labels)
    curve = np.asarray(found.som.training_curve_)
    line = {
        "type": "scatter",
        "mode": "lines" if len(curve) > 1 else "markers",
        "x": np.arange(1, len(curve) + 1),
        "y": curve,
        "line": {"color": SLATE, "width": 2},
        "hovertemplate": "Epoch %{x}: <b>%{y:.4~r}</b><extra></extra>",
    }
    layout = {"xaxis": titled("Epoch"), "yaxis": titled("Distance to the nearest unit")}
    return Chart("Training", [line], layout, found.note, height=300)


def _map_of(data: Any, labels: Any) -> _Map:
    som, subject = fitted_with("codebook_", data, labels)
    subject = subject or labels_only(som, None)
    if som is not None:
        return _Map(som, subject, subject.fit_rows)
    sample = subject.sample(marks.MOST_POINTS)
    som = METHODS["som"].estimator_class()(topology="hexagonal", n_epochs=_EPOCHS, random_state=0)
    som.fit(sample.matrix)
    note = sentences("A map trained for this figure.", sample.note)
    return _Map(som, subject, sample.positions, note)


def _unit_values(found: _Map, codes: pd.DataFrame, column: Hashable) -> Floats:
    subject = found.subject
    if column in codes and (subject.analysis is None or column not in subject.roles):
        return codes[column].to_numpy()
    if subject.kind(column) != "number":
        raise CoveyError(f"column={column!r} does not hold numbers, so it has no shade.")
    if subject.analysis is not None and column in codes:
        matrix = subject.analysis.matrix
        j = matrix.names.index(column)
        scaled = codes[[column]].to_numpy() / np.sqrt(matrix.columns[j].weight)
        return subject.analysis.model.encoder.select([column]).decode(scaled)[column].to_numpy()
    values = pd.Series(Sample(subject, found.rows).variable(column).values)
    return values.groupby(found.som.units_).mean().reindex(codes.index).to_numpy()

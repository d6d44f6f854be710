"""Chooses the report's figures, and says how to read each."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from covey.plot import choice, columns, components, levels, maps, profiles, quality, spreads, trees
from covey.plot.analysis import AnalysisLike
from covey.plot.chart import Chart
from covey.plot.subject import Subject
from covey.plot.text import as_typed
from covey.plot.theme import PAPER, Part
from covey.report.embedding import as_json, chart_data
from covey.selection.result import Selection

_MOST_DENSITIES = 9
_MOST_OVERLAID = 4
_MOST_NARROW = 7
_MOST_FANS = 150
_MOST_LEGEND_ENTRIES = 30
_MOST_CLUSTERS_DRAWN = 100


class LegendEntry(NamedTuple):
    """A name and its colour. A click shows or hides the traces of `group`, if there is one."""

    name: str
    color: str
    group: str


@dataclass(eq=False)
class Exhibit:
    """One chart or several small ones, with a sentence on how to read them."""

    charts: list[Chart]
    reading: str
    wide: bool = False
    title: str = ""
    data: list[Markup] = field(default_factory=list)

    @property
    def legend(self) -> list[LegendEntry]:
        traces = self.charts[0].legend[:_MOST_LEGEND_ENTRIES]
        return [
            LegendEntry(as_typed(trace["name"]), _color(trace), trace.get("legendgroup", ""))
            for trace in traces
        ]


def make_sections(analysis: AnalysisLike, subject: Subject, room: int) -> dict[str, list[Exhibit]]:
    """Return each section's exhibits. One whose data would not fit in `room` bytes has none."""
    sections = {
        "overview": _overview(subject),
        "method": _of_method(subject),
        "columns": _columns(subject),
        "quality": _quality(analysis, subject),
        "choice": _choice(analysis.selection),
        "data": _data(subject),
    }
    found = {name: list(exhibits) for name, exhibits in sections.items()}
    for exhibit in (exhibit for exhibits in found.values() for exhibit in exhibits):
        data = [as_json(chart_data(chart)) for chart in exhibit.charts]
        if (size := sum(len(part.encode()) for part in data)) <= room:
            exhibit.data, room = data, room - size
    return found


def _overview(subject: Subject) -> Iterator[Exhibit]:
    if not subject.n_drawable:
        return
    if subject.shows_rows:
        chart = components.projection(subject, arrows=True)
        marks = "Each point is a row, and a numbered disc is a cluster's centre."
    else:
        chart = components.projection(subject, outline="ellipse", arrows=True)
        marks = "Each ellipse holds about 95% of a cluster."
    chart.title = "All columns in one picture"
    rest = "Any arrows point to higher values. Clusters that overlap here may part in other ways."
    yield Exhibit([chart], f"{marks} {rest}", wide=True)
    if subject.shown_clusters and not subject.profile.importance.empty:
        wide = len(subject.clusters) > _MOST_NARROW
        yield Exhibit(
            [profiles.profile_heatmap(subject)],
            "Read down a cluster: orange is above the whole table's mean, and blue is below it.",
            wide,
        )
        yield Exhibit(
            [profiles.importance(subject)],
            "The longer the bar, the more a row's cluster tells you about that column.",
            wide,
        )


def _of_method(subject: Subject) -> Iterator[Exhibit]:
    if hasattr(subject.estimator, "linkage_matrix_"):
        yield Exhibit(
            [trees.dendrogram(subject)],
            "Branches join from left to right, the most alike first. A long branch sets its rows "
            "well apart, and each box is a cluster.",
            wide=True,
        )
    if hasattr(subject.estimator, "codebook_"):
        yield from _maps(subject)


def _maps(subject: Subject) -> Iterator[Exhibit]:
    yield Exhibit(
        [maps.map_clusters(subject)],
        "Each cell is a unit of the map, and neighbouring units hold similar rows.",
    )
    yield Exhibit(
        [maps.map_u_matrix(subject)],
        "Dark cells differ from their neighbours. A real border follows a dark ridge.",
    )
    yield Exhibit([maps.map_counts(subject)], "Darker cells hold more rows; white ones hold none.")
    yield Exhibit([maps.map_quality(subject)], "Darker cells stand less well for their rows.")
    # A unit with one row can have that row's very values as its code.
    if subject.shows_rows and len(subject.estimator.codebook_) <= _MOST_FANS:
        reading = "Each wedge is a column. The longer it is, the higher the unit's value."
        yield Exhibit([maps.map_codes(subject)], reading)
    elif subject.shows_rows:
        yield Exhibit([maps.map_column(subject)], "Darker cells have higher values.")
    yield Exhibit([maps.map_training(subject)], "The map has settled if the curve ends flat.")


def _columns(subject: Subject) -> Iterator[Exhibit]:
    if not subject.n_drawable or not subject.shown_clusters:
        return
    profiled = subject.profile.importance.index
    if numbers := subject.ranked(profiled, ("number",)):
        facets = len(subject.clusters) > _MOST_OVERLAID
        shown = numbers[:_MOST_DENSITIES]
        cropped = f" These are the {len(shown)} most telling." if len(numbers) > len(shown) else ""
        yield Exhibit(
            [spreads.densities(subject, columns=[name], facets=facets) for name in shown],
            f"A curve is high where a cluster's values are common.{cropped}",
            wide=True,
            title="Numbers, cluster by cluster",
        )
    if subject.ranked(profiled, ("category", "ordered")):
        yield Exhibit(
            [levels.level_shares(subject)],
            "Read down a cluster: each bar is the share of its rows at that level.",
            wide=True,
            title="Categories, cluster by cluster",
        )


def _quality(analysis: AnalysisLike, subject: Subject) -> Iterator[Exhibit]:
    n_groups = sum(cluster.is_group for cluster, _ in subject.sample().groups)
    if not 2 <= n_groups <= _MOST_CLUSTERS_DRAWN:
        return
    yield Exhibit(
        [quality.silhouette(subject)],
        "Each band is a cluster's rows, with their mean in brackets. Near 1 a row is well inside "
        "its cluster, near 0 it is on a border, and below 0 it is closer to another.",
    )
    yield Exhibit(
        [quality.stability(subject)],
        "The rows were resampled and clustered again, many times. At 1 a cluster always came "
        "back whole. Stable clusters can still be slices of a continuum.",
    )
    if analysis.memberships is not None:
        reading = "Each band is a cluster's rows. At 1 a row belongs to that cluster alone."
        yield Exhibit([quality.memberships(subject)], reading, wide=True)


def _choice(selection: Selection) -> Iterator[Exhibit]:
    if selection.labels.shape[1] < 2:
        return
    yield Exhibit(
        [choice.elbow(selection)],
        "More clusters always fit better. Look for the bend after which they add little.",
    )
    defined = selection.table.notna().any()
    if defined.get("silhouette"):
        reading = "Higher means tighter and better separated clusters. The ring marks the best."
        yield Exhibit([choice.index_by_k(selection)], reading)
    if defined.get("gap"):
        reading = (
            "How much tighter the clusters are than in data with none. See where it levels off."
        )
        yield Exhibit([choice.gap(selection)], reading)
    if selection.votes.notna().any():
        reading = "Each index prefers one k. They often disagree, and a majority can be wrong."
        yield Exhibit([choice.votes(selection)], reading)
    yield Exhibit(
        [choice.flow(selection)],
        "Each dark bar is a cluster, and ribbons are rows, in their final cluster's colour. Clean "
        "splits suggest real groups; crossing ribbons, arbitrary ones.",
        wide=True,
    )


def _data(subject: Subject) -> Iterator[Exhibit]:
    if len(subject.ranked(subject.features, ("number",))) > 2 and subject.n_drawable:
        reading = "Columns near 1 or -1 tell the same story, which then counts more than once."
        yield Exhibit([columns.correlations(subject)], reading, wide=True)


def _color(trace: Part) -> str:
    line = trace.get("line", {}).get("color")
    is_painted = "fillcolor" in trace and line == PAPER
    return trace["fillcolor"] if is_painted else trace.get("marker", {}).get("color", line)

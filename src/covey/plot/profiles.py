"""The clusters side by side: their sizes, how they differ, and in which columns."""

from typing import Any

import numpy as np

from covey.errors import CoveyError, check_choice, check_count
from covey.explain.shorten import shorten
from covey.plot.axes import column_title, names_down, titled
from covey.plot.chart import Chart, sentences
from covey.plot.inputs import labels_only, subject_of
from covey.plot.subject import UNLABELED, Subject
from covey.plot.text import label, percent
from covey.plot.theme import (
    DIVERGING,
    INK,
    NO_CLUSTER,
    PAPER,
    SLATE,
    Part,
    color_bar,
    color_scale,
    ink_on,
)

_FULL_CONTRAST = 2.0
_LEVELS_CONTRASTED = 4


def sizes(data: Any, labels: Any = None, *, kind: str = "bar") -> Chart:
    """Show how many rows each cluster has.

    Parameters
    ----------
    kind : {"bar", "pie"}

    Examples
    --------
    >>> from covey import plot
    >>> plot.sizes({"age": [21, 24, 23, 60]}, [0, 0, 0, 1]).data[0].text
    ('3 · 75%', '1 · 25%')
    """
    check_choice("kind", kind, ("bar", "pie"))
    subject = labels_only(data, labels)
    counts = {cluster: int(subject.sizes[j]) for j, cluster in subject.clusters.items()}
    if unlabeled := subject.n_rows - sum(counts.values()):
        counts[UNLABELED] = unlabeled
    shared = {
        "text": [f"{n:,} · {percent(n / subject.n_rows)}" for n in counts.values()],
        "hovertext": [label(cluster.title) for cluster in counts],
        "hovertemplate": "%{hovertext}<br><b>%{text}</b><extra></extra>",
    }
    colors = [cluster.color for cluster in counts]
    if kind == "pie":
        pie = {
            "type": "pie",
            "labels": [label(cluster.title, 60) for cluster in counts],
            "values": list(counts.values()),
            "marker": {"colors": colors, "line": {"color": PAPER, "width": 2}},
            "hole": 0.45,
            "sort": False,
            "direction": "clockwise",
            "textinfo": "text",
            "automargin": True,
            "showlegend": True,
        }
        return Chart("Cluster sizes", [pie | shared], {})
    ticks = [label(cluster.title) for cluster in counts]
    return bar_chart("Cluster sizes", ticks, list(counts.values()), colors, titled("Rows"), shared)


def profile_heatmap(data: Any, labels: Any = None, *, max_rows: int = 24) -> Chart:
    """Show how far each cluster lies above or below the whole table, column by column.

    Parameters
    ----------
    max_rows : int
        The most columns and levels to show, from the most telling down.

    Examples
    --------
    >>> from covey import plot
    >>> figure = plot.profile_heatmap({"age": [20, 22, 60, 62, 21, 61]}, [0, 0, 1, 1, 0, 1])
    >>> figure.data[0].z.round().tolist()
    [[-1.0, 1.0]]
    """
    subject = _profiled(data, labels)
    clusters = subject.shown_clusters
    contrasts = subject.profile.contrasts.loc[[cluster.number for cluster in clusters]]
    values = contrasts.to_numpy().T
    telling = _telling(subject, list(contrasts.columns), np.abs(np.nan_to_num(values)))
    lines = telling[: check_count("max_rows", max_rows)]
    traits = [contrasts.columns[line] for line in lines]
    heat = {
        "type": "heatmap",
        "z": values[lines].round(2),
        "zmin": -_FULL_CONTRAST,
        "zmax": _FULL_CONTRAST,
        "colorscale": color_scale(DIVERGING),
        "colorbar": color_bar("Standard deviations"),
        "xgap": 2,
        "ygap": 2,
        "text": [[_signed(value) for value in line] for line in values[lines].tolist()],
        "texttemplate": "%{text}",
        "textfont": {"size": 11, "color": INK},
        "hovertext": [[f"{label(c.title)}<br>{_trait(t, 60)}" for c in clusters] for t in traits],
        "hovertemplate": "%{hovertext}: <b>%{z:+.2f}</b><extra></extra>",
        "hoverongaps": False,
    }
    ticks = [f"<span style='color:{c.color}'>●</span> {c.tick}" for c in clusters]
    x = names_down(ticks) | {"range": [-0.5, len(clusters) - 0.5], "side": "top", "tickangle": 0}
    layout = {"xaxis": x, "yaxis": names_down([_trait(trait, 24) for trait in traits])}
    rest = len(telling) - len(lines)
    return Chart(
        "Clusters against the whole table",
        [heat],
        layout | {"margin": {"t": 24, "b": 8}},
        sentences(_less_telling(rest), subject.clusters_note),
        height=max(26 * len(lines) + 50, 190),
        least_width=36 * len(clusters) + 200,
    )


def importance(data: Any, labels: Any = None, *, max_rows: int = 20) -> Chart:
    """Rank the columns by the share of their variance that lies between clusters.

    Examples
    --------
    >>> from covey import plot
    >>> table = {"shoe": [40, 43, 43, 40], "age": [20, 22, 60, 62]}
    >>> plot.importance(table, [0, 0, 1, 1]).layout.yaxis.ticktext
    ('age', 'shoe')
    """
    subject = _profiled(data, labels)
    ranked = subject.profile.importance
    shown = ranked.iloc[: check_count("max_rows", max_rows)]
    unused = [name not in subject.features for name in shown.index]
    details = {
        "text": [percent(share) for share in shown],
        "hovertext": [label(column_title(name), 80) for name in shown.index],
        "hovertemplate": "%{hovertext}: <b>%{text}</b><extra></extra>",
    }
    chart = bar_chart(
        "What separates the clusters",
        [label(column_title(name), 24) for name in shown.index],
        shown.round(4).tolist(),
        [NO_CLUSTER if is_unused else SLATE for is_unused in unused],
        titled("Variance between clusters", tickformat=".0%", range=[0, 1.12], dtick=0.25),
        details,
    )
    grey = "Grey columns were not clustered." if any(unused) else ""
    chart.note = sentences(grey, _less_telling(len(ranked) - len(shown)))
    return chart


def bar_chart(
    title: str, ticks: list[str], values: list[Any], colors: list[str], x: Part, details: Part
) -> Chart:
    """Draw labelled bars across the page, with `details` for their text and hover labels."""
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": list(range(len(values))),
        "width": 0.68,
        "marker": {"color": colors},
        "textposition": "outside",
        "textfont": {"size": 11},
        "insidetextfont": {"color": list(map(ink_on, colors))},
        "constraintext": "none",
        "cliponaxis": False,
    }
    layout = {"xaxis": {"range": [0, 1.25 * max(values)], "tickangle": 0} | x}
    layout["yaxis"] = names_down(ticks)
    return Chart(title, [bars | details], layout, height=max(28 * len(values) + 70, 230))


def _profiled(data: Any, labels: Any) -> Subject:
    subject = subject_of(data, labels).clustered()
    if subject.profile.importance.empty:
        raise CoveyError("No column holds numbers or categories, so there is nothing to compare.")
    return subject


def _telling(subject: Subject, traits: list[Any], strength: Any) -> list[int]:
    """Keep each number, and the few levels of each category that differ most between clusters."""
    by_column: dict[Any, list[int]] = {}
    for line, (name, level) in enumerate(traits):
        if level not in subject.rare_levels.get(name, ()):
            by_column.setdefault(name, []).append(line)
    peak = strength.max(axis=1, initial=0)
    return [
        line
        for lines in by_column.values()
        for line in sorted(sorted(lines, key=lambda line: -peak[line])[:_LEVELS_CONTRASTED])
    ]


def _trait(trait: tuple[Any, Any], width: int) -> str:
    name, level = trait
    if level == "":
        return label(column_title(name), width)
    shown = shorten(level, width // 2)
    return label(f"{shorten(column_title(name), width - len(shown) - 2)}: {shown}", 2 * width)


def _signed(value: float) -> str:
    return "" if np.isnan(value) else f"{value:+z.1f}".replace("+0.0", "0")


def _less_telling(count: int) -> str:
    return f"Leaves out the {count:,} least telling." if count else ""

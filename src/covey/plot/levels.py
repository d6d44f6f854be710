"""The share of each cluster's rows at each level of a category."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.explain.profile import WHOLE_TABLE
from covey.explain.variables import OTHER_LEVELS
from covey.plot.axes import column_title, names_down, xy
from covey.plot.chart import Chart
from covey.plot.inputs import subject_of
from covey.plot.subject import ALL_ROWS, Cluster, Subject
from covey.plot.text import label, percent
from covey.plot.theme import GRID, INK, Part, ink_on

_MOST_COLUMNS = 9
_MOST_LEVELS = 8
_BAR_ROOM = 0.9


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
    clusters = subject.shown_clusters if subject.is_clustered else []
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
        subject.clusters_note,
        height=22 * len(texts) + 40,
        least_width=42 * len(traces) + 130,
    )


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


def _share_bars(cluster: Cluster, place: int, shares: pd.DataFrame, lines: Ints) -> Part:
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


def _track(place: int, lines: Ints) -> Part:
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

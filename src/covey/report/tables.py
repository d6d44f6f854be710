"""The report's tables, as text."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from covey.explain.shorten import shorten
from covey.plot.analysis import AnalysisLike
from covey.plot.axes import column_title
from covey.plot.choice import index_title
from covey.plot.subject import Subject
from covey.plot.text import number, percent
from covey.selection.result import Selection

_MOST_COLUMNS = 500
_MOST_CENTER_ROWS = 60
_MOST_KS = 30
_LEVELS_SHOWN = 3


@dataclass(frozen=True)
class Table:
    """Headings and rows of text, and the number of rows that did not fit."""

    headings: list[str]
    rows: list[list[str]]
    left_out: int = 0


def cell_text(value: Any, digits: int = 6) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return number(value, digits) if isinstance(value, float) else shorten(value, 60)


def center_table(analysis: AnalysisLike, subject: Subject) -> Table | None:
    """List the centres, unless rows must not appear: a medoid or a prototype can be one."""
    if not subject.shows_rows:
        return None
    clusters, centers = subject.shown_clusters, analysis.centers
    shown = centers.loc[[cluster.number for cluster in clusters]].iloc[:, :_MOST_CENTER_ROWS]
    rows = [
        [shorten(column_title(name), 80), *(cell_text(value, 4) for value in cells.tolist())]
        for name, cells in shown.items()
    ]
    return Table(["Column", *(c.short for c in clusters)], rows, centers.shape[1] - len(rows))


def index_table(selection: Selection) -> Table:
    """List every index at the values of k nearest the recommended one, with its vote."""
    table = selection.table.dropna(how="all").dropna(how="all", axis="columns")
    table = table.drop(columns="gap_se", errors="ignore")
    ks = sorted(sorted(table.index, key=lambda k: abs(k - selection.best_k))[:_MOST_KS])
    votes = selection.votes.dropna()
    rows = [
        [index_title(name), str(int(votes.get(name, 0)) or ""), *map(number, values.tolist())]
        for name, values in table.loc[ks].astype(float).items()
    ]
    return Table(["Index", "Prefers", *(f"k = {k}" for k in ks)], rows)


def column_table(analysis: AnalysisLike, subject: Subject) -> Table:
    """List each column's role, the reason for it, its part in the clustering and its values."""
    description, shares = analysis.description, analysis.shares.to_dict()
    numbers = description.numbers.to_dict("index")
    levels: dict[Hashable, list[tuple[float, Any]]] = {}
    for (name, level), share in description.levels["share"].items():
        if level not in subject.rare_levels.get(name, ()):
            levels.setdefault(name, []).append((share, level))
    rows = []
    for name, blanks in description.columns["blanks"].iloc[:_MOST_COLUMNS].items():
        role = analysis.roles[name]
        # The reason for an order lists its levels, and that for an identifier may quote one.
        is_told = subject.shows_rows or role.kind not in ("ordered", "identifier")
        if name in levels:
            values = _commonest(levels[name])
        else:
            values = _spread(numbers[name], subject) if name in numbers else ""
        row = [shorten(column_title(name), 80), role.kind, shorten(role.reason, 160) * is_told]
        used = percent(shares[name]) if name in shares else "not clustered"
        rows.append([*row, used, f"{blanks:,}" if blanks else "", values])
    headings = ["Column", "Role", "Why", "Share of the distance", "Blanks", "Values"]
    return Table(headings, rows, len(description.columns) - len(rows))


def _commonest(levels: list[tuple[float, Any]]) -> str:
    top = sorted(levels, key=lambda pair: -pair[0])[:_LEVELS_SHOWN]
    text = ", ".join(f"{shorten(level, 30)} {percent(share)}" for share, level in top)
    return text + (", …" if len(levels) > len(top) else "")


def _spread(statistics: dict[str, float], subject: Subject) -> str:
    shown = {name: number(value) for name, value in statistics.items()}
    if statistics["count"] < subject.least_rows:
        return ""
    if subject.shows_rows:
        return "{min} to {max}, median {median}".format(**shown)
    # One absurd value would show through a mean.
    return "" if subject.far is not None and subject.far.any() else f"mean {shown['mean']}"

"""``covey describe``."""

from typing import Any

import numpy as np
import pandas as pd

from covey.cli.inputs import read_input
from covey.cli.layout import records, show_table
from covey.cli.options import Describe
from covey.cli.parsing import parse_roles
from covey.cli.terminal import say, show, show_json, tell
from covey.compute.progress import stage
from covey.explain.describe import Description, describe
from covey.table.wording import listed

_MOST_IN_MATRIX = 8
_PAIRS_SHOWN = 15


def run(given: Describe) -> None:
    with stage("Describing"):
        source = read_input(given)
        roles = parse_roles(given.role, source.table.columns)
        found = describe(source, given.correlation, roles=roles)
    tell("Note", found.notes)
    if given.json:
        show_json(_as_json(found))
        return
    say(found.summary().title, bold=True)
    show_table("Columns", found.columns[["role", "blanks", "reason"]])
    show_table("Numbers", found.numbers.drop(columns="count"))
    _show_levels(found.levels)
    heading = f"{found.correlation.title()} correlations"
    if len(found.correlations) > _MOST_IN_MATRIX:
        show_table(f"Strongest {heading}", _strongest_pairs(found.correlations).round(2))
    elif len(found.correlations) > 1:
        show_table(heading, found.correlations.round(2))


def _show_levels(levels: pd.DataFrame) -> None:
    if len(levels):
        show("\nLevels", bold=True)
    for column, counts in levels["count"].groupby("column", sort=False):
        ranked = list(
            counts.droplevel("column").sort_values(ascending=False, kind="stable").items()
        )
        say(f"{column}: {listed(ranked, lambda pair: f'{pair[0]} ({pair[1]:,})')}")


def _strongest_pairs(correlations: pd.DataFrame) -> pd.DataFrame:
    first, second = np.triu_indices(len(correlations), 1)
    values = correlations.to_numpy()[first, second]
    best = np.argsort(-np.abs(values), kind="stable")[:_PAIRS_SHOWN]
    names = correlations.columns
    return pd.DataFrame({"with": names[second[best]], "r": values[best]}, names[first[best]])


def _as_json(found: Description) -> dict[str, Any]:
    return {
        "rows": found.n_rows,
        "columns": records(found.columns.reset_index(names="name")),
        "numbers": records(found.numbers.reset_index(names="name")),
        "levels": records(found.levels.reset_index()),
        "correlation": found.correlation,
        "correlations": dict(zip(found.correlations, records(found.correlations), strict=True)),
        "notes": found.notes,
    }

"""Sentences on how the fit went. None names a row or quotes a cell."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from covey.explain.profile import SEARCHED_ROWS
from covey.methods.base import Clusterer
from covey.selection.result import Selection
from covey.table.wording import counted, listed
from covey.workflow.outsider import Outsider
from covey.workflow.plan import Plan


def result_notes(
    plan: Plan, selection: Selection, method: Clusterer | Outsider, shares: pd.Series
) -> Iterator[str]:
    if len(shares) > 1:
        ranked = list(shares.sort_values(ascending=False, kind="stable").items())
        each = listed(ranked, lambda pair: f"{pair[0]} {pair[1]:.0%}")
        yield f"Each column's share of the distance between rows: {each}."
    yield from getattr(selection.estimator, "notes_", [])
    if isinstance(method, Outsider):
        yield from _outsider_notes(plan, method)
    yield from selection.notes
    if selection.verdict == "none":
        yield "Found no real clusters, and gave the best way to divide a continuum instead."
    if len(plan.fit_rows) > SEARCHED_ROWS:
        yield (
            f"Rules and example rows were looked for in {SEARCHED_ROWS:,} rows, drawn within each "
            "cluster. Precision and recall were measured on all rows."
        )


def _outsider_notes(plan: Plan, method: Outsider) -> Iterator[str]:
    if plan.fit_matrix.is_category.any():
        yield f"{method.name} saw each category as one indicator column for each level."
    if plan.fit_matrix.has_blanks:
        yield f"{method.name} saw each blank as its column's mean."
    if (np.diff(method.order) < 0).any():
        yield f"Clusters are numbered from the largest; {method.name}'s own labels differ."
    if n_noise := np.count_nonzero(method.labels_ < 0):
        yield f"{method.name} put {counted(n_noise, 'row')} in no cluster: an empty label."

"""The first step of an analysis: which columns, rows and method to cluster with."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.selection.choose import choose_k
from covey.selection.relevance import unrelated_categories
from covey.selection.result import Selection
from covey.table.choice import column_names
from covey.table.features import Prepared, prepare
from covey.table.matrix import Matrix
from covey.table.source import Source
from covey.table.wording import counted, listed
from covey.workflow.method import (
    check_method,
    choose_method,
    is_tied_to_columns,
    read_ks,
    roles_implied,
)
from covey.workflow.settings import Settings
from covey.workflow.subjects import find_subject_column


@dataclass(frozen=True, eq=False)
class Plan:
    """A prepared table, the part of it to fit, and an unfitted estimator with the k to try."""

    settings: Settings
    prepared: Prepared
    fit_rows: Ints
    fit_matrix: Matrix
    fit_weights: Floats | None
    fit_subjects: pd.Series | None
    estimator: Any
    ks: int | list[int] | None
    notes: list[str]

    def select(self) -> Selection:
        """Choose k, judge the clusters, and fit the method."""
        return choose_k(
            self.fit_matrix,
            self.estimator,
            self.ks,
            sample_weight=self.fit_weights,
            subjects=self.fit_subjects,
            random_state=self.settings.random_state,
            n_jobs=self.settings.n_jobs,
        )


def make_plan(source: Source, settings: Settings) -> Plan:
    if len(source.table) == 1:
        raise CoveyError("The table has only one row, and clustering needs at least two.")
    check_method(settings.method)
    ks = read_ks(settings.k)
    if implied := roles_implied(settings.method, source.table.columns):
        settings = replace(settings, roles={**implied, **(settings.roles or {})})
    prepare_table = partial(
        prepare,
        source.table,
        columns=settings.columns,
        ignore=settings.ignore,
        roles=settings.roles,
        column_weights=settings.column_weights,
        sample_weight=settings.sample_weight,
        scale=settings.scale,
        log=settings.log,
        name_row=source.name_row,
    )
    prepared, column_notes = _without_unrelated(prepare_table, settings)
    rows = np.flatnonzero(prepared.fit_rows)
    matrix = prepared.matrix if prepared.fit_rows.all() else prepared.matrix.take(rows)
    weights = None if prepared.weights is None else prepared.weights[rows]
    estimator, ks, method_notes = choose_method(settings.method, ks, matrix, prepared.encoder)
    notes, subjects = column_notes + method_notes, None
    if (name := find_subject_column(prepared)) is not None:
        subjects = prepared.table[name].iloc[rows]
        notes.append(
            f"Rows with the same {name!r} repeat most of their values, so k and the verdict count "
            "each set of them once. To cluster the sets, sum up each one in a single row first."
        )
    return Plan(settings, prepared, rows, matrix, weights, subjects, estimator, ks, notes)


def _without_unrelated(
    prepare_table: Callable[..., Prepared], settings: Settings
) -> tuple[Prepared, list[str]]:
    """Leave out the categories that would split the rows all by themselves, unless asked for."""
    prepared = prepare_table()
    if settings.columns is not None or is_tied_to_columns(settings.method):
        return prepared, []
    weights = prepared.fit_rows * (1.0 if prepared.weights is None else prepared.weights)
    options = settings.roles, settings.column_weights
    asked_for = {name for option in options if option is not None for name in dict(option)}
    asked_for.update(column_names(settings.log, prepared.table, "log"))
    found = unrelated_categories(prepared.matrix, weights, settings.random_state)
    unrelated = [name for name in found if name not in asked_for]
    if not unrelated:
        return prepared, []
    note = (
        f"Did not cluster on {listed(unrelated)}: such a column would split the clusters by its "
        "own levels, and the rest are unrelated to it or only restate it. Give it a weight to "
        "include it."
    )
    if prepared.outliers.any():  # Those columns may be the cause.
        kept = prepare_table(left_out=unrelated)
    else:
        kept = _keep(prepared, [name for name in prepared.matrix.names if name not in unrelated])
    if n_stranded := np.count_nonzero(prepared.fit_rows & ~kept.fit_rows):
        note += f" That leaves {counted(n_stranded, 'row')} with nothing to go on, and no cluster."
    return kept, [note]


def _keep(prepared: Prepared, names: list[Hashable]) -> Prepared:
    matrix = prepared.matrix.select([prepared.matrix.names.index(name) for name in names])
    fit_rows = prepared.fit_rows
    if matrix.has_blanks:
        fit_rows = fit_rows & ~np.isnan(matrix.values).all(axis=1)
    return replace(
        prepared, matrix=matrix, encoder=prepared.encoder.select(names), fit_rows=fit_rows
    )

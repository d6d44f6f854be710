"""Learns how to encode a table for clustering, and encodes it."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Bools, Floats
from covey.errors import CoveyError, check_choice
from covey.table.absurd import GAP, SKEWED_GAP, Bounds, learn_bounds
from covey.table.cells.text import as_text
from covey.table.choice import (
    choose_columns,
    column_names,
    role_when_chosen,
    row_weights,
    weights_by_column,
)
from covey.table.columnwise import map_columns
from covey.table.conform import conform
from covey.table.encoder import Encoder
from covey.table.feature import Feature, Transform
from covey.table.matrix import Column, Matrix
from covey.table.roles import Role, assign_roles
from covey.table.scaling import SCALINGS, deviation, measure
from covey.table.wording import RowNamer, listed, name_by_index, with_identifier

Names = Iterable[Hashable] | str | None

_SCALED = {
    "standard": "Numbers are scaled to a mean of 0 and a standard deviation of 1.",
    "robust": "Numbers are scaled to a median of 0 and an interquartile range of 1.",
    "range": "Numbers are scaled to run from 0 to 1.",
    "none": "Numbers are not scaled, so those with the largest spread count the most.",
}


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table ready to cluster. `matrix` has every row; `fit_rows` flags those to fit on.

    `table` is the typed table, with numbers in each column that was given that role.
    `general_notes` are those of `notes` that name no row and quote no cell.
    `with_far_cluster` names the columns whose spread leaves out the distance to a far cluster.
    """

    table: pd.DataFrame
    matrix: Matrix
    encoder: Encoder
    roles: dict[Hashable, Role]
    outliers: Bools
    weights: Floats | None
    fit_rows: Bools
    notes: list[str]
    general_notes: list[str]
    with_far_cluster: set[Hashable]


def prepare(
    table: pd.DataFrame,
    *,
    columns: Names = None,
    ignore: Names = None,
    roles: Mapping[Any, Any] | None = None,
    column_weights: Mapping[Any, float] | None = None,
    sample_weight: Any = None,
    scale: str = "standard",
    log: Names = None,
    name_row: RowNamer | None = None,
    left_out: Collection[Hashable] = (),
) -> Prepared:
    """Encode a typed table for clustering. The options are those of `analyze`.

    The caller gives its own note on the columns that it has `left_out`.
    """
    check_choice("scale", scale, SCALINGS)
    weights, weight_column = row_weights(table, sample_weight)
    shares = weights_by_column(table, column_weights)
    logged = column_names(log, table, "log")
    assigned = _assign_roles(table, roles, weights)
    unwanted = {name: "weight 0" for name, share in shares.items() if share == 0}
    if columns is not None:
        wanted = set(column_names(columns, table, "columns"))
        unwanted |= {
            name: "not among the columns chosen" for name in assigned if name not in wanted
        }
        for name in wanted.difference(roles or ()):
            assigned[name] = role_when_chosen(table[name], assigned[name])
    unwanted |= dict.fromkeys(column_names(ignore, table, "ignore"), "ignored on request")
    unwanted |= dict.fromkeys(weight_column, "row weights")
    table, cell_notes = conform(table, assigned)
    names, notes = choose_columns(_counted(table, weights), assigned, unwanted)
    names = [name for name in names if name not in left_out]
    notes += _option_notes(names, assigned, logged, shares, scale, weights)

    counted = _counted(table, weights)[names]
    parts, bulks = _learn_columns(counted, assigned, shares, logged)
    scaled = _learn_scaling(parts, bulks, counted, scale, weights)
    notes += _far_cluster_notes(bulks, scale)
    encoder = Encoder(scaled, table.attrs.get("decimal"))
    matrix, outliers, row_notes = encoder.encode(table, name_row or _row_namer(table, assigned))
    fit_rows = ~outliers if weights is None else ~outliers & (weights > 0)
    if matrix.has_blanks:
        fit_rows &= ~np.isnan(matrix.values).all(axis=1)
    all_notes = [*notes, *_order_notes(names, assigned), *cell_notes, *row_notes]
    return Prepared(
        table, matrix, encoder, assigned, outliers, weights, fit_rows, all_notes, notes, set(bulks)
    )


def _counted(table: pd.DataFrame, weights: Floats | None) -> pd.DataFrame:
    """Return the rows to learn from: one of weight 0 is as good as absent."""
    return table if weights is None or weights.all() else table[weights > 0]


def _assign_roles(
    table: pd.DataFrame, roles: Mapping[Any, Any] | None, weights: Floats | None
) -> dict[Hashable, Role]:
    """Judge by the rows that count, though a running number may show only in all of them."""
    assigned = assign_roles(table, roles)
    if (counted := _counted(table, weights)) is table:
        return assigned
    identifiers = {name: role for name, role in assigned.items() if role.kind == "identifier"}
    return assign_roles(counted, roles) | identifiers


def _order_notes(names: list[Hashable], roles: dict[Hashable, Role]) -> list[str]:
    return [
        f"Column {name!r} is an ordered category ({roles[name].reason})."
        for name in names
        if roles[name].kind == "ordered"
    ]


def _option_notes(
    names: list[Hashable],
    roles: dict[Hashable, Role],
    logged: list[Hashable],
    shares: dict[Hashable, float],
    scale: str,
    weights: Floats | None,
) -> list[str]:
    for name in logged:
        if name not in names or roles[name].kind != "number":
            raise CoveyError(f"log names {name!r}, which is not a clustered column of numbers.")
    notes = []
    if weights is not None:
        notes.append("Rows are weighted. Any of weight 0 gets a cluster, but does not shape it.")
    if logged:
        notes.append(
            f"Took the logarithm of {listed(logged)}, so centres there are geometric means."
        )
    if weighted := [name for name in names if shares.get(name, 1) != 1]:
        notes.append(f"Weighted {listed(weighted, lambda name: f'{name!r} by {shares[name]:g}')}.")
    if any(roles[name].kind != "category" for name in names):
        notes.append(_SCALED[scale])
    return notes


def _learn_columns(
    table: pd.DataFrame,
    roles: dict[Hashable, Role],
    shares: dict[Hashable, float],
    logged: list[Hashable],
) -> tuple[list[Feature], dict[Hashable, Bounds]]:
    """Learn each column's levels, or its bounds and transform. Also find far clusters.

    For each column that holds one, the second result has the bounds of the other values.
    """
    numbers = [name for name in table.columns if roles[name].kind == "number"]
    values = [Column(name).encode(table[name]) for name in numbers]
    gaps = [SKEWED_GAP if name in logged else GAP for name in numbers]
    literal = {j for j, name in enumerate(numbers) if roles[name].is_given}
    extents = dict(zip(numbers, learn_bounds(values, gaps, literal), strict=True))
    bounds = {name: extent.sound for name, extent in extents.items()}

    def learn(cells: pd.Series) -> Feature:
        name = cells.name
        column = replace(_learn_column(cells, roles[name]), weight=shares.get(name, 1.0))
        transform = _logarithm_for(name, bounds[name]) if name in logged else "none"
        blanks = roles[name].blanks if name in bounds else ()
        return Feature(column, transform=transform, bounds=bounds.get(name), blanks=blanks)

    parts = map_columns(learn, (cells for _, cells in table.items()), len(table))
    return parts, {name: bulk for name, (sound, bulk) in extents.items() if bulk != sound}


def _learn_column(cells: pd.Series, role: Role) -> Column:
    if role.kind == "number":
        return Column(cells.name)
    if role.kind == "ordered":
        return Column(cells.name, "ordered", role.levels)
    if cells.dtype.kind in "mMc" or cells.dtype == object:
        cells = cells.map(as_text, na_action="ignore")
    column = Column.learn(cells, categorical=True)
    levels = (
        level if isinstance(level, int | float) else as_text(level) for level in column.levels
    )
    return replace(column, levels=tuple(levels))


def _logarithm_for(name: Hashable, bounds: Bounds) -> Transform:
    if bounds.low < 0:
        raise CoveyError(
            f"log names {name!r}, but it holds {as_text(bounds.low)}, and a negative number has "
            "no logarithm. Leave it out of log, or use scale='robust'."
        )
    return "log" if bounds.low > 0 else "log1p"


def _learn_scaling(
    parts: list[Feature],
    bulks: dict[Hashable, Bounds],
    table: pd.DataFrame,
    scale: str,
    weights: Floats | None,
) -> tuple[Feature, ...]:
    """Measure each column on the rows that hold no absurd value. `table` has none of weight 0."""
    columns = {
        part.name: part.column.encode(table[part.name])
        if part.bounds
        else part.codes_of(table[part.name])[0]
        for part in parts
        if part.column.kind != "category"
    }
    absurd = np.zeros(len(table), dtype=bool)
    for part in parts:
        if part.bounds:
            absurd |= part.bounds.flag(columns[part.name])
    sound: Any = ~absurd if absurd.any() else slice(None)
    weights = None if weights is None else weights[weights > 0][sound]

    def with_scaling(part: Feature) -> Feature:
        if part.name not in columns:
            return part
        given = columns[part.name][sound]
        values = part.transformed(given)
        center, spread = measure(values, scale, weights)
        if scale == "standard" and part.name in bulks:
            # The distance to a far cluster would flatten every difference among the other rows.
            is_far = bulks[part.name].flag(given)
            sides = (np.where(side, values, np.nan) for side in (~is_far, is_far))
            spread = min(spread, max(deviation(side, weights) for side in sides) or spread)
        return replace(part, center=center, spread=spread)

    return tuple(map_columns(with_scaling, parts, len(table)))


def _far_cluster_notes(bulks: dict[Hashable, Bounds], scale: str) -> list[str]:
    if scale != "standard" or not bulks:
        return []
    return [
        f"A small cluster lies far out in {listed(list(bulks))}. The distance to it is left out of "
        "the standard deviation, so that differences among the other rows still count."
    ]


def _row_namer(table: pd.DataFrame, roles: dict[Hashable, Role]) -> RowNamer:
    by_index = name_by_index(table.index)
    identifiers = [name for name, role in roles.items() if role.kind == "identifier"]
    return with_identifier(by_index, table[identifiers[0]]) if identifiers else by_index

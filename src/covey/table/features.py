"""Chooses the columns to cluster and learns how to encode them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Bools, Floats
from covey.errors import CoveyError, check_choice, check_number
from covey.table.absurd import GAP, SKEWED_GAP, Bounds, learn_bounds
from covey.table.cells.text import as_text
from covey.table.encoder import Encoder
from covey.table.feature import Feature, Transform
from covey.table.frames import check_columns
from covey.table.matrix import Column, Matrix
from covey.table.roles import Role, assign_roles, conform
from covey.table.scaling import SCALINGS, measure
from covey.table.weights import check_weights
from covey.table.wording import RowNamer, counted, listed, name_by_index, with_identifier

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
    """

    table: pd.DataFrame
    matrix: Matrix
    encoder: Encoder
    roles: dict[Hashable, Role]
    outliers: Bools
    weights: Floats | None
    fit_rows: Bools
    notes: list[str]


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
) -> Prepared:
    """Encode a typed table for clustering. The options are those of `analyze`."""
    check_choice("scale", scale, SCALINGS)
    weights, weight_column = _row_weights(table, sample_weight)
    shares = _column_weights(table, column_weights)
    counted_rows = table if weights is None or weights.all() else table[weights > 0]
    assigned = assign_roles(counted_rows, roles)
    unwanted = dict.fromkeys(_names(ignore, table, "ignore"), "it is ignored")
    unwanted |= {name: "its weight is 0" for name, share in shares.items() if share == 0}
    unwanted |= dict.fromkeys(weight_column, "it holds the row weights")
    wanted = None if columns is None else _names(columns, table, "columns")
    assigned |= _roles_of_chosen(
        table, assigned, [n for n in wanted or () if n not in (roles or {})]
    )
    table, notes = conform(table, assigned)
    names, left_out = _choose(table, assigned, wanted, unwanted)
    logged = _names(log, table, "log")
    notes += left_out + _option_notes(names, assigned, logged, shares, scale)

    parts = _learn_columns(table[names], assigned, shares, logged, weights)
    encoder = Encoder(_learn_scaling(parts, table, scale, weights), table.attrs.get("decimal"))
    matrix, outliers, encoding_notes = encoder.encode(
        table, name_row or _row_namer(table, assigned)
    )
    fit_rows = ~outliers if weights is None else ~outliers & (weights > 0)
    if matrix.has_blanks:
        fit_rows &= ~np.isnan(matrix.values).all(axis=1)
    if weights is not None and (n_weightless := np.count_nonzero(weights == 0)):
        notes.append(f"Left {counted(n_weightless, 'row')} of weight 0 out of the fit.")
    notes += encoding_notes
    return Prepared(table, matrix, encoder, assigned, outliers, weights, fit_rows, notes)


def _names(given: Any, table: pd.DataFrame, option: str) -> list[Hashable]:
    if given is None:
        return []
    names = list(given) if pd.api.types.is_list_like(given) else [given]
    check_columns(names, table.columns, option)
    return names


def _row_weights(table: pd.DataFrame, given: Any) -> tuple[Floats | None, list[Hashable]]:
    """Return the weights, and the column that holds them if one does."""
    if isinstance(given, str):
        return check_weights(
            table[given] if _names(given, table, "sample_weight") else None, len(table)
        ), [given]
    is_own_column = isinstance(given, pd.Series) and given.name in table.columns
    is_own_column = is_own_column and np.array_equal(given, table[given.name])
    return check_weights(given, len(table)), [given.name] if is_own_column else []


def _column_weights(table: pd.DataFrame, given: Any) -> dict[Hashable, float]:
    if given is None:
        return {}
    if not isinstance(given, Mapping | pd.Series):
        raise CoveyError(f"column_weights={given!r}, but it must map column names to weights.")
    check_columns(list(given.keys()), table.columns, "column_weights")
    return {name: check_number(f"column_weights[{name!r}]", w) for name, w in given.items()}


def _roles_of_chosen(
    table: pd.DataFrame, roles: dict[Hashable, Role], chosen: list[Hashable]
) -> dict[Hashable, Role]:
    """Give a role that can be clustered to each column that the user asked for by name."""
    changed = {}
    for name in chosen:
        if roles[name].kind in ("date", "identifier", "text"):
            is_number = table[name].dtype.kind in "iufmM"
            changed[name] = Role("number" if is_number else "category", "it was chosen by name")
    return changed


def _choose(
    table: pd.DataFrame,
    roles: dict[Hashable, Role],
    wanted: list[Hashable] | None,
    unwanted: dict[Hashable, str],
) -> tuple[list[Hashable], list[str]]:
    """Return the columns to cluster, in the table's order, and notes on the others."""
    names, reasons = [], {}
    for name, role in roles.items():
        if wanted is not None and name not in wanted:
            continue
        if name in unwanted:
            reasons[name] = unwanted[name]
        elif not (role.is_feature or (role.set_aside and wanted)):
            reasons[name] = role.reason if role.set_aside else f"{role.kind}, as {role.reason}"
        elif not table[name].count():
            reasons[name] = "every cell is blank"
        else:
            names.append(name)
    notes = [f"Column {name!r} is not clustered: {why}." for name, why in reasons.items()]
    if not names:
        raise CoveyError(
            " ".join(["No column is left to cluster.", *notes[:5], "Set columns or roles."])
        )
    return names, notes


def _option_notes(
    names: list[Hashable],
    roles: dict[Hashable, Role],
    logged: list[Hashable],
    shares: dict[Hashable, float],
    scale: str,
) -> list[str]:
    for name in logged:
        if name not in names or roles[name].kind != "number":
            raise CoveyError(f"log names {name!r}, which is not a clustered column of numbers.")
    notes = [
        f"Column {name!r} is an ordered category ({roles[name].reason})."
        for name in names
        if roles[name].kind == "ordered"
    ]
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
    weights: Floats | None,
) -> list[Feature]:
    """Learn each column's levels, or its bounds and transform, from the rows that count."""
    table = table if weights is None or weights.all() else table[weights > 0]
    numbers = [name for name in table.columns if roles[name].kind == "number"]
    values = [Column(name).encode(table[name]) for name in numbers]
    gaps = [SKEWED_GAP if name in logged else GAP for name in numbers]
    bounds = dict(zip(numbers, learn_bounds(values, gaps), strict=True))
    parts = []
    for name, cells in table.items():
        column = replace(_learn_column(cells, roles[name]), weight=shares.get(name, 1.0))
        transform = _logarithm_for(name, bounds[name]) if name in logged else "none"
        parts.append(Feature(column, transform=transform, bounds=bounds.get(name)))
    return parts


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
    parts: list[Feature], table: pd.DataFrame, scale: str, weights: Floats | None
) -> tuple[Feature, ...]:
    """Measure each column on the rows that hold no absurd value."""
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
    weights = None if weights is None else weights[sound]

    def with_scaling(part: Feature) -> Feature:
        center, spread = measure(part.transformed(columns[part.name][sound]), scale, weights)
        return replace(part, center=center, spread=spread)

    return tuple(with_scaling(part) if part.name in columns else part for part in parts)


def _row_namer(table: pd.DataFrame, roles: dict[Hashable, Role]) -> RowNamer:
    by_index = name_by_index(table.index)
    identifiers = [name for name, role in roles.items() if role.kind == "identifier"]
    return with_identifier(by_index, table[identifiers[0]]) if identifiers else by_index

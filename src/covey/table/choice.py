"""Settles which columns are clustered, and with what weights, from their roles and the options."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.errors import CoveyError, check_number
from covey.table.frames import check_columns, in_order_of
from covey.table.roles import Role
from covey.table.weights import check_weights
from covey.table.wording import listed

_REASONS_SHOWN = 5


def column_names(given: Any, table: pd.DataFrame, option: str) -> list[Hashable]:
    """Return an option that names no, one or several columns as a checked list."""
    if given is None:
        return []
    names = list(given) if pd.api.types.is_list_like(given) else [given]
    check_columns(names, table.columns, option)
    return names


def row_weights(table: pd.DataFrame, given: Any) -> tuple[Floats | None, list[Hashable]]:
    """Return the weights, and the column that holds them if one does."""
    if isinstance(given, str):
        check_columns([given], table.columns, "sample_weight")
        return check_weights(table[given], len(table)), [given]
    given = in_order_of(table.index, given)
    is_named = isinstance(given, pd.Series) and given.name in table.columns
    is_own_column = is_named and np.array_equal(given, table[given.name])
    return check_weights(given, len(table)), [given.name] if is_own_column else []


def weights_by_column(table: pd.DataFrame, given: Any) -> dict[Hashable, float]:
    if given is None:
        return {}
    if not isinstance(given, Mapping | pd.Series):
        raise CoveyError(f"column_weights={given!r}, but it must map column names to weights.")
    check_columns(list(given.keys()), table.columns, "column_weights")
    return {name: check_number(f"column_weights[{name!r}]", w) for name, w in given.items()}


def role_when_chosen(cells: pd.Series, role: Role) -> Role:
    """Return a role under which a column that was asked for by name can be clustered."""
    if role.is_feature or role.kind == "constant":
        return role
    is_number = cells.dtype.kind in "iufmM" and role.kind != "category"
    return Role("number" if is_number else "category", "it was chosen by name")


def choose_columns(
    table: pd.DataFrame, roles: Mapping[Hashable, Role], unwanted: Mapping[Hashable, str]
) -> tuple[list[Hashable], list[str]]:
    """Return the columns to cluster, in the table's order, and a note for each reason not to."""
    names: list[Hashable] = []
    left_out: dict[str, list[Hashable]] = {}
    for name, role in roles.items():
        reason = unwanted.get(name) or _why_not(table[name], role)
        (left_out.setdefault(reason, []) if reason else names).append(name)
    notes = [f"Not clustered: {listed(some)} ({reason})." for reason, some in left_out.items()]
    if not names:
        reasons = " ".join(notes[:_REASONS_SHOWN])
        raise CoveyError(f"No column is left to cluster. {reasons} Set columns or roles.")
    return names, notes


def _why_not(cells: pd.Series, role: Role) -> str | None:
    if not role.is_feature:
        return role.reason if role.set_aside else f"{role.kind}: {role.reason}"
    return None if cells.count() else "every cell is blank"

"""Gives a table's cells the form that their roles call for."""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from covey.errors import CoveyError
from covey.table.cells.column import as_numbers
from covey.table.cells.markers import UNTICKED
from covey.table.cells.text import as_text
from covey.table.roles import Role
from covey.table.wording import listed, name_by_index, quoted


def conform(table: pd.DataFrame, roles: Mapping[Hashable, Role]) -> tuple[pd.DataFrame, list[str]]:
    """Turn text into numbers, non-answers into blanks, and blank ticks into a level, with notes."""
    table, notes = table.copy(deep=False), []
    for name, role in roles.items():
        if role.kind == "number" and table[name].dtype.kind not in "iuf":
            typed = as_numbers(table[name], name_by_index(table.index), table.attrs.get("decimal"))
            if np.isnan(typed.values).all():
                raise CoveyError(f"roles makes {name!r} a number, but it holds no numbers.")
            table[name] = typed.values
            notes += typed.notes
        if role.blanks:
            table[name] = table[name].mask(table[name].isin(role.blanks))
        if role.is_ticks:
            codes, ticks = table[name].factorize()
            table[name] = pd.array([*map(as_text, ticks), UNTICKED], dtype="str")[codes]
    return table, notes + _notes(roles)


def _notes(roles: Mapping[Hashable, Role]) -> list[str]:
    notes = []
    if ticks := [name for name, role in roles.items() if role.is_ticks]:
        notes.append(f"Read {listed(ticks)} as tick boxes, where a blank means not ticked.")
    if coded := [name for name, role in roles.items() if role.blanks]:
        cells = list(dict.fromkeys(cell for name in coded for cell in roles[name].blanks))
        shown = listed(
            cells, lambda cell: quoted(cell) if isinstance(cell, str) else f"{cell:.10g}"
        )
        notes.append(
            f"Read {shown} as no answer, and so as blank, in {listed(coded)}. To keep such "
            "cells, give the column the role of a number or a category."
        )
    return notes

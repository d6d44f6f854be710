"""The first pass over a table in parts: count its rows, and draw the sample to reason on."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from covey.arrays import Ints
from covey.table.parts import Part, check_same_columns
from covey.table.read import as_source
from covey.table.roles import assign_roles
from covey.table.source import Source
from covey.workflow.distributed.cluster import for_each

_SAMPLE_ROWS = 200_000
_SAMPLE_CELLS = 4_000_000
# An even sample would miss a tiny, far cluster, and would take an honest tail for absurd values.
_EXTREMES = 16
_ROWS_FOR_ROLES = 10_000


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows from every part, each part's length, and the columns that identify rows."""

    source: Source
    lengths: list[int]
    identifiers: set[Hashable]


class _Drawn(NamedTuple):
    n_rows: int
    even: pd.DataFrame
    extreme: pd.DataFrame
    identifiers: set[Hashable]
    notes: list[str]


def draw_sample(parts: list[Part], seed: int) -> Sample:
    """Draw evenly from every part, and add the rows with each column's most extreme values."""
    n_cells = sum(part.n_cells for part in parts)
    shares = [part.n_cells / n_cells for part in parts]
    drawn = for_each(
        "Sampling", _draw, parts, shares, np.random.default_rng(seed).spawn(len(parts))
    )
    first = drawn[0].even
    for part, found in zip(parts, drawn, strict=True):
        check_same_columns(found.even.columns, part.path, first.columns, parts[0].path)
    lengths = [found.n_rows for found in drawn]
    for found, start in zip(drawn, np.cumsum([0, *lengths]), strict=False):
        found.even.index += start
        found.extreme.index += start
    extreme = pd.concat([found.extreme for found in drawn])
    table = pd.concat([*(found.even for found in drawn), extreme.iloc[_extreme_rows(extreme)]])
    table = table[~table.index.duplicated()].sort_index()
    table.attrs = {
        **first.attrs,
        "notes": [f"{parts[0].path.name}: {note}" for note in drawn[0].notes],
    }
    return Sample(
        as_source(table), lengths, set.intersection(*(found.identifiers for found in drawn))
    )


def _draw(part: Part, share: float, rng: np.random.Generator) -> _Drawn:
    source = part.read()
    table = source.table.reset_index(drop=True)
    size = share * min(_SAMPLE_ROWS, _SAMPLE_CELLS / table.shape[1])
    rows = rng.choice(len(table), min(int(np.ceil(size)), len(table)), replace=False)
    # A running number shows only in consecutive rows.
    roles = assign_roles(table[:_ROWS_FOR_ROLES])
    identifiers = {name for name, role in roles.items() if role.kind == "identifier"}
    return _Drawn(
        len(table), table.iloc[rows], table.iloc[_extreme_rows(table)], identifiers, source.notes
    )


def _extreme_rows(table: pd.DataFrame) -> Ints:
    found = [np.empty(0, np.intp)]
    for _, cells in table.select_dtypes("number").items():
        values = cells.to_numpy(np.float64, na_value=np.nan)
        count = min(_EXTREMES, len(values))
        found += [np.argpartition(ends, count - 1)[:count] for ends in (values, -values)]
    return np.unique(np.concatenate(found))

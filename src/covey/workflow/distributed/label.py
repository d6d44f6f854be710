"""The last pass over a table in parts: label every part, and write it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from covey.table.parts import Part
from covey.table.saved import Saved, to_json
from covey.table.wording import Alert, counted
from covey.table.write_parts import common_schema, part_path, recast
from covey.workflow.assignment import Totals, write_results
from covey.workflow.distributed.cluster import for_each
from covey.workflow.distributed.tally import Tally
from covey.workflow.model import Model

_PARTS_NOTED = 3

Tallier = Callable[[pd.DataFrame, pd.DataFrame], Tally]
"""Tallies a part, given its table and its results."""


class Labeled(NamedTuple):
    """What labelling found, in one part or in all."""

    totals: Totals
    notes: list[str]
    tallies: list[Tally]


def label_parts(
    model: Model, parts: list[Part], folder: Path, tallier: Tallier | None = None
) -> Labeled:
    """Write each part with its results into `folder`."""
    paths = [part_path(folder, number) for number in range(len(parts))]
    task = partial(_label_part, _without_rows(model), tallier)
    each, schemas = zip(*for_each("Labelling", task, parts, paths), strict=True)
    if not all(schema.equals(schemas[0]) for schema in schemas):
        for_each("Matching the parts' types", partial(recast, common_schema(list(schemas))), paths)
    return Labeled(
        reduce(Totals.plus, (labeled.totals for labeled in each)),
        _some_notes(parts, [labeled.notes for labeled in each]),
        [tally for labeled in each for tally in labeled.tallies],
    )


def _without_rows(model: Model) -> Model:
    """Keep what a model file would, so that the sample's labels do not travel with every task."""
    fitted: Any = model.method
    return replace(model, method=type(fitted)().import_state(Saved(to_json(fitted.export_state()))))


def _label_part(
    model: Model, tallier: Tallier | None, part: Part, path: Path
) -> tuple[Labeled, pa.Schema]:
    source = part.read(model.encoder.expected)
    results, notes = model.assign_source(source)
    notes = [*source.notes, *notes, *write_results(source, results, path)]
    tallies = [tallier(source.table, results)] if tallier else []
    return Labeled(Totals.of(results, model.k), notes, tallies), parquet.read_schema(path)


def _some_notes(parts: list[Part], notes: list[list[str]]) -> list[str]:
    """Give a few parts' notes, those with alerts first: a thousand files have a thousand alike."""
    noted = [(part.path.name, own) for part, own in zip(parts, notes, strict=True) if own]
    noted.sort(key=lambda pair: not any(isinstance(note, Alert) for note in pair[1]))
    shown = [f"{name}: {note}" for name, own in noted[:_PARTS_NOTED] for note in own]
    if len(noted) > _PARTS_NOTED:
        shown.append(f"{counted(len(noted) - _PARTS_NOTED, 'more part')} had notes of their own.")
    return shown

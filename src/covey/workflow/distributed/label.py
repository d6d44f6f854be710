"""The last pass: label and write every part, and add up what each cluster holds."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import parquet

from covey.arrays import Floats, Ints, sum_by
from covey.explain.profile import WHOLE_TABLE, Profile
from covey.explain.variables import as_variable
from covey.table.choice import row_weights
from covey.table.parts import Part
from covey.table.roles import Role, conform
from covey.table.saved import Saved, to_json
from covey.table.wording import counted
from covey.table.write_parts import common_schema, part_path, recast
from covey.workflow.assignment import write_results
from covey.workflow.distributed.cluster import for_each
from covey.workflow.distributed.moments import Moments
from covey.workflow.model import Model

_PARTS_NOTED = 3


@dataclass(frozen=True, eq=False)
class Tally:
    """What one part's clusters hold. Outliers count only in `sizes`."""

    sizes: Ints
    weights: Floats
    n_outliers: int
    numbers: dict[Hashable, Moments]
    levels: dict[Hashable, pd.DataFrame]
    notes: list[str]
    schema: Any


def label_parts(
    model: Model,
    parts: list[Part],
    folder: Path,
    roles: Mapping[Hashable, Role] | None = None,
    weight_column: Any = None,
) -> list[Tally]:
    """Write each part with its results into `folder`, and tally the columns that have `roles`."""
    paths = [part_path(folder, number) for number in range(len(parts))]
    task = partial(_label_part, _without_rows(model), roles or {}, weight_column)
    tallies = for_each("Labelling", task, parts, paths)
    schemas = [tally.schema for tally in tallies]
    if not all(schema.equals(schemas[0]) for schema in schemas):
        for_each("Matching the parts' types", partial(recast, common_schema(schemas)), paths)
    return tallies


def part_notes(parts: list[Part], tallies: list[Tally]) -> list[str]:
    """Give the first few parts' notes: a thousand files would have a thousand alike."""
    noted = [(part, tally.notes) for part, tally in zip(parts, tallies, strict=True) if tally.notes]
    notes = [f"{part.path.name}: {note}" for part, own in noted[:_PARTS_NOTED] for note in own]
    if len(noted) > _PARTS_NOTED:
        notes.append(f"{counted(len(noted) - _PARTS_NOTED, 'more part')} had notes of their own.")
    return notes


def profile_of_every_row(profile: Profile, tallies: list[Tally]) -> Profile:
    """Replace a sample's sizes, means, deviations and level shares with those of every row."""
    numbers, levels, contrasts = (
        profile.numbers.copy(),
        profile.levels.copy(),
        profile.contrasts.copy(),
    )
    for name in numbers.index.unique("column"):
        each = Moments.of_parts([tally.numbers[name] for tally in tallies])
        whole = each.pooled()
        means = np.where(each.weight > 0, each.mean, np.nan)
        numbers.loc[name, "count"] = np.append(each.weight, whole.weight)
        numbers.loc[name, "mean"] = np.append(means, whole.mean)
        numbers.loc[name, "sd"] = np.append(each.deviation, whole.deviation)
        contrasts[name, ""] = (means - whole.mean) / (whole.deviation or 1)
    for name in levels.index.unique("column"):
        counts = (
            pd.concat([tally.levels[name] for tally in tallies]).groupby(level=0, sort=False).sum()
        )
        counts[WHOLE_TABLE] = counts.sum(axis="columns")
        shares = (counts / counts.sum()).reindex(levels.loc[name].index, fill_value=0)
        levels.loc[name] = shares.to_numpy()
    sizes, weights = (
        sum(getattr(tally, field) for tally in tallies) for field in ("sizes", "weights")
    )
    return replace(
        profile,
        sizes=pd.Series(sizes, profile.sizes.index, name=profile.sizes.name),
        shares=pd.Series(weights / np.sum(weights), profile.shares.index, name=profile.shares.name),
        numbers=numbers,
        levels=levels,
        contrasts=contrasts,
    )


def _without_rows(model: Model) -> Model:
    """Keep what a model file would, so that the sample's labels do not travel with every task."""
    fitted: Any = model.method
    return replace(model, method=type(fitted)().import_state(Saved(to_json(fitted.export_state()))))


def _label_part(
    model: Model, roles: Mapping[Hashable, Role], weight_column: Any, part: Part, path: Path
) -> Tally:
    source = part.read(model.encoder.expected)
    results, notes = model.assign_source(source)
    notes += write_results(source, results, path)
    labels = results["cluster"].to_numpy(np.intp, na_value=-1)
    given, _ = row_weights(source.table, weight_column)
    weights = ((labels >= 0) & ~results["outlier"].to_numpy()) * (1.0 if given is None else given)
    sizes, labels = np.bincount(labels + 1, minlength=model.k + 1)[1:], np.maximum(labels, 0)
    numbers, levels = {}, {}
    for name, cells in conform(source.table[list(roles)], roles)[0].items():
        variable = as_variable(cells, roles[name])
        if variable is not None and variable.kind == "number":
            numbers[name] = Moments.of(variable.values, weights, labels, model.k)
        elif variable is not None and variable.kind != "date":
            n_cells = (len(variable.levels) + 1) * model.k
            counts = np.bincount(variable.codes * model.k + labels, weights, n_cells)
            index = pd.Index(variable.levels, dtype=object)
            levels[name] = pd.DataFrame(counts.reshape(-1, model.k)[:-1], index)
    return Tally(
        sizes,
        sum_by(labels, weights, model.k),
        int(results["outlier"].sum()),
        numbers,
        levels,
        notes,
        parquet.read_schema(path),
    )

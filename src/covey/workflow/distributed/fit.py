"""Carries what was learned on the sample over to every row: the scaling, then the fit."""

from dataclasses import replace
from functools import partial
from typing import Any

import dask
import dask.array as da
import numpy as np

from covey.arrays import Floats
from covey.selection.estimators import configure
from covey.table.choice import row_weights
from covey.table.encoder import Encoder
from covey.table.matrix import Matrix
from covey.table.parts import Part
from covey.workflow.distributed.cluster import for_each
from covey.workflow.distributed.moments import Moments
from covey.workflow.plan import Plan


def scaled_on_every_row(plan: Plan, parts: list[Part]) -> Plan:
    """Measure means, deviations or ranges anew. Medians and quartiles stay the sample's."""
    encoder, scale = plan.prepared.encoder, plan.settings.scale
    if scale not in ("standard", "range"):
        return plan
    measured = for_each("Scaling", partial(_measure, encoder, plan.settings.sample_weight), parts)
    features = list(encoder.parts)
    for j, feature in enumerate(features):
        moments, lows, highs = zip(*(columns[j] for columns in measured), strict=True)
        whole = Moments.of_parts(list(moments))
        shift, factor = whole.mean[0], whole.deviation[0]
        if scale == "range":
            shift, factor = min(lows), max(highs) - min(lows)
        elif feature.name in plan.prepared.with_far_cluster:
            factor = 1
        if feature.column.kind != "category" and factor > 0:
            center, spread = feature.center + shift * feature.spread, feature.spread * factor
            features[j] = replace(feature, center=float(center), spread=float(spread))
    encoder = replace(encoder, parts=tuple(features))
    matrix = encoder.encode(plan.prepared.table).matrix
    prepared = replace(plan.prepared, encoder=encoder, matrix=matrix)
    return replace(plan, prepared=prepared, fit_matrix=matrix.take(plan.fit_rows))


def fit_on_every_row(on_sample: Any, plan: Plan, parts: list[Part], lengths: list[int]) -> Any:
    """Continue the sample's fit. The result's labels and memberships are those of the sample."""
    matrix, weights = _lazy_rows(plan, parts, lengths, on_sample.takes_categories)
    final = configure(on_sample, **on_sample.continuation()).fit(matrix, sample_weight=weights)
    # A refit, as in `stability`, must not be handed the answer.
    return final.with_rows(plan.fit_matrix).set_params(**on_sample.get_params())


def _lazy_rows(
    plan: Plan, parts: list[Part], lengths: list[int], mixed: bool
) -> tuple[Matrix, da.Array]:
    no_rows = plan.fit_matrix.take(slice(0))
    columns = (no_rows if mixed else no_rows.euclidean()).columns
    read = dask.delayed(
        partial(_encode, plan.prepared.encoder, plan.settings.sample_weight, mixed), nout=2
    )
    values, weights = [], []
    for part, length in zip(parts, lengths, strict=True):
        part_values, part_weights = read(dask.delayed(part, traverse=False))
        values.append(da.from_delayed(part_values, (length, len(columns)), np.float64))
        weights.append(da.from_delayed(part_weights, (length,), np.float64))
    return Matrix(da.concatenate(values), columns), da.concatenate(weights)


def _encode(encoder: Encoder, weight_column: Any, mixed: bool, part: Part) -> tuple[Floats, Floats]:
    """Return a part's values, and weights that are 0 for the rows to keep out of the fit."""
    needed = [*encoder.features, *filter(None, [weight_column])]
    source = part.read(encoder.expected, needed)
    matrix, outliers, _ = encoder.encode(source.table, source.name_row)
    weights, _ = row_weights(source.table, weight_column)
    values = (matrix if mixed else matrix.euclidean()).values
    return values, ~outliers * (1.0 if weights is None else weights)


def _measure(
    encoder: Encoder, weight_column: Any, part: Part
) -> list[tuple[Moments, float, float]]:
    """Return each column's moments, least value and greatest value, as the sample scaled them."""
    values, weights = _encode(encoder, weight_column, True, part)
    values, weights = np.asfortranarray(values[weights > 0]), weights[weights > 0]
    one_group = np.zeros(len(values), np.intp)
    return [
        (
            Moments.of(cells, weights, one_group, 1),
            np.fmin.reduce(cells, initial=np.inf),
            np.fmax.reduce(cells, initial=-np.inf),
        )
        for cells in values.T
    ]

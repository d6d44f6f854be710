"""Finds the codes with which a table routinely writes a blank.

A few rows with a code can stay out of the fit. Leaving out many would leave too few, and perhaps
none of some group.
"""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.table.absurd import GAP, Bounds, learn_bounds

_MOST_LEFT_OUT, _MOST_LEFT_OUT_SHARE = 20, 0.15
_SAMPLED = 20_000


def routine_codes(numbers: pd.DataFrame) -> dict[Hashable, tuple[float, ...]]:
    """List the codes of each column that has any, if many rows hold one. No column is all blank."""
    if len(numbers) > _SAMPLED:
        numbers = numbers.sample(_SAMPLED, random_state=0).dropna(axis="columns", how="all")
    columns = [cells.to_numpy(np.float64, na_value=np.nan) for _, cells in numbers.items()]
    bounds = [extent.sound for extent in learn_bounds(columns, [GAP] * len(columns))]
    most = max(_MOST_LEFT_OUT, _MOST_LEFT_OUT_SHARE * len(numbers))
    found = [_own_codes(values, own, most) for values, own in zip(columns, bounds, strict=True)]
    coded = [np.isin(values, codes) for values, codes in zip(columns, found, strict=True) if codes]
    if np.count_nonzero(np.any(coded, axis=0)) <= most:
        return {}
    on_scale: dict[tuple[float, float], set[float]] = {}
    for own, codes in zip(bounds, found, strict=True):
        if codes:
            on_scale.setdefault((own.low, own.high), set()).update(codes)
    every = zip(numbers.columns, columns, found, strict=True)
    shared = {name: codes or _shared_codes(values, on_scale) for name, values, codes in every}
    return {name: codes for name, codes in shared.items() if codes}


def _own_codes(values: Floats, bounds: Bounds, most: float) -> tuple[float, ...]:
    """List the known codes, and any other absurd value that is routine all by itself."""
    absurd, counts = np.unique(values[bounds.flag(values)], return_counts=True)
    return tuple(absurd[bounds.flag_codes(absurd) | (counts > most)].tolist())


def _shared_codes(
    values: Floats, on_scale: dict[tuple[float, float], set[float]]
) -> tuple[float, ...]:
    """Find codes too rare to show in one column, which others on the same scale have."""
    held = np.unique(values[~np.isnan(values)])
    for (low, high), codes in on_scale.items():
        is_code = np.isin(held, list(codes))
        if held[~is_code][:1].tolist() == [low] and held[~is_code][-1] == high:
            return tuple(held[is_code].tolist())
    return ()

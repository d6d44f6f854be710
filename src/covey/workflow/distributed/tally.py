"""What each cluster holds in one part of a table, and the profile that the parts add up to."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints, sum_by
from covey.explain.profile import WHOLE_TABLE, Profile
from covey.explain.variables import as_variable
from covey.table.choice import row_weights
from covey.table.conform import conform
from covey.table.roles import Role
from covey.workflow.distributed.moments import Moments


@dataclass(frozen=True, eq=False)
class Tally:
    """By cluster: its weight, each number's moments, and each level's weight, without outliers."""

    weights: Floats
    numbers: dict[Hashable, Moments]
    levels: dict[Hashable, pd.DataFrame]

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        results: pd.DataFrame,
        *,
        roles: Mapping[Hashable, Role],
        weight_column: Any,
        k: int,
    ) -> Self:
        labels = results["cluster"].to_numpy(np.intp, na_value=0)
        counted = (results["cluster"].notna() & ~results["outlier"]).to_numpy()
        given, _ = row_weights(table, weight_column)
        weights = counted * (1.0 if given is None else given)
        numbers, levels = {}, {}
        for name, cells in conform(table[list(roles)], roles)[0].items():
            variable = as_variable(cells, roles[name])
            if variable is None or variable.kind == "date":
                continue
            if variable.kind == "number":
                numbers[name] = Moments.of(variable.values, weights, labels, k)
            else:  # The code after the last level's is a blank's.
                sums = sum_by(variable.codes * k + labels, weights, (len(variable.levels) + 1) * k)
                index = pd.Index(variable.levels, dtype=object)
                levels[name] = pd.DataFrame(sums.reshape(-1, k)[:-1], index)
        return cls(sum_by(labels, weights, k), numbers, levels)


def profile_of_every_row(profile: Profile, sizes: Ints, tallies: list[Tally]) -> Profile:
    """Replace a sample's sizes, means, deviations and level shares with those of every row."""
    weights = np.sum([tally.weights for tally in tallies], axis=0)
    return replace(
        _with_numbers(profile, tallies),
        sizes=pd.Series(sizes, profile.sizes.index, name=profile.sizes.name),
        shares=pd.Series(weights / weights.sum(), profile.shares.index, name=profile.shares.name),
        levels=_level_shares(profile, tallies),
    )


def _with_numbers(profile: Profile, tallies: list[Tally]) -> Profile:
    numbers, contrasts = profile.numbers.copy(), profile.contrasts.copy()
    for name in numbers.index.unique("column"):
        each = Moments.of_parts([tally.numbers[name] for tally in tallies])
        whole = each.pooled()
        means = np.where(each.weight > 0, each.mean, np.nan)
        numbers.loc[name, "count"] = np.append(each.weight, whole.weight)
        numbers.loc[name, "mean"] = np.append(means, whole.mean)
        numbers.loc[name, "sd"] = np.append(each.deviation, whole.deviation)
        contrasts[name, ""] = (means - whole.mean) / (whole.deviation or 1)
    return replace(profile, numbers=numbers, contrasts=contrasts)


def _level_shares(profile: Profile, tallies: list[Tally]) -> pd.DataFrame:
    levels = profile.levels.copy()
    for name in levels.index.unique("column"):
        by_part = pd.concat([tally.levels[name] for tally in tallies])
        weights = by_part.groupby(level=0, sort=False).sum()
        weights[WHOLE_TABLE] = weights.sum(axis="columns")
        shares = (weights / weights.sum()).reindex(levels.loc[name].index, fill_value=0)
        levels.loc[name] = shares.to_numpy()
    return levels

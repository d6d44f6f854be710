"""The table of every index at every k."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score

from covey.selection.fitting import Fit
from covey.selection.gap import gap_table, gap_vote


class Indices(NamedTuple):
    """Values by k, the reason for any blanks in a column, and the k that each index prefers."""

    table: pd.DataFrame
    undefined: dict[str, str]
    votes: pd.Series
    notes: list[str]


def index_table(
    method: Any,
    fits: dict[int, Fit],
    ks: list[int],
    n_references: int,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> Indices:
    """Score the fits at `ks`."""
    values = fits[1].matrix.filled().values[:1000]
    widths = {
        k: silhouette_score(values, fits[k].labels[:1000])
        if 1 < len(set(fits[k].labels[:1000])) < len(values)
        else np.nan
        for k in ks
    }
    table = pd.DataFrame({"silhouette": widths}).join(gap_table(method, fits, n_references, rng))
    return Indices(table, {}, pd.Series({"gap": gap_vote(table)}, dtype="Int64"), [])

"""The table of every index at every k."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score

from covey.selection.candidates import Candidates
from covey.selection.gap import gap_table, gap_vote


class Indices(NamedTuple):
    """Values by k, the reason for any blanks in a column, and the k that each index prefers."""

    table: pd.DataFrame
    undefined: dict[str, str]
    votes: pd.Series
    notes: list[str]


def index_table(
    candidates: Candidates, n_references: int, rng: np.random.Generator, n_jobs: int | None
) -> Indices:
    """Score the candidates."""
    fits = candidates.fits
    values = fits[1].matrix.filled().values[:1000]
    widths = {
        k: silhouette_score(values, fits[k].labels[:1000])
        if 1 < len(set(fits[k].labels[:1000])) < len(values)
        else np.nan
        for k in candidates.fitted_ks
    }
    table = (
        pd.DataFrame({"silhouette": widths})
        .join(gap_table(candidates.method, fits, 0 if candidates.whole else n_references, rng))
        .reindex(candidates.ks)
    )
    return Indices(table, {}, pd.Series({"gap": gap_vote(table)}, dtype="Int64"), [])

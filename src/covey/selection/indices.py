"""The table of every index at every k."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from covey.metrics.catalog import INDICES
from covey.metrics.fuzzy import fuzzy_indices
from covey.metrics.scores import Scores, score_partitions
from covey.selection.candidates import Candidates
from covey.selection.gap import gap_table, gap_vote

# The sign that makes a higher value better.
_FUZZY_SIGNS = {"pc": 1, "pe": -1, "mpc": 1, "sil_f": 1, "xb": -1, "fukuyama_sugeno": -1}


class Indices(NamedTuple):
    """Values by k, the reason for any blanks in a column, and the k that each index prefers."""

    table: pd.DataFrame
    undefined: dict[str, str]
    votes: pd.Series
    notes: list[str]


def index_table(
    candidates: Candidates, n_references: int, rng: np.random.Generator, n_jobs: int | None
) -> Indices:
    """Score the candidates, with a row for each k that was asked for."""
    parts = [
        _crisp_scores(candidates, rng, n_jobs),
        _gap_scores(candidates, n_references, rng),
        _fuzzy_scores(candidates),
    ]
    ks = pd.Index(candidates.ks, name="k")
    return Indices(
        pd.concat([part.values.reindex(ks) for part in parts], axis="columns"),
        {name: _explain(why) for part in parts for name, why in part.reasons.items() if why},
        pd.concat([part.votes for part in parts]).rename_axis("index").rename("k"),
        [note for part in parts for note in part.notes],
    )


def _crisp_scores(candidates: Candidates, rng: np.random.Generator, n_jobs: int | None) -> Scores:
    ks = candidates.fitted_ks
    some = candidates.fits[ks[-1]]
    if not some.n_clusters:
        reasons = {name: {0: "the method found no cluster"} for name in INDICES}
        return _scores(pd.DataFrame(columns=list(INDICES), dtype=np.float64), reasons, {})
    return score_partitions(
        some.matrix,
        {k: fit.labels for k, fit in candidates.fits.items()},
        getattr(some.estimator, "distance_", None),
        ks=ks,
        sample_weight=some.weights,
        random_state=rng,
        n_jobs=n_jobs,
    )


def _gap_scores(candidates: Candidates, n_references: int, rng: np.random.Generator) -> Scores:
    ks, why = candidates.fitted_ks, "the error is 0, or the method failed on the references"
    if candidates.whole:
        n_references, why = 0, "the method takes no k"
    elif not n_references:
        why = "n_references is 0"
    table = gap_table(candidates.method, {k: candidates.fits[k] for k in ks}, n_references, rng)
    reasons = {"gap": dict.fromkeys(table.index[table["gap"].isna()], why)}
    return _scores(table, reasons, {"gap": gap_vote(table)})


def _fuzzy_scores(candidates: Candidates) -> Scores:
    rows, reasons = {}, dict[str, dict[int, str]]()
    for k in candidates.fitted_ks:
        fit = candidates.fits[k]
        if k > 1 and hasattr(model := fit.estimator, "m_"):
            results = model.memberships_, model.cluster_centers_, model.m_
            rows[k] = fuzzy_indices(fit.matrix, *results, sample_weight=fit.weights)
            for name, why in rows[k].attrs["reasons"].items():
                reasons.setdefault(name, {})[k] = why
    table = pd.DataFrame(rows).T
    known = table.dropna(axis="columns", how="all")
    votes = {name: (_FUZZY_SIGNS[name] * values).idxmax() for name, values in known.items()}
    return _scores(table, reasons, votes)


def _scores(
    table: pd.DataFrame, reasons: dict[str, dict[int, str]], votes: dict[str, int | None]
) -> Scores:
    cast = pd.Series({name: k for name, k in votes.items() if k}, dtype=np.int64)
    return Scores(table, reasons, cast, [])


def _explain(why_at: dict[int, str]) -> str:
    """Say once, for each reason, the values of k that it covers."""
    ks_for: dict[str, list[str]] = {}
    for k, why in why_at.items():
        ks_for.setdefault(why, []).append(str(k))
    return "; ".join(f"{why} (k={', '.join(ks)})" for why, ks in ks_for.items())

"""The clusterings that `choose_k` chooses among."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.methods.checks import count_distinct
from covey.selection.fitting import Fit, fit
from covey.selection.restart import extend_to, follow_groups
from covey.selection.sample import Sample
from covey.selection.scan import errors, scan, with_one_fuzziness
from covey.selection.survey import Survey
from covey.table.matrix import Matrix

USUAL_KS = range(2, 16)


@dataclass(frozen=True)
class Candidates:
    """Fits to the sample, by k. They include k=1 and the neighbours of `ks`, where possible.

    `whole` is the fit to all the rows, if there is one already.
    """

    method: Any
    ks: list[int]
    fits: dict[int, Fit]
    notes: list[str]
    whole: Fit | None = None

    @property
    def fitted_ks(self) -> list[int]:
        return [k for k in self.ks if k in self.fits]

    def elbow(self) -> pd.Series:
        return errors({k: self.fits[k] for k in (1, *self.fitted_ks) if k})

    def final_fit(self, k: int, matrix: Matrix, weights: Floats | None) -> Fit:
        return self.whole or extend_to(matrix, weights, self.method, self.fits[k], k)


def scan_candidates(method: Any, ks: list[int] | None, sample: Sample, found: Survey) -> Candidates:
    """Fit the method at each of `ks`, or, given None, at enough values to cover the groups."""
    top = max(USUAL_KS[-1], found.n_lumps + 1) if ks is None else ks[-1]
    n_distinct = count_distinct(sample.matrix.values, None, enough=top + 1)
    ks = ks or list(range(USUAL_KS[0], np.clip(n_distinct, USUAL_KS[0], top) + 1))
    possible = [k for k in ks if k <= n_distinct] or ks[:1]
    method = with_one_fuzziness(method, sample.matrix, sample.weights, possible[-1])
    # Several indices compare each k with its neighbours.
    beside = [k for k in (ks[0] - 1, ks[-1] + 1) if len(ks) > 1 and 1 < k <= n_distinct]
    fits, refusals = scan(method, sample.matrix, sample.weights, sorted({1, *possible, *beside}))

    notes = []
    if possible != ks:
        notes.append(f"There are only {n_distinct} distinct rows, so no larger k was tried.")
    if refused := [k for k in possible if k in refusals]:
        if refused == possible:
            raise refusals[refused[0]]
        listed = ", ".join(map(str, refused))
        notes.append(f"The method failed at k={listed}: {refusals[refused[0]]}")
    k = found.n_groups
    if k in fits and (better := follow_groups(method, fits[k], found)):
        fits[k] = better
        notes.append(
            f"At k={k}, the method was started again from the groups, which it had missed."
        )
    return Candidates(method, ks, {1: _undivided(sample)} | fits, notes)


def sole_candidate(
    method: Any, matrix: Matrix, weights: Floats | None, sample: Sample
) -> Candidates:
    """Fit a method that finds k itself. It sees every row, since a sample would be less dense."""
    whole = fit(method, matrix, weights)
    sampled = Fit(method, sample.matrix, sample.weights, whole.labels[sample.rows])
    fits = {1: _undivided(sample), whole.n_clusters: sampled}
    return Candidates(method, [whole.n_clusters], fits, [], whole)


def _undivided(sample: Sample) -> Fit:
    return Fit(None, sample.matrix, sample.weights, np.zeros(len(sample.rows), dtype=np.intp))

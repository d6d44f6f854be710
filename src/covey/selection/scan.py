"""Fits one method at many values of k."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.selection.estimators import configure
from covey.selection.fitting import Fit, fit
from covey.selection.restart import start_from_largest
from covey.selection.side_by_side import side_by_side
from covey.table.matrix import Matrix


class Scan(NamedTuple):
    """The fit at each k, and the method's objection to any k that it refused."""

    fits: dict[int, Fit]
    refusals: dict[int, ValueError]

    @classmethod
    def of(cls, outcomes: dict[int, Fit | ValueError]) -> "Scan":
        by_k = sorted(outcomes.items())
        return cls(
            {k: outcome for k, outcome in by_k if isinstance(outcome, Fit)},
            {k: outcome for k, outcome in by_k if isinstance(outcome, ValueError)},
        )


def scan(method: Any, matrix: Matrix, weights: Floats | None, ks: Sequence[int]) -> Scan:
    """Fit at each k. A method that can regroup one fit, as a tree can, runs only once."""
    if _regroups(method):
        return chained_scan(method, matrix, weights, ks)
    slowest_first = sorted(ks, reverse=True)
    attempt = partial(_attempt, method, matrix, weights, None)
    outcomes = side_by_side("Trying each k", attempt, slowest_first, method, matrix)
    return Scan.of(dict(zip(slowest_first, outcomes, strict=True)))


def chained_scan(method: Any, matrix: Matrix, weights: Floats | None, ks: Sequence[int]) -> Scan:
    """Fit at each k from the fit before, by regrouping it or dropping its smallest cluster."""
    outcomes, earlier = {}, None
    for k in sorted(ks, reverse=not _regroups(method)):
        outcomes[k] = outcome = _attempt(method, matrix, weights, earlier, k)
        earlier = outcome.estimator if isinstance(outcome, Fit) else earlier
    return Scan.of(outcomes)


def _attempt(
    method: Any, matrix: Matrix, weights: Floats | None, earlier: Any, k: int
) -> Fit | ValueError:
    if earlier is not None and _regroups(method):
        with suppress(ValueError):  # A map that was fitted for a smaller k may have too few units.
            regrouped = earlier.with_n_clusters(k)
            return Fit(regrouped, matrix, weights, regrouped.labels_)
    try:
        return fit(configure(method, k, **start_from_largest(earlier, k)), matrix, weights)
    except ValueError as refusal:
        return refusal


def _regroups(method: Any) -> bool:
    return hasattr(method, "with_n_clusters")


def with_one_fuzziness(method: Any, matrix: Matrix, weights: Floats | None, k: int) -> Any:
    """Fix an automatic `m` at what the largest k needs, so that the fits can be compared."""
    if getattr(method, "m", None) != "auto":
        return method
    begun = fit(configure(method, k, max_iter=1), matrix, weights)  # m is chosen before any step.
    return configure(method, m=begun.estimator.m_)


def errors(fits: dict[int, Fit]) -> pd.Series:
    """Return the least error reached with k clusters or fewer, which never rises."""
    found = pd.Series({k: fits[k].error() for k in sorted(fits)}, name="error", dtype=np.float64)
    return found.cummin().rename_axis("k")

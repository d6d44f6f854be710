"""Fits one method at many values of k."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from covey.arrays import Floats
from covey.compute.progress import stage
from covey.selection.fitting import Fit, configure, fit
from covey.table.matrix import Matrix


class Scan(NamedTuple):
    """The fit at each k, and the method's objection to any k that it refused."""

    fits: dict[int, Fit]
    refusals: dict[int, ValueError]


def scan(method: Any, matrix: Matrix, weights: Floats | None, ks: Sequence[int]) -> Scan:
    """Fit at each k. A method that can regroup one fit, as a tree can, runs only once."""
    result = Scan({}, {})
    with stage("Trying each k", len(ks)) as progress:
        for k in ks:
            earlier = next((done.estimator for done in result.fits.values()), None)
            try:
                if earlier is not None and hasattr(earlier, "with_n_clusters"):
                    regrouped = earlier.with_n_clusters(k)
                    result.fits[k] = Fit(regrouped, matrix, weights, regrouped.labels_)
                else:
                    result.fits[k] = fit(configure(method, k), matrix, weights)
            except ValueError as refusal:
                result.refusals[k] = refusal
            progress.advance()
    return result


def with_one_fuzziness(method: Any, matrix: Matrix, weights: Floats | None, k: int) -> Any:
    """Fix an automatic `m` at what the largest k needs, so that the fits can be compared."""
    if getattr(method, "m", None) != "auto":
        return method
    return configure(method, m=fit(configure(method, k), matrix, weights).estimator.m_)


def errors(fits: dict[int, Fit]) -> pd.Series:
    """Return the least error reached with k clusters or fewer, which never rises."""
    found = pd.Series({k: fits[k].error() for k in sorted(fits)}, name="error", dtype=np.float64)
    return found.cummin().rename_axis("k")

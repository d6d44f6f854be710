"""Recommends a number of clusters, and says whether they are real."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score

from covey.methods.checks import check_weights, count_distinct, make_rng
from covey.selection.fitting import configure, default_estimator, fit, k_parameter
from covey.selection.result import Selection
from covey.table.matrix import as_matrix


def choose_k(
    X: Any,
    estimator: Any = None,
    ks: int | Iterable[int] | None = range(2, 16),
    *,
    sample_weight: Any = None,
    random_state: Any = 0,
    n_jobs: int | None = None,
) -> Selection:
    """Fit a method at every k, and recommend the one with the widest silhouette."""
    matrix = as_matrix(X)
    weights = check_weights(sample_weight, len(matrix))
    rng = make_rng(random_state)
    method = default_estimator(matrix) if estimator is None else estimator
    method = configure(method, random_state=int(rng.integers(2**31)), n_jobs=n_jobs)
    ks = [ks] if isinstance(ks, int) else list(range(2, 16) if ks is None else ks)
    rows = np.sort(rng.permutation(len(matrix))[:1000])
    sample = matrix.take(rows)
    most = count_distinct(sample.values, None, max(ks) + 1) - 1
    ks = [k for k in ks if k <= most] if k_parameter(method) else ks[:1]
    fits = {k: fit(configure(method, k), sample) for k in ks}
    values = sample.filled().values
    widths = pd.Series({k: silhouette_score(values, f.labels) for k, f in fits.items()})
    errors = {k: ((values - f.centers()[f.labels]) ** 2).sum() for k, f in fits.items()}
    best = int(widths.idxmax())
    grade = ["none", "weak", "fair", "strong"][np.searchsorted([0.25, 0.4, 0.55], widths[best])]
    return Selection(
        best_k=best,
        reason=f"k={best} has the widest silhouette.",
        runners_up=widths.drop(best).nlargest(2).index.tolist(),
        verdict=grade,
        verdict_reason=f"The mean silhouette is {widths[best]:.2f}.",
        table=widths.to_frame("silhouette").rename_axis("k").assign(gap=np.nan, gap_se=np.nan),
        undefined={},
        votes=pd.Series({"silhouette": best}, dtype="Int64"),
        elbow=pd.Series({1: values.var(axis=0).sum() * len(values), **errors}).rename_axis("k"),
        labels=pd.DataFrame({k: f.labels for k, f in fits.items()}, index=rows),
        fit=fit(configure(method, best), matrix, weights),
        notes=[],
    )

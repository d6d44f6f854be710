"""Row weights."""

from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError


def check_weights(sample_weight: Any, n_rows: int) -> Floats | None:
    """Return row weights as float64, or None if there are none."""
    if sample_weight is None:
        return None
    try:
        weights = np.asarray(sample_weight, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise CoveyError(f"sample_weight must hold numbers: {error}.") from None
    if weights.ndim == 0:
        weights = np.full(n_rows, weights)
    if weights.shape != (n_rows,):
        raise CoveyError(f"sample_weight has shape {weights.shape}, but there are {n_rows} rows.")
    if len(bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise CoveyError(
            f"sample_weight is {weights[bad[0]]} at position {bad[0]}, but it must be 0 or more."
        )
    if not weights.any():
        raise CoveyError("Every sample_weight is zero, so there is nothing to cluster.")
    return weights

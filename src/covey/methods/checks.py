"""Checks on the arguments that every method takes."""

from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError, check_count


def make_rng(random_state: Any) -> np.random.Generator:
    """Return a generator for a seed or a NumPy generator, leaving NumPy's global one alone."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    elif random_state is not None and not isinstance(random_state, np.random.Generator):
        random_state = check_count("random_state", random_state, least=0)
    return np.random.default_rng(random_state)


def check_enough_rows(n_clusters: int, values: Floats, weights: Floats | None = None) -> None:
    """Refuse more clusters than there are distinct rows that count."""
    n_distinct = count_distinct(values, weights, enough=n_clusters)
    if n_distinct < n_clusters:
        raise CoveyError(
            f"n_clusters={n_clusters}, but the table has only {n_distinct} distinct rows "
            f"(n_samples={len(values)}). Ask for {n_distinct} clusters or fewer."
        )


def count_distinct(values: Floats, weights: Floats | None, enough: int) -> int:
    """Count different rows, stopping at `enough`."""
    return len(distinct_rows(values, weights, enough))


def distinct_rows(values: Floats, weights: Floats | None, enough: int) -> Floats:
    """Return up to `enough` different rows. Blank and weightless rows do not count."""
    seen: dict[bytes, None] = {}
    start, size = 0, 2 * enough
    while start < len(values) and len(seen) < enough:
        rows = values[start : start + size]
        blank = np.isnan(rows)
        counts = ~blank.all(axis=1)
        if weights is not None:
            counts &= weights[start : start + size] > 0
        # Adding zero turns -0.0 into 0.0, and every NaN gets the same bits.
        rows = np.ascontiguousarray(np.where(blank, np.nan, rows + 0.0)[counts])
        seen |= dict.fromkeys(rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel().tolist())
        start, size = start + size, min(4 * size, 1 << 16)
    return np.frombuffer(b"".join(seen), values.dtype).reshape(-1, values.shape[1])[:enough]

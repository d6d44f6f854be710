"""Tables to time on. Their groups overlap, so that no method converges in a step or two."""

from pathlib import Path

import numpy as np
import pandas as pd

# Tables that may not be redistributed lie beside the project.
SHARED = Path(__file__).parents[2] / "shared"


def overlapping(
    n_rows: int, n_columns: int, k: int, seed: int = 0, *, spacing: float = 1.0
) -> np.ndarray:
    """Draw Gaussian groups of unequal size whose nearest neighbours overlap."""
    return _groups(n_rows, n_columns, k, np.random.default_rng(seed), spacing)[0]


def mixed(n_rows: int, n_numbers: int, n_categories: int, k: int, seed: int = 0) -> pd.DataFrame:
    """Draw overlapping groups, with text categories that follow the group more often than not."""
    rng = np.random.default_rng(seed)
    numbers, groups = _groups(n_rows, n_numbers, k, rng)
    table = pd.DataFrame(numbers, columns=[f"number {j}" for j in range(n_numbers)])
    for j in range(n_categories):
        levels = np.array([f"level {level}" for level in range(3 + j)])
        usual = rng.integers(len(levels), size=k)[groups]
        codes = np.where(rng.random(n_rows) < 0.6, usual, rng.integers(len(levels), size=n_rows))
        table[f"category {j}"] = levels[codes]
    return table


def _groups(
    n_rows: int, n_columns: int, k: int, rng: np.random.Generator, spacing: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    # Neighbouring centres lie about four standard deviations apart, whatever the shape.
    spread = spacing * 3.5 * k ** (1 / n_columns) / np.sqrt(2 * n_columns)
    centers = rng.normal(scale=spread, size=(k, n_columns))
    groups = rng.choice(k, size=n_rows, p=rng.dirichlet(np.full(k, 5.0)))
    return centers[groups] + rng.standard_normal((n_rows, n_columns)), groups

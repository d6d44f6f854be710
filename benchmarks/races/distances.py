"""Gower's distance matrix, from a dataframe."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Race
from benchmarks.tables import mixed
from covey import distance_matrix


def races() -> Iterator[Race]:
    table = mixed(5_000, 6, 4, 6)
    is_category = np.array([dtype.kind != "f" for dtype in table.dtypes])
    # The peer takes objects. Numbers start at 0, a shift that leaves the true distance unchanged.
    shifted = table.astype(object)
    shifted.loc[:, ~is_category] -= table.loc[:, ~is_category].min()

    def peer() -> np.ndarray:
        import gower

        return gower.gower_matrix(shifted.to_numpy(), cat_features=is_category)

    yield Race(
        "Gower matrix, 5,000 by 6 numbers and 4 categories",
        lambda: distance_matrix(table, "gower"),
        {"gower": peer},
        agree=lambda ours, theirs: np.allclose(ours, theirs, atol=1e-6),  # Theirs is float32.
        target=10,
    )

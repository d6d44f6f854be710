"""Names for the array types that Covey's signatures use, and a typed sum by group."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.signedinteger[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def sum_by(groups: Ints, values: Floats, n_groups: int) -> Floats:
    """Add up the values of each group, numbered from 0."""
    return np.bincount(groups, values, n_groups).astype(np.float64, copy=False)

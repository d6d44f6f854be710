"""Chooses m: 2, unless that would make centres merge."""

from bisect import bisect_left

import numpy as np

from covey.arrays import Floats
from covey.compute.rows import LocalRows
from covey.methods.centers.lloyd import lloyd
from covey.methods.centers.place import nearest
from covey.methods.centers.space import Space
from covey.methods.fuzzy.descent import TRIAL, descend

_LADDER = (2.0, 1.7, 1.5, 1.35, 1.25, 1.15, 1.1, 1.05, 1.02, 1.01, 1.005, 1.002, 1.001)
_MERGED = 0.1


def choose_m(sample: LocalRows, start: Floats, space: Space) -> float:
    """Return the largest m of a ladder that keeps the centres apart.

    With many columns, all of a row's distances are alike, and at m=2 the centres drift together.
    Two have merged when they are a tenth as far apart as the closest two of k-means.
    """
    crisp = lloyd(sample.afresh(), start, space, TRIAL.max_iter).centers
    merged = _MERGED * _closest_pair(sample, crisp, space)

    def keeps_apart(m: float) -> bool:
        centers = descend(sample, crisp, space.origin, m, TRIAL).centers
        return _closest_pair(sample, centers, space) >= merged

    if keeps_apart(_LADDER[0]):  # As on most tables.
        return _LADDER[0]
    return _LADDER[bisect_left(_LADDER, True, 1, len(_LADDER) - 1, key=keeps_apart)]


def _closest_pair(sample: LocalRows, centers: Floats, space: Space) -> float:
    return float(np.sqrt(nearest(sample.like(centers), centers, space).next_costs.min()))

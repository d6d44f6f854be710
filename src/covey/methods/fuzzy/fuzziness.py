"""Chooses m: 2, unless that would make centres merge."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.compute.rows import LocalRows
from covey.methods.centers.lloyd import lloyd
from covey.methods.centers.place import nearest
from covey.methods.centers.space import Space
from covey.methods.fuzzy.descent import TRIAL, descend

_LADDER = (2.0, 1.7, 1.5, 1.35, 1.25, 1.15, 1.1, 1.05, 1.02, 1.01, 1.005, 1.002, 1.001)
_MERGED = 0.1


class Fuzziness(NamedTuple):
    """An m, and the distance within which two centres count as merged."""

    m: float
    least_gap: float

    def merges(self, rows: LocalRows, centers: Floats, space: Space) -> bool:
        return _closest_pair(rows, centers, space) < self.least_gap


def choose_m(sample: LocalRows, start: Floats, space: Space) -> Fuzziness:
    """Return the largest m of a ladder that keeps the centres apart.

    With many columns, all of a row's distances are alike, and at m=2 the centres drift together.
    Two have merged when they are a tenth as far apart as the closest two of k-means.
    """
    crisp = lloyd(sample.afresh(), start, space, TRIAL.max_iter).centers
    least_gap = _MERGED * _closest_pair(sample, crisp, space)
    rungs = [Fuzziness(m, least_gap) for m in _LADDER]

    def keeps_apart(rung: Fuzziness) -> bool:
        centers = descend(sample, crisp, space.origin, rung.m, TRIAL).centers
        return not rung.merges(sample, centers, space)

    if keeps_apart(rungs[0]):  # As on most tables.
        return rungs[0]
    return rungs[bisect_left(rungs, True, 1, len(rungs) - 1, key=keeps_apart)]


def _closest_pair(sample: LocalRows, centers: Floats, space: Space) -> float:
    return float(np.sqrt(nearest(sample.like(centers), centers, space).next_costs.min()))

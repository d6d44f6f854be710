"""Mixtures of every size, from many components down to one."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from covey.arrays import Floats
from covey.compute.progress import stage
from covey.selection.covariances import SHARED_FORMS
from covey.selection.mixture import Mixture, Mixtures
from covey.selection.points import Points

_USUAL_TOP = 16
_HIGHEST_TOP = 100
_ROWS_PER_COMPONENT = 3
_HEADROOM = 1.2
_TREE_ROWS = 1_000
_LEVEL_SCALE = 0.5**0.5  # A mismatch then counts as one standard deviation.


def ladder(points: Points, rng: np.random.Generator) -> list[Mixture]:
    """Start from a fine cut of Ward's tree, then join the closest components one pair at a time.

    Coming down from too many finds small and unequal groups that a start at the right number
    misses. The top is raised when the tree hints at more groups and a mixture bears that out.
    """
    mixtures = Mixtures(points)
    spread = points.numbers.std(axis=0).mean() if points.numbers.size else 1
    values = np.hstack([points.numbers / spread, mixtures.indicators * _LEVEL_SCALE])
    rows = rng.permutation(len(values))[:_TREE_ROWS]
    tree = linkage(values[rows], "ward")
    most = max(len(rows) // _ROWS_PER_COMPONENT, 2)

    def from_cut(k: int) -> Mixture:
        labels = fcluster(tree, min(k, most), "maxclust") - 1
        memberships = np.zeros((labels.max() + 1, len(values)))
        memberships[labels, rows] = 1
        return mixtures.fit(memberships)

    rungs = _descend(mixtures, from_cut(_USUAL_TOP), 1)
    hint = _widest_step(tree[::-1, 2], min(most, _HIGHEST_TOP))
    if hint and from_cut(hint).icl > max(rung.icl for rung in rungs):
        rungs += _descend(mixtures, from_cut(round(hint * _HEADROOM)), round(hint / _HEADROOM))
    # A lopsided join can stick, with unequal covariances to fit it. A shared one evens it out.
    size = len(max(rungs, key=lambda rung: rung.bic))
    near_best = [rung for rung in rungs if size - 1 <= len(rung) <= size]
    return rungs + [mixtures.fit(rung.memberships, SHARED_FORMS) for rung in near_best]


def _descend(mixtures: Mixtures, top: Mixture, bottom: int) -> list[Mixture]:
    rungs = [top]
    with stage("Fitting mixtures", len(top) - bottom) as progress:
        while len(rungs[-1]) > bottom:
            rungs.append(mixtures.with_one_fewer(rungs[-1]))
            progress.advance()
    return rungs


def _widest_step(heights: Floats, most: int) -> int | None:
    """Return the k, from the usual top up, below which the merges fall most in height."""
    ks = np.arange(_USUAL_TOP, min(most, int(np.count_nonzero(heights))))
    return int(ks[np.argmax(heights[ks - 2] / heights[ks - 1])]) if len(ks) else None

"""Mixtures of every size, from many components down to one."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from covey.compute.progress import stage
from covey.selection.covariances import SHARED_FORMS
from covey.selection.mixture import Mixture, Mixtures
from covey.selection.points import Points

_USUAL_TOP = 16
_HIGHEST_TOP = 100
_ROWS_PER_COMPONENT = 3
_HEADROOM = 1.2
_RUN_UP = 3
_TREE_ROWS = 1_000
_LEVEL_SCALE = 0.5**0.5  # A mismatch then counts as one standard deviation.


def best_mixtures(points: Points, rng: np.random.Generator) -> tuple[Mixture, Mixture]:
    """Return the best mixture by ICL, and the best by BIC.

    They come from a fine cut of Ward's tree, whose closest components are joined a pair at a time.
    Coming down from too many finds small and unequal groups that a start at the right number
    misses. The top is raised when the tree hints at more groups and a mixture bears that out.
    """
    tree = _Tree(points, rng)
    rungs = tree.descend(_USUAL_TOP, 1)
    hint = tree.widest_step()
    if hint and tree.cut(hint).icl > max(rung.icl for rung in rungs):
        rungs += tree.descend(round(hint * _HEADROOM), round(hint / _HEADROOM))
    # A lopsided join can stick, with unequal covariances to fit it. A shared one evens it out.
    size = len(max(rungs, key=lambda rung: rung.bic))
    near_best = [rung for rung in rungs if size - 1 <= len(rung) <= size]
    evened = [tree.mixtures.fit(rung.memberships, SHARED_FORMS) for rung in near_best]
    return max(rungs, key=lambda rung: rung.icl), max(rungs + evened, key=lambda rung: rung.bic)


def mixture_of_size(points: Points, k: int, rng: np.random.Generator) -> Mixture:
    """Fit a mixture of at most k components, coming down only the last few rungs."""
    return _Tree(points, rng).descend(k + _RUN_UP, k)[-1]


class _Tree:
    """Ward's tree on some of the points, whose cuts are where the mixtures start."""

    def __init__(self, points: Points, rng: np.random.Generator) -> None:
        self.mixtures = Mixtures(points)
        spread = points.numbers.std(axis=0).mean() if points.numbers.size else 1
        values = np.hstack([points.numbers / spread, self.mixtures.indicators * _LEVEL_SCALE])
        self._n_points, self._rows = len(values), rng.permutation(len(values))[:_TREE_ROWS]
        self._merges = linkage(values[self._rows], "ward")
        self._most = max(len(self._rows) // _ROWS_PER_COMPONENT, 2)

    def cut(self, k: int) -> Mixture:
        labels = fcluster(self._merges, min(k, self._most), "maxclust") - 1
        memberships = np.zeros((labels.max() + 1, self._n_points))
        memberships[labels, self._rows] = 1
        return self.mixtures.fit(memberships)

    def descend(self, top: int, bottom: int) -> list[Mixture]:
        rungs = [self.cut(top)]
        with stage("Fitting mixtures", len(rungs[0]) - bottom) as progress:
            while len(rungs[-1]) > bottom:
                rungs.append(self.mixtures.with_one_fewer(rungs[-1]))
                progress.advance()
        return rungs

    def widest_step(self) -> int | None:
        """Return the k, from the usual top up, below which the merges fall most in height."""
        heights = self._merges[::-1, 2]
        ks = np.arange(_USUAL_TOP, min(self._most, _HIGHEST_TOP, int(np.count_nonzero(heights))))
        return int(ks[np.argmax(heights[ks - 2] / heights[ks - 1])]) if len(ks) else None

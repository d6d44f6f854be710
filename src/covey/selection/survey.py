"""What the table's density says about its groups, whichever method is to cluster it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from covey.arrays import Bools, Floats, Ints
from covey.selection.bells import check_bells
from covey.selection.copies import Observations, observations, one_of_each
from covey.selection.ladder import best_mixtures
from covey.selection.mixture import Mixture
from covey.selection.points import as_points
from covey.selection.valleys import apartness
from covey.table.matrix import Matrix

# The evidence, in standard errors, that keeps two components apart. BIC's favourite mixture has
# more pairs to test than ICL's, and closer ones, so it needs more.
_APART_BY_ICL = 2.25
_APART_BY_BIC = 3.0
# It takes this much more to claim that there are groups at all than to count them. Among few rows
# it takes more still, since there a mixture settles on the widest gap that chance has left.
_PROOF, _PROOF_AMONG_FEW, _FEW_ROWS = 0.5, 1.0, 200
# Drops in log density from a neighbour's peak: a bridge is within the first, and a component
# beyond the others is only its fringe, or a haze around it.
_BRIDGE, _FRINGE, _HAZE = np.log(2), 2.0, 5.0
_LEAST_ROWS = (2, 5)  # A group needs a tenth of the rows, within these limits.
_SPECK = 10
_SLIVER = 0.1
_CORE = 0.75  # The quantile of its rows' densities that stands for a component's peak.


@dataclass(frozen=True, eq=False)
class Survey:
    """The table's distinct groups, and the lumps that a mixture can tell apart.

    `memberships` is groups by the observations in `seen`. A group that is skewed, flat or bent
    takes several lumps, and so do groups that overlap: `n_lumps` is never less than `n_groups`.
    `has_valley` tells whether the rows were seen to thin out, or categories to agree, anywhere.
    """

    seen: Observations
    memberships: Floats
    n_lumps: int
    has_valley: bool

    @property
    def n_groups(self) -> int:
        return len(self.memberships)

    def swallows_a_group(self, labels: Ints) -> bool:
        """Tell whether some group is only a sliver of every cluster that its rows are in."""
        table = self._cross(self.memberships, labels)
        shares = table / np.maximum(table.sum(axis=0), np.finfo(float).tiny)
        return bool((shares.max(axis=1) < _SLIVER).any())

    def agreement(self, labels: Ints, *, crisp: bool = False) -> float:
        """Return the adjusted Rand index of the surveyed rows' labels against the groups.

        Unless `crisp`, each counts towards every group by its membership, so overlap lowers it.
        """
        shares = self.memberships == self.memberships.max(axis=0) if crisp else self.memberships
        table = self._cross(shares, labels)
        by_group, n_pairs = (table.sum(axis=1) ** 2).sum(), table.sum() ** 2
        table = table[:, 1:]  # A row with no label shares a cluster with no other.
        by_label = (table.sum(axis=0) ** 2).sum()
        chance = by_group * by_label / n_pairs
        return float(((table**2).sum() - chance) / max((by_group + by_label) / 2 - chance, 1e-9))

    def _cross(self, shares: Any, labels: Ints) -> Floats:
        """Return the mass of each group under each label. The first column is for no label."""
        bins = labels[self.seen.source] + 1
        return np.array([np.bincount(bins, own * self.seen.mass) for own in shares])


def survey(
    matrix: Matrix, weights: Floats | None, rng: np.random.Generator, subjects: Ints | None = None
) -> Survey:
    """Fit mixtures of every size, and join the components that nothing parts."""
    seen = observations(matrix, weights) if subjects is None else one_of_each(matrix, subjects)
    points = as_points(seen, rng)
    if points.is_empty:
        return Survey(seen, np.ones((1, len(seen.mass))), 1, has_valley=False)
    cautious, bold = best_mixtures(points, rng)
    least = np.clip(points.mass.sum() / 10, *_LEAST_ROWS) - 0.5
    evidence = {mixture: apartness(points, mixture) for mixture in {cautious, bold}}

    def groups_at(margin: float) -> Floats:
        by_icl = _join(cautious, evidence[cautious] < _APART_BY_ICL + margin, least)
        return max(by_icl, _join(bold, evidence[bold] < _APART_BY_BIC + margin, least), key=len)

    proof = _PROOF_AMONG_FEW if points.mass.sum() < _FEW_ROWS else _PROOF
    groups, has_valley, sizes = groups_at(0), len(groups_at(proof)) > 1, bold.parts.sizes
    # How far, in log density, each component lies below a neighbour that nothing parts it from.
    heights = _heights(bold)
    below = np.where(evidence[bold] < _APART_BY_ICL, heights - heights[:, None], 0).max(axis=1)
    # Where groups are close to Gaussian, the mixture sees more than a count of rows can. Odd shapes
    # leave specks or a haze.
    if sizes.min() >= _SPECK and below.max() <= _HAZE:
        bells = check_bells(points, bold, evidence[bold] < _APART_BY_BIC + _PROOF)
        has_valley |= bells.proven
        if bells.plausible or (len(bold) == len(cautious) and not points.levels.size):
            groups = bold.memberships
    n_lumps = int(np.count_nonzero((sizes >= least) & (below <= _FRINGE)))
    return Survey(seen, groups, max(n_lumps, len(groups)), has_valley)


def _join(mixture: Mixture, linked: Bools, least: float) -> Floats:
    """Join linked components, densest first, and return the groups of `least` rows or more.

    A component linked to two groups unites them only if it is nearly as dense as their peaks, so
    a haze of stray rows does not.
    """
    heights = _heights(mixture)
    peak_of = np.full(len(mixture), -1)
    for j in np.argsort(-heights, kind="stable"):
        peaks = np.unique(peak_of[linked[j] & (peak_of >= 0)])
        peak_of[j] = peaks[heights[peaks].argmax()] if len(peaks) else j
        peak_of[np.isin(peak_of, peaks[heights[j] > heights[peaks] - _BRIDGE])] = peak_of[j]
    members = peak_of == np.unique(peak_of)[:, None]
    large = members[members @ mixture.parts.sizes >= least]
    return (large if len(large) else np.ones((1, len(mixture)))) @ mixture.memberships


def _heights(mixture: Mixture) -> Floats:
    """Return the log density in the core of each component."""
    nearest, lowest = mixture.memberships.argmax(axis=0), mixture.log_density.min()
    own = [np.sort(mixture.log_density[nearest == j]) for j in range(len(mixture))]
    return np.array([logs[int(_CORE * len(logs))] if len(logs) else lowest for logs in own])

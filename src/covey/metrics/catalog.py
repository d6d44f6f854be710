"""The one table of indices: each one's name, formula and rule for the best k."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from covey.metrics import centroid_indices as centroid
from covey.metrics import pair_indices as pair
from covey.metrics.rules import (
    BEFORE_DROP,
    BEND_DOWN,
    BEND_UP,
    BY_EYE,
    HIGHEST,
    JUMP,
    LOWEST,
    Rule,
    first_to_pass,
)
from covey.metrics.split_indices import Split
from covey.metrics.statistics import Partition


class Index(NamedTuple):
    """An index. It is `relative` if it needs another k, and defined from `least_k` clusters up."""

    title: str
    value: Callable[[Partition], float]
    rule: Rule
    relative: bool = False
    least_k: int = 2


def _split_test(
    title: str, value: Callable[[Split], float], text: str, passes: Callable[[Split], bool]
) -> Index:
    rule = first_to_pass(text, lambda part: passes(Split.next_after(part)))
    return Index(title, lambda part: value(Split.next_after(part)), rule, relative=True, least_k=1)


INDICES = {
    "kl": Index("Krzanowski-Lai", centroid.krzanowski_lai, HIGHEST, relative=True),
    "ch": Index("Calinski-Harabasz", centroid.calinski_harabasz, HIGHEST),
    "hartigan": Index("Hartigan", centroid.hartigan, JUMP, relative=True, least_k=1),
    "ccc": Index("Cubic clustering criterion", centroid.cubic_clustering_criterion, HIGHEST),
    "scott": Index("Scott-Symons", lambda p: p.total.n * centroid.log_determinant_ratio(p), JUMP),
    "marriot": Index("Marriott", centroid.marriott, BEND_UP),
    "trcovw": Index("Trace of the covariance of W", centroid.trace_of_covariance, JUMP),
    "tracew": Index("Within sum of squares", lambda p: p.scatter.error, BEND_UP, least_k=1),
    "friedman": Index("Friedman", centroid.friedman, JUMP),
    "rubin": Index("Rubin", lambda p: np.exp(centroid.log_determinant_ratio(p)), BEND_DOWN),
    "cindex": Index("C-index", pair.c_index, LOWEST),
    "db": Index("Davies-Bouldin", centroid.davies_bouldin, LOWEST),
    "silhouette": Index("Silhouette", lambda p: p.pairs.silhouette, HIGHEST),
    "duda": _split_test(
        "Duda-Hart",
        Split.duda,
        "the first k at or above the critical value",
        lambda split: split.duda() >= split.duda_critical(),
    ),
    "pseudot2": _split_test(
        "Pseudo t-squared",
        Split.pseudo_t2,
        "the first k at or below the critical value",
        lambda split: split.pseudo_t2() <= split.pseudo_t2_critical(),
    ),
    "beale": _split_test(
        "Beale",
        Split.beale,
        "the first k with a p-value of 0.1 or more",
        lambda split: split.beale_p_value() >= 0.1,
    ),
    "ratkowsky": Index("Ratkowsky-Lance", centroid.ratkowsky_lance, HIGHEST),
    "ball": Index("Ball-Hall", lambda p: p.scatter.error / p.scatter.k, JUMP, least_k=1),
    "ptbiserial": Index("Point-biserial", pair.point_biserial, HIGHEST),
    "frey": Index("Frey-Van Groenewoud", pair.frey, BEFORE_DROP, relative=True),
    "mcclain": Index("McClain-Rao", lambda p: p.pairs.mean_within / p.pairs.mean_between, LOWEST),
    "gamma": Index("Gamma", pair.gamma, HIGHEST),
    "gplus": Index("G+", lambda p: p.ranks.discordant / p.ranks.n_combinations, LOWEST),
    "tau": Index("Tau", pair.tau, HIGHEST),
    "dunn": Index("Dunn", lambda p: p.ranks.separation / p.ranks.diameter, HIGHEST),
    "hubert": Index("Hubert's gamma", pair.hubert, BY_EYE),
    "sdindex": Index("SD index", centroid.sd_index, LOWEST, relative=True),
    "dindex": Index("D index", centroid.d_index, BY_EYE, least_k=1),
    "sdbw": Index("S_Dbw", centroid.s_dbw, LOWEST),
    "wemmert_gancarski": Index("Wemmert-Gancarski", centroid.wemmert_gancarski, HIGHEST),
}

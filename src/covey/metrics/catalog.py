"""The one table of indices: each one's name, formula and rule for the best k."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from covey.metrics import centroid_indices as centroid
from covey.metrics import pair_indices as pair
from covey.metrics import rules
from covey.metrics.split_indices import Split
from covey.metrics.statistics import Partition


class Index(NamedTuple):
    """An index. It is `relative` if it needs another k, and defined from `least_k` clusters up."""

    title: str
    value: Callable[[Partition], float]
    rule: rules.Rule
    relative: bool = False
    least_k: int = 2


def _split_test(
    title: str, value: Callable[[Split], float], passes: Callable[[Split], bool]
) -> Index:
    rule = rules.first_to_pass(lambda part: passes(Split.next_after(part)))
    return Index(title, lambda part: value(Split.next_after(part)), rule, relative=True, least_k=1)


INDICES = {
    "kl": Index("Krzanowski-Lai", centroid.krzanowski_lai, rules.highest, relative=True),
    "ch": Index("Calinski-Harabasz", centroid.calinski_harabasz, rules.highest),
    "hartigan": Index("Hartigan", centroid.hartigan, rules.jump, relative=True, least_k=1),
    "ccc": Index("Cubic clustering criterion", centroid.cubic_clustering_criterion, rules.highest),
    "scott": Index(
        "Scott-Symons", lambda p: p.total.n * centroid.log_determinant_ratio(p), rules.jump
    ),
    "marriot": Index("Marriott", centroid.marriott, rules.highest_bend),
    "trcovw": Index("Trace of the covariance of W", centroid.trace_of_covariance, rules.jump),
    "tracew": Index(
        "Within sum of squares", lambda p: p.scatter.error, rules.highest_bend, least_k=1
    ),
    "friedman": Index("Friedman", centroid.friedman, rules.jump),
    "rubin": Index("Rubin", lambda p: np.exp(centroid.log_determinant_ratio(p)), rules.lowest_bend),
    "cindex": Index("C-index", pair.c_index, rules.lowest),
    "db": Index("Davies-Bouldin", centroid.davies_bouldin, rules.lowest),
    "silhouette": Index("Silhouette", lambda p: p.pairs.silhouette, rules.highest),
    "duda": _split_test(
        "Duda-Hart", Split.duda, lambda split: split.duda() >= split.duda_critical()
    ),
    "pseudot2": _split_test(
        "Pseudo t-squared",
        Split.pseudo_t2,
        lambda split: split.pseudo_t2() <= split.pseudo_t2_critical(),
    ),
    "beale": _split_test("Beale", Split.beale, lambda split: split.beale_p_value() >= 0.1),
    "ratkowsky": Index("Ratkowsky-Lance", centroid.ratkowsky_lance, rules.highest),
    "ball": Index("Ball-Hall", lambda p: p.scatter.error / p.scatter.k, rules.jump, least_k=1),
    "ptbiserial": Index("Point-biserial", pair.point_biserial, rules.highest),
    "frey": Index("Frey-Van Groenewoud", pair.frey, rules.before_first_below_one, relative=True),
    "mcclain": Index(
        "McClain-Rao", lambda p: p.pairs.mean_within / p.pairs.mean_between, rules.lowest
    ),
    "gamma": Index("Gamma", pair.gamma, rules.highest),
    "gplus": Index("G+", lambda p: p.ranks.discordant / p.ranks.n_combinations, rules.lowest),
    "tau": Index("Tau", pair.tau, rules.highest),
    "dunn": Index("Dunn", lambda p: p.ranks.separation / p.ranks.diameter, rules.highest),
    "hubert": Index("Hubert's gamma", pair.hubert, rules.no_vote),
    "sdindex": Index("SD index", centroid.sd_index, rules.lowest, relative=True),
    "dindex": Index("D index", centroid.d_index, rules.no_vote, least_k=1),
    "sdbw": Index("S_Dbw", centroid.s_dbw, rules.lowest),
    "wemmert_gancarski": Index("Wemmert-Gancarski", centroid.wemmert_gancarski, rules.highest),
}

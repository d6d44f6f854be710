"""Indices computed from the distances between rows. All but Hubert's work with any metric."""

import numpy as np

from covey.metrics.statistics import Partition


def c_index(part: Partition) -> float:
    ranks = part.ranks
    return (ranks.within_sum - ranks.least_sum) / (ranks.most_sum - ranks.least_sum)


def gamma(part: Partition) -> float:
    ranks = part.ranks
    return (ranks.concordant - ranks.discordant) / (ranks.concordant + ranks.discordant)


def tau(part: Partition) -> float:
    ranks = part.ranks
    scale = np.sqrt(ranks.n_within * ranks.n_between * ranks.n_combinations)
    return (ranks.concordant - ranks.discordant) / scale


def point_biserial(part: Partition) -> float:
    pairs = part.pairs
    n_pairs = pairs.counts.sum() / 2
    # NbClust and clustMixType divide by the distances' sample standard deviation.
    return pairs.correlation_with(1 - np.eye(len(pairs.clusters))) * np.sqrt(1 - 1 / n_pairs)


def hubert(part: Partition) -> float:
    distances, clusters = part.scatter.centroid_distances, part.pairs.clusters
    return part.pairs.correlation_with(distances[clusters][:, clusters])


def frey(part: Partition) -> float:
    now, after = part.pairs, part.at(part.k + 1).pairs
    return (after.mean_between - now.mean_between) / (after.mean_within - now.mean_within)

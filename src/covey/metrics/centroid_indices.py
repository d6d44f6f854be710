"""Indices computed from centroids and sums of squares."""

import numpy as np
from scipy.linalg import solve_triangular

from covey.arrays import Floats
from covey.metrics.scatter import Scatter, UndefinedError
from covey.metrics.statistics import Partition


def calinski_harabasz(part: Partition) -> float:
    sizes = part.sizes
    total, within = _squared_error(part.at(1)), _squared_error(part)
    return (total - within) / (len(sizes) - 1) / (within / (sizes.sum() - len(sizes)))


def _squared_error(part: Partition) -> float:
    if part.shared.is_euclidean:
        return part.scatter.error
    # The same sum without centroids, as fpc computes it: squared distances over cluster size.
    pairs = part.shared.squared_pairs[part.k]
    sizes = part.sizes[pairs.clusters]
    return (pairs.sums.diagonal() / sizes).sum() / 2


def krzanowski_lai(part: Partition) -> float:
    before, now, after = (
        k ** (2 / part.scatter.p) * part.at(k).scatter.error for k in range(part.k - 1, part.k + 2)
    )
    return abs((before - now) / (now - after))


def hartigan(part: Partition) -> float:
    now = part.scatter
    return (now.error / part.at(part.k + 1).scatter.error - 1) * (now.n - now.k - 1)


def cubic_clustering_criterion(part: Partition) -> float:
    n, k, p = part.scatter.n, part.scatter.k, part.scatter.p
    _ = part.total.root  # A flat table has no volume to divide into cubes.
    lengths = part.total.axis_lengths

    def in_cubes(q: int) -> Floats:
        return lengths / np.exp((np.log(lengths[:q]).sum() - np.log(k)) / q)

    q = min(int((in_cubes(p) >= 1).sum()), k - 1) or p
    u = in_cubes(q)
    share = ((1 / (n + u[:q])).sum() + (u[q:] ** 2 / (n + u[q:])).sum()) / (u**2).sum()
    unexplained = share * (n - k) ** 2 / n * (1 + 4 / n)
    observed = part.scatter.error / part.total.error
    return np.log(unexplained / observed) * np.sqrt(n * q / 2) / (1.001 - unexplained) ** 1.2


def log_determinant_ratio(part: Partition) -> float:
    return part.total.log_determinant - part.scatter.log_determinant


def marriott(part: Partition) -> float:
    # Through the ratio, a singular T spares working out each W, which is then singular too.
    return part.k**2 * np.exp(part.total.log_determinant - log_determinant_ratio(part))


def friedman(part: Partition) -> float:
    total, within = part.total.root, part.scatter.root
    return (solve_triangular(within, total, lower=True) ** 2).sum() - part.scatter.p


def trace_of_covariance(part: Partition) -> float:
    if part.scatter.p < 2:
        raise UndefinedError("it needs at least two columns")
    return part.scatter.matrix.var(axis=0, ddof=1).sum()


def ratkowsky_lance(part: Partition) -> float:
    total, within = part.total.column_squares[0], part.scatter.column_squares.sum(axis=0)
    explained = np.maximum(1 - within[total > 0] / total[total > 0], 0)
    return np.sqrt(explained).sum() / len(explained) / np.sqrt(part.scatter.k)


def davies_bouldin(part: Partition) -> float:
    scatter = part.scatter
    spreads = np.sqrt(scatter.within / scatter.sizes)
    return ((spreads[:, None] + spreads) / _separations(scatter)).max(axis=1).mean()


def wemmert_gancarski(part: Partition) -> float:
    scatter = part.scatter
    is_own = scatter.labels[:, None] == np.arange(scatter.k)
    to_next = np.where(is_own, np.inf, scatter.squared_to_centroids).min(axis=1)
    ratios = np.sqrt(np.where(to_next > 0, scatter.squared_to_own / to_next, np.inf))
    return np.maximum(scatter.sizes - scatter.add_up(ratios), 0).sum() / scatter.n


def d_index(part: Partition) -> float:
    return part.scatter.add_up(np.sqrt(part.scatter.squared_to_own)).sum() / part.scatter.n


def sd_index(part: Partition) -> float:
    return _crowding(part.at(part.shared.largest_k)) * _scattering(part) + _crowding(part)


def s_dbw(part: Partition) -> float:
    scatter = part.scatter
    squared_radius = scatter.spreads.sum() / scatter.k**2
    # Apollonius's theorem gives the distance to the midpoint of the own and each other centroid.
    to_midpoints = (scatter.squared_to_own[:, None] + scatter.squared_to_centroids) / 2
    to_midpoints -= (scatter.centroid_distances**2 / 4)[scatter.labels]
    near = scatter.add_up(to_midpoints < squared_radius)
    peaks = np.maximum.outer(near.diagonal(), near.diagonal())
    density = np.divide(near + near.T, peaks, out=np.zeros_like(peaks), where=peaks > 0)
    return _scattering(part) + (density.sum() - density.trace()) / (scatter.k * (scatter.k - 1))


def _scattering(part: Partition) -> float:
    return part.scatter.spreads.mean() / part.total.spreads[0]


def _crowding(part: Partition) -> float:
    distances = part.scatter.centroid_distances
    return distances.max() / _separations(part.scatter).min() * (1 / distances.sum(axis=1)).sum()


def _separations(scatter: Scatter) -> Floats:
    """Return the distances between centroids, with infinity from each to itself."""
    distances = scatter.centroid_distances + np.diag(np.full(scatter.k, np.inf))
    if not distances.all():
        raise UndefinedError("two clusters have the same centroid")
    return distances

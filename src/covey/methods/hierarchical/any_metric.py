"""Trees from any distances. Müllner (2011), arXiv:1109.2378, proves all three algorithms."""

import heapq

import numpy as np

from covey.compute.progress import Stage
from covey.methods.hierarchical.cluster_rows import LONE_ROWS_HELD, ClusterRows
from covey.methods.hierarchical.merges import Merges
from covey.methods.hierarchical.row_reader import RowReader, SquareReader


def follow_chains(clusters: ClusterRows, progress: Stage) -> Merges:
    """Follow nearest neighbours until two are mutual, and merge those, in no set order."""
    chain, on_chain = [0], {0}
    while clusters.step < len(clusters.weights) - 1:
        last = chain[-1]
        nearest, distance = clusters.nearest(last)
        # Rounding can lead further back along the chain, which is as good as a tie.
        if len(chain) > 1 and (nearest in on_chain or clusters.row(last)[chain[-2]] <= distance):
            pair = chain.pop(), chain.pop()
            on_chain.difference_update(pair)
            nearest = clusters.merge(*pair)
            progress.advance()
            if chain:
                continue
        chain.append(nearest)
        on_chain.add(nearest)
        if len(chain) > LONE_ROWS_HELD:
            clusters.release(chain[-LONE_ROWS_HELD - 1])
    return clusters.merges


def merge_closest(clusters: ClusterRows, progress: Stage) -> Merges:
    """Merge the closest pair each time, for linkages whose merges can bring others nearer."""
    n_rows = len(clusters.weights)
    queue: list[tuple[float, int, int, int]] = []
    changed = [0] * n_rows

    def enqueue(cluster: int) -> None:
        nearest, distance = clusters.nearest(cluster)
        clusters.release(cluster)
        heapq.heappush(queue, (distance, cluster, nearest, clusters.step))
        progress.advance(0)

    for row in range(n_rows):
        enqueue(row)
    while clusters.step < n_rows - 1:
        _, cluster, nearest, searched = heapq.heappop(queue)
        if changed[cluster] > searched:
            continue
        if changed[nearest] <= searched:
            changed[cluster] = changed[nearest] = clusters.step + 1
            cluster = clusters.merge(cluster, nearest)
            progress.advance()
        enqueue(cluster)
    return clusters.merges


def prim(reader: RowReader | SquareReader, n_rows: int, progress: Stage) -> Merges:
    """Return a minimum spanning tree's edges in no set order, reading each row once."""
    edges, newest = Merges.among(n_rows), 0
    gaps, sources = np.full(n_rows, np.inf), np.zeros(n_rows, np.int32)
    is_outside = np.ones(n_rows, np.bool_)
    for step in range(n_rows - 1):
        is_outside[newest], gaps[newest] = False, np.inf
        distances = reader.read(newest)
        nearer = np.flatnonzero((distances[:n_rows] < gaps) & is_outside)
        gaps[nearer], sources[nearer] = distances[nearer], newest
        reader.recycle(distances)
        newest = int(gaps.argmin())
        edges.pairs[step], edges.heights[step] = (sources[newest], newest), gaps[newest]
        progress.advance()
    return edges

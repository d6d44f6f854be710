"""k-medoids from the data. The peer's time includes the distance matrix that it needs."""

from collections.abc import Iterator

from benchmarks.harness import Race
from benchmarks.tables import overlapping
from covey import KMedoids


def races() -> Iterator[Race]:
    yield _against_peer(10_000, 12, 10, target=2)
    yield _against_peer(5_000, 100, 50)
    values = overlapping(1_000_000, 12, 10)
    yield Race(
        "k-medoids on a sample, 1,000,000 by 12, k=10",
        lambda: KMedoids(10, random_state=0).fit(values).inertia_,
    )


def _against_peer(n_rows: int, n_columns: int, k: int, target: float | None = None) -> Race:
    values = overlapping(n_rows, n_columns, k)

    def peer() -> float:
        import kmedoids
        from sklearn.metrics.pairwise import euclidean_distances

        return kmedoids.fasterpam(euclidean_distances(values), k, random_state=0).loss

    return Race(
        f"k-medoids, {n_rows:,} by {n_columns}, k={k}",
        lambda: KMedoids(k, random_state=0).fit(values).inertia_,
        {"kmedoids": peer},
        agree=lambda ours, theirs: ours <= theirs * 1.001,
        target=target,
    )

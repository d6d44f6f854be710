"""How close the main kernels come to this machine's limits, and how much memory a fit adds.

``python -m benchmarks.limits``. The limits are measured too: a large matrix product for
arithmetic, and a threaded sweep of a large array for memory.
"""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np

import covey
from benchmarks.harness import timed
from benchmarks.tables import mixed, overlapping
from covey.compute.rows import LocalRows
from covey.methods.centers.assign import assign
from covey.methods.centers.place import errors
from covey.methods.centers.space import make_space
from covey.methods.fuzzy.passes import fuzzy_step


def best_seconds(job: Callable[[], object]) -> float:
    return min(timed(job)[1] for _ in range(7))


def report_kernels() -> None:
    square, long = np.ones((3000, 3000)), LocalRows(np.ones((8_000_000, 8)))
    flops = 2 * 3000**3 / best_seconds(lambda: square @ square)
    bandwidth = long.values.nbytes / best_seconds(
        lambda: long.map_blocks(lambda b: (b.values.max(),))
    )
    print(f"Limits: {flops / 1e9:.0f} GFLOP/s, {bandwidth / 1e9:.0f} GB/s")

    def show(title: str, job: Callable[[], object], multiply_adds: float, n_bytes: float) -> None:
        seconds = best_seconds(job)
        arithmetic, memory = 2 * multiply_adds / seconds / flops, n_bytes / seconds / bandwidth
        shares = f"{arithmetic:4.0%} of arithmetic, {memory:4.0%} of memory"
        print(f"  {title:40} {seconds * 1e3:8.1f} ms  {shares}")

    for n, p, k in (1_000_000, 12, 10), (100_000, 128, 100):
        X, shape = overlapping(n, p, k), f"{n:,} x {p}, k={k}"
        rows, centers, space = LocalRows(X, work_per_value=k), X[:k].copy(), make_space(X[:k])
        show(
            f"nearest centre, {shape}", partial(errors, rows, centers, space), X.size * k, X.nbytes
        )
        show(f"bounds alone, {shape}", partial(assign, rows, centers, space), 0, 12 * n)
        fuzzy = partial(fuzzy_step, rows, centers, space.origin, 2.0)
        show(f"fuzzy pass, {shape}", fuzzy, 2 * X.size * k, X.nbytes)
    X = overlapping(30_000, 12, 10)
    silhouette = partial(covey.metrics.silhouette_score, X, covey.KMeans(10).fit_predict(X))
    show("silhouette, 30,000 x 12", silhouette, X.size * len(X), 0)


def report_memory() -> None:
    print("Extra memory of a fit, results aside, over the input's:")
    table = mixed(1_000_000, 6, 4, 6)
    coded = table.astype(dict.fromkeys(table.columns[6:], "category"))
    inputs = [
        (covey.KPrototypes(6), "6 numbers, 4 text", table),
        (covey.KPrototypes(6), "6 numbers, 4 categoricals", coded),
    ]
    for p in 4, 12:
        X = overlapping(1_000_000, p, 6)
        methods = covey.KMeans(6), covey.FuzzyCMeans(6), covey.SelfOrganizingMap(n_epochs=5)
        inputs += [(method, f"{p} numbers", X) for method in methods]
    for estimator, title, data in inputs:
        estimator.fit(data[:999])
        tracemalloc.start()
        estimator.fit(data)
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        size = data.nbytes if isinstance(data, np.ndarray) else data.memory_usage(deep=True).sum()
        print(f"  {type(estimator).__name__:18} 1,000,000 x {title:26} {(peak - kept) / size:.2f}")


if __name__ == "__main__":
    report_memory()
    report_kernels()

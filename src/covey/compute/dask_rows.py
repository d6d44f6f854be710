"""Rows spread over a Dask cluster. Each pass is one task a partition, running the usual steps."""

from functools import cached_property, partial
from typing import Any, Self

import dask
import dask.array as da
import numpy as np
from distributed import Client, default_client

from covey.arrays import Floats
from covey.compute.lanes import WIDTH
from covey.compute.rows import Arrays, LocalRows, Rows, Step, add_in_order

# Beyond this share of the workers' memory, reading again at each pass beats spilling to disk.
_HELD_SHARE = 0.4


class DaskRows(Rows):
    """The rows of a Dask array, with their weights.

    Tasks keep no state, so one that is run again after a worker is lost gives the same bits.
    """

    def __init__(self, values: da.Array, weights: da.Array | None, work_per_value: int) -> None:
        self.n_columns, self.dtype = values.shape[1], values.dtype
        self.work_per_value = work_per_value
        self.lengths = values.chunks[0]  # NaN, for a dataframe, until the first survey.
        value_parts = values.to_delayed().ravel()
        weight_parts = [None] * len(value_parts) if weights is None else weights.to_delayed()
        pair = dask.delayed(_pair, pure=True)
        self.parts = [pair(*both) for both in zip(value_parts, weight_parts, strict=True)]
        self._client: Client | None = None
        self._held: list[Any] = []

    def hold(self) -> Self:
        """Prepare for many passes: count the rows, and keep them on the workers if they fit."""
        n_bytes = self.n_rows * (self.n_columns + 1) * self.dtype.itemsize
        try:
            client = default_client()
        except ValueError:  # Dask's threads run the tasks instead.
            return self
        workers = client.scheduler_info(n_workers=-1)["workers"].values()
        if n_bytes <= _HELD_SHARE * sum(worker["memory_limit"] or np.inf for worker in workers):
            self._client, self._held = client, client.compute(self.parts)
        return self

    @cached_property
    def n_rows(self) -> int:  # type: ignore[override]
        if np.isnan(self.lengths).any():
            self.lengths = tuple(self._run(_count))
        return sum(self.lengths)

    def map_blocks(self, step: Step, *arguments: Any) -> list[Arrays]:
        results = self._run(partial(_map_blocks, self.work_per_value, step, arguments))
        return [result for of_part in results for result in of_part]

    def add_up(self, step: Step, *arguments: Any) -> Arrays:
        results = self._run(partial(_add_up, self.work_per_value, step, arguments))
        return add_in_order([result for result in results if result])

    def per_row(self, step: Step, *arguments: Any) -> Arrays:
        task = partial(_per_row, self.work_per_value, step, arguments)
        results = [dask.delayed(task)(part) for part in self.parts]
        metas = task((np.empty((0, self.n_columns), self.dtype), None))
        return tuple(
            da.concatenate(
                [
                    da.from_delayed(result[field], (length, *meta.shape[1:]), meta=meta)
                    for result, length in zip(results, self.lengths, strict=True)
                ]
            )
            for field, meta in enumerate(metas)
        )

    def sample(self, size: int, rng: np.random.Generator) -> LocalRows:
        share = min(size / self.n_rows, 1)
        counts = np.diff(np.rint(np.cumsum([0, *self.lengths]) * share)).astype(int)
        chosen = [
            np.sort(rng.choice(length, min(count, length), replace=False))
            for length, count in zip(self.lengths, counts, strict=True)
        ]
        values, weights = map(np.concatenate, zip(*self._run(_take, chosen), strict=True))
        return LocalRows(values, weights, work_per_value=self.work_per_value)

    def head(self) -> Floats:
        for part in self._held or self.parts:
            if len(values := dask.delayed(_head)(part).compute()):
                break
        return values

    def afresh(self) -> Self:
        return self

    def _run(self, task: Any, *per_part: Any) -> list[Any]:
        if self._client:  # Submitting tasks directly takes half the time of building a graph.
            return self._client.gather(self._client.map(task, self._held, *per_part, pure=False))
        calls = zip(self.parts, *per_part, strict=True)
        return list(dask.compute(*(dask.delayed(task)(*call) for call in calls)))


Part = tuple[Floats, Floats | None]


def _pair(values: Floats, weights: Floats | None) -> Part:
    return np.ascontiguousarray(values), weights


def _local(work_per_value: int, part: Part) -> LocalRows:
    return LocalRows(*part, work_per_value=work_per_value, n_jobs=1)  # The worker has the threads.


def _count(part: Part) -> int:
    return len(part[0])


def _head(part: Part) -> Floats:
    return part[0][:WIDTH].copy()


def _take(part: Part, rows: Any) -> tuple[Floats, Floats]:
    values, weights = part
    return values[rows], np.ones(len(rows)) if weights is None else weights[rows]


def _map_blocks(work_per_value: int, step: Step, arguments: Arrays, part: Part) -> list[Arrays]:
    results = []
    for block in _local(work_per_value, part).blocks:
        results.append(tuple(step(block, *arguments)))
        block.memo.clear()
    return results


def _add_up(work_per_value: int, step: Step, arguments: Arrays, part: Part) -> Arrays:
    return add_in_order(_map_blocks(work_per_value, step, arguments, part) or [()])


def _per_row(work_per_value: int, step: Step, arguments: Arrays, part: Part) -> Arrays:
    values, _ = part
    if len(values):
        return _local(work_per_value, part).per_row(step, *arguments)
    # A row of zeros shows the results' types and widths.
    stand_in = np.zeros((1, values.shape[1]), values.dtype), None
    return tuple(result[:0] for result in _per_row(work_per_value, step, arguments, stand_in))

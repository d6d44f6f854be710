"""Lloyd's iteration step by step, for teaching."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints, sum_by
from covey.compute.rows import LocalRows
from covey.methods.centers.lloyd import lloyd
from covey.methods.centers.place import all_costs, nearest
from covey.methods.centers.space import Space
from covey.methods.numbering import renumber


class Iteration(NamedTuple):
    """One iteration: the rows' distances to `centers` give `labels`, whose means are `new_centers`.

    `within_ss` is each cluster's squared error about its new centre, and `error` is their sum.
    """

    centers: Floats
    distances: Floats
    labels: Ints
    new_centers: Floats
    within_ss: Floats
    error: float

    def renumbered(self, order: Ints) -> "Iteration":
        """Give cluster order[j] the number j."""
        return Iteration(
            self.centers[order],
            self.distances[:, order],
            renumber(self.labels, order),
            self.new_centers[order],
            self.within_ss[order],
            self.error,
        )


def trace_lloyd(rows: LocalRows, start: Floats, space: Space, n_iter: int) -> list[Iteration]:
    """Replay a run from `start`, keeping everything."""
    steps = []

    def record(before: Floats, after: Floats) -> None:
        labels = nearest(rows, before, space).labels
        placed = np.flatnonzero(labels >= 0)
        costs = all_costs(rows, after, space)[placed, labels[placed]]
        within = sum_by(labels[placed], rows.weights[placed] * costs, len(before))
        distances = np.sqrt(all_costs(rows, before, space))
        steps.append(Iteration(before, distances, labels, after, within, float(within.sum())))

    lloyd(rows.afresh(), start, space, n_iter, after_step=record)
    return steps

"""Each cluster's most typical rows, and its borderline ones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from covey.arrays import Floats, Ints
from covey.explain.comparison import Comparison, Groups
from covey.metrics.sampling import cluster_rows

ROWS_SHOWN = 5


def pick_examples(
    comparisons: Sequence[Comparison], groups: Groups, sample: Ints, confidence: Floats | None
) -> tuple[Ints, Ints]:
    """Return the positions of the typical and of the borderline rows of `sample`, by cluster.

    A typical row is near its cluster's mean. A borderline one has a low `confidence`, or, where
    there is none, is nearly as close to another cluster's mean as to its own.
    """
    labels = groups.labels[sample]
    distances = np.zeros((len(sample), groups.k))
    blanks = np.zeros(len(sample))
    for comparison in comparisons:
        if 0 < comparison.variance < np.inf:
            distances += _squared_gaps(comparison, sample) / comparison.variance
            blanks += np.isnan(comparison.variable.values[sample])
    distances[:, [not len(rows) for rows in groups.rows[:-1]]] = np.inf
    own_cells = np.arange(len(sample)), labels
    own = np.sqrt(distances[own_cells])
    distances[own_cells] = np.inf
    margin = np.sqrt(distances.min(axis=1)) - own if confidence is None else confidence[sample]

    typical, borderline = [], []
    for rows in cluster_rows(labels):
        # Complete rows come first: a blank would otherwise make a row look close to everything.
        # Copies of a row, which lie at the very same distances, come last.
        is_copy = pd.DataFrame(np.column_stack([own[rows], distances[rows]])).duplicated()
        nearest = rows[np.lexsort([own[rows], blanks[rows], is_copy])]
        shown = min(ROWS_SHOWN, (len(rows) + 1) // 2)
        others = nearest[shown:]
        typical.append(nearest[:shown])
        borderline.append(others[np.argsort(margin[others], kind="stable")[:ROWS_SHOWN]])
    return sample[np.concatenate(typical)], sample[np.concatenate(borderline)]


def _squared_gaps(comparison: Comparison, sample: Ints) -> Floats:
    """Return each row's squared distance to each cluster's mean in one column; 0 for a blank."""
    variable, means = comparison.variable.take(sample), comparison.means[:-1]
    means = np.where(np.isnan(means), comparison.means[-1], means)
    if variable.kind == "category":
        by_level = 1 - 2 * means.T + np.sum(means**2, axis=1)
        return np.vstack([np.maximum(by_level, 0), np.zeros(len(means))])[variable.codes]
    with np.errstate(over="ignore"):
        return np.fmax((variable.values[:, None] - means.T) ** 2, 0)

"""Finds categories that are unrelated to the rest of the table.

A category parts the rows perfectly by itself, so any method will split along it. Such a split is
a finding only if the category has something to do with the other columns. One that merely restates
it, as a state does a city or a label a code, does not count.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from covey.arrays import Bools, Ints
from covey.methods.checks import make_rng
from covey.selection.columns import FEW_VALUES, has_humps, is_in_lumps, spread_ties
from covey.selection.copies import Observations, observations
from covey.selection.crossing import Crossing
from covey.selection.sample import draw_sample
from covey.table.matrix import Matrix
from covey.table.weights import check_weights

_LEAST_ASSOCIATION = 0.1  # Squared correlations (phi squared), summed over the other columns.
_MOST_OF_THE_TABLE = 0.65
_PROBED = 200


class _Relevance(NamedTuple):
    """Columns that no other bears out, and a number shared by columns that restate each other."""

    unrelated: Bools
    families: Ints


def unrelated_categories(
    matrix: Matrix, sample_weight: Any = None, random_state: Any = 0
) -> list[Hashable]:
    """Name the categories that no other column bears out, unless nothing else would be left.

    A number with a few values far apart, such as terms of 12, 24 and 60 months, counts as one
    if another number shows groups. Otherwise its lumps are the groups.
    """
    n_steps = (np.diff(np.sort(matrix.values[:_PROBED], axis=0), axis=0) > 0).sum(axis=0)
    if len(matrix.columns) == 1 or not (matrix.is_category | (n_steps < FEW_VALUES)).any():
        return []
    weights = check_weights(sample_weight, len(matrix))
    sample = draw_sample(matrix, weights, make_rng(random_state))
    seen = observations(sample.matrix, sample.weights)
    in_lumps = np.array([is_in_lumps(cells, seen.mass) for cells in seen.matrix.values.T])
    in_lumps &= ~matrix.is_category
    in_lumps &= in_lumps.any() and _shows_groups(seen.matrix, ~in_lumps)
    unrelated = _test(seen, matrix.is_category | in_lumps).unrelated
    return [] if unrelated.all() else [matrix.names[j] for j in np.flatnonzero(unrelated)]


def telling_categories(seen: Observations) -> Ints:
    """Find the categories that count as evidence: related ones, and the finest of each family."""
    unrelated, families = _test(seen, seen.matrix.is_category)
    related = np.flatnonzero(seen.matrix.is_category & ~unrelated)
    n_levels = np.array([len(column.levels) for column in seen.matrix.columns])
    finest_first = related[np.argsort(-n_levels[related], kind="stable")]
    return np.sort(finest_first[np.unique(families[finest_first], return_index=True)[1]])


def _test(seen: Observations, is_tested: Bools) -> _Relevance:
    tested, unrelated = np.flatnonzero(is_tested), is_tested.copy()
    if not len(tested):
        return _Relevance(unrelated, np.arange(len(is_tested)))
    crossing, associations, restated = Crossing(seen.matrix, seen.mass), [], []
    for j, tables in crossing.tables(tested):
        associations.append(crossing.associations(tables))
        restated.append(crossing.restated(j, tables))
    families = _families(tested, np.array(restated))
    in_largest = families == np.bincount(families).argmax()
    if in_largest.mean() >= _MOST_OF_THE_TABLE and not _shows_groups(seen.matrix, ~in_largest):
        families = np.arange(len(families))  # That so many agree is the table's only finding.
    is_other = (families != families[tested, None]) & ~_are_dummies_together(seen.matrix, tested)
    unrelated[tested] = np.sum(associations, axis=1, where=is_other) < _LEAST_ASSOCIATION
    return _Relevance(unrelated, families)


def _families(tested: Ints, restated: Bools) -> Ints:
    n_columns, (rows, others) = restated.shape[1], np.nonzero(restated)
    links = coo_array((np.ones(len(rows)), (tested[rows], others)), shape=(n_columns, n_columns))
    return connected_components(links, directed=False)[1]


def _shows_groups(matrix: Matrix, among: Bools) -> bool:
    """Tell whether any number among some columns has two humps."""
    numbers = (cells[~np.isnan(cells)] for cells in matrix.values.T[among & ~matrix.is_category])
    smooth = (spread_ties(cells, make_rng(0)) for cells in numbers if len(np.unique(cells)) > 1)
    return any(has_humps(cells[:, None]) for cells in smooth)


def _are_dummies_together(matrix: Matrix, tested: Ints) -> Bools:
    """Pair each tested column with the other dummies of its category: no two are both yes."""
    is_dummy = np.array([len(column.levels) == 2 for column in matrix.columns])
    ones = (matrix.values[:, is_dummy] == 1).astype(np.float32)
    together = np.zeros((len(tested), len(is_dummy)), dtype=bool)
    together[np.ix_(is_dummy[tested], is_dummy)] = ones.T @ ones == 0
    return together

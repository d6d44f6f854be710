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

from covey.arrays import Bools, Floats, Ints
from covey.methods.checks import make_rng
from covey.selection.axes import principal_axes, standardized
from covey.selection.columns import FEW_VALUES, count_values, has_humps, is_in_lumps, spread_ties
from covey.selection.copies import Observations, observations
from covey.selection.crossing import Crossing
from covey.selection.derived import find_lookups
from covey.selection.sample import draw_sample
from covey.table.matrix import Matrix
from covey.table.weights import check_weights

_LEAST_ASSOCIATION = 0.1  # Squared correlations (phi squared), summed over the other columns.
_LOOSE_PAIR = 0.5  # Two categories that agree more than this mark groups.
_MOST_OF_THE_TABLE, _MANY_AGREEING = 0.65, 3
_ENOUGH_ROWS = 80  # Fewer often fail to show a relation, and a measurement would be lost.
_PROBED = 200
_AXES = 3


class _Relevance(NamedTuple):
    """Which columns no other bears out, and which only bear out each other, two by two.

    A number is `looked_up` if it has one value for each level of some category. Columns that
    restate each other have the same number in `families`.
    """

    unrelated: Bools
    in_pairs: Bools
    looked_up: Bools
    families: Ints


def unrelated_categories(
    matrix: Matrix, sample_weight: Any = None, random_state: Any = 0
) -> list[Hashable]:
    """Name the columns of levels that no other bears out, unless nothing else would be left.

    Those are categories, and numbers looked up by one, as a product's price is. Where other numbers
    show groups, they also include numbers with a few values far apart, such as terms of 12, 24 and
    60 months, and loose pairs of categories.
    """
    has_few_values = count_values(matrix.values[:_PROBED]) <= FEW_VALUES
    if len(matrix.columns) == 1 or not (matrix.is_category | has_few_values).any():
        return []
    weights = check_weights(sample_weight, len(matrix))
    sample = draw_sample(matrix, weights, make_rng(random_state))
    seen = observations(sample.matrix, sample.weights)
    is_category = matrix.is_category
    in_lumps = np.array([is_in_lumps(cells, seen.mass) for cells in seen.matrix.values.T])
    found = _test(seen, is_category | in_lumps)
    unrelated = found.unrelated & (is_category | found.looked_up)
    doubtful = found.unrelated | found.in_pairs
    others = ~(is_category | in_lumps | found.looked_up)
    if seen.mass.sum() < _ENOUGH_ROWS:
        unrelated &= is_category
    elif (doubtful != unrelated).any() and _shows_groups(seen.matrix, others):
        unrelated = doubtful
    return [] if unrelated.all() else [matrix.names[j] for j in np.flatnonzero(unrelated)]


def telling_categories(seen: Observations) -> Ints:
    """Find the categories that count as evidence: related ones, and the finest of each family."""
    unrelated, *_, families = _test(seen, seen.matrix.is_category)
    related = np.flatnonzero(seen.matrix.is_category & ~unrelated)
    n_levels = np.array([len(column.levels) for column in seen.matrix.columns])
    finest_first = related[np.argsort(-n_levels[related], kind="stable")]
    return np.sort(finest_first[np.unique(families[finest_first], return_index=True)[1]])


def _test(seen: Observations, is_tested: Bools) -> _Relevance:
    """Find what bears out each tested column, and each number looked up by a category."""
    matrix, links, associations = seen.matrix, list(find_lookups(seen.matrix)), []
    unrelated, in_pairs, looked_up = np.zeros((3, len(is_tested)), dtype=bool)
    looked_up[[number for _, number in links]] = True
    if not len(tested := np.flatnonzero(is_tested | looked_up)):
        return _Relevance(unrelated, in_pairs, looked_up, np.arange(len(is_tested)))
    crossing = Crossing(matrix, seen.mass)
    for j, tables in crossing.tables(tested):
        associations.append(crossing.associations(tables))
        links += [(j, other) for other in np.flatnonzero(crossing.restated(j, tables)).tolist()]
    families = _families(links, matrix)
    is_other = (families != families[tested, None]) & ~_are_dummies_together(matrix, tested)
    support = np.where(is_other, associations, 0)
    unrelated[tested] = support.sum(axis=1) < _LEAST_ASSOCIATION
    in_pairs[tested] = _stand_in_pairs(support, tested)
    return _Relevance(unrelated, in_pairs, looked_up, families)


def _families(links: list[tuple[int, int]], matrix: Matrix) -> Ints:
    n_columns, ends = len(matrix.columns), np.array(links, dtype=np.intp).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(n_columns, n_columns))
    families = connected_components(graph, directed=False)[1]
    in_largest = families == np.bincount(families).argmax()
    n_agreeing = np.count_nonzero(in_largest & matrix.is_category)
    are_many = in_largest.mean() >= _MOST_OF_THE_TABLE or n_agreeing >= _MANY_AGREEING
    if are_many and not _shows_groups(matrix, ~in_largest):
        return np.arange(n_columns)  # That so many agree is the table's only finding.
    return families


def _stand_in_pairs(support: Floats, tested: Ints) -> Bools:
    """Mark the tested columns that bear each other out loosely, in pairs, and nothing else."""
    partners = support.argmax(axis=1)
    leans_on_one = support.sum(axis=1) - support.max(axis=1) < _LEAST_ASSOCIATION
    leans_on_one &= support.max(axis=1) < _LOOSE_PAIR
    partner_of = dict(zip(tested[leans_on_one], partners[leans_on_one], strict=True))
    return np.array([partner_of.get(partner_of.get(j)) == j for j in tested])


def _shows_groups(matrix: Matrix, among: Bools) -> bool:
    """Tell whether some numbers have two humps, each alone or along their main axes."""
    varies = count_values(matrix.values) > 1
    columns = matrix.values.T[among & varies & ~matrix.is_category]
    smooth = [spread_ties(cells, make_rng(0)) for cells in columns]
    if any(has_humps(cells[~np.isnan(cells), None]) for cells in smooth):
        return True
    if len(smooth) < 2:
        return False
    scores = standardized(np.column_stack(smooth))
    return bool(has_humps(scores @ principal_axes(scores)[:, :_AXES]).any())


def _are_dummies_together(matrix: Matrix, tested: Ints) -> Bools:
    """Pair each tested column with the other dummies of its category: no two are both yes."""
    is_dummy = np.array([len(column.levels) == 2 for column in matrix.columns])
    together = np.zeros((len(tested), len(is_dummy)), dtype=bool)
    for yes in 0, 1:  # Codebooks number yes before no.
        ticks = (matrix.values[:, is_dummy] == yes).astype(np.float32)
        together[np.ix_(is_dummy[tested], is_dummy)] |= ticks.T @ ticks == 0
    return together

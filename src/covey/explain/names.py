"""A short name for each cluster, from what sets it furthest apart."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.explain.comparison import Comparison
from covey.explain.shorten import shorten
from covey.explain.variables import OTHER_LEVELS

# A cluster's mean less that of all other rows, in standard deviations.
_NOTABLE = 0.5
# A trait must be at least this share of the cluster's strongest, to earn a place in a name.
_WORTH_ADDING = 0.35
_USUAL_TRAITS = 2
_MOST_TRAITS = 3
_LONGEST_WORD = 32
_MAJORITY = 0.5
_LEAST_FILLED = 1 / 3  # Fewer of its rows cannot speak for a cluster.
_UNIT = re.compile(r"(?<=\S) \([^()]*\)$")


class _Trait(NamedTuple):
    """A phrase such as "high income". `extent` is the signed gap of a number, and 0 otherwise."""

    strength: float
    phrase: str
    extent: float = 0


def name_clusters(comparisons: Sequence[Comparison], shares: Floats) -> list[str]:
    """Name every cluster differently, given the compared columns and the clusters' shares."""
    columns = list(zip(_column_words(comparisons), comparisons, strict=True))
    traits = [
        sorted(_traits(columns, cluster, share), key=lambda trait: -trait.strength)
        for cluster, share in enumerate(shares)
    ]
    chosen = [_strongest(own) for own in traits]
    for clusters in _namesakes(chosen):
        _mark_extreme(chosen, clusters)
    for length in range(_USUAL_TRAITS, _MOST_TRAITS + 1):
        for clusters in _namesakes(chosen):
            for cluster in clusters:
                chosen[cluster] += traits[cluster][len(chosen[cluster]) : length]
    names = list(map(_spell, chosen))
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({j})" for j, name in enumerate(names)]


def _traits(columns: list[tuple[str, Comparison]], cluster: int, share: float) -> Iterator[_Trait]:
    for column, comparison in columns:
        # Against the other rows, since a large cluster is always close to the whole table.
        gaps = comparison.contrasts[cluster] / max(1 - share, 1e-9)
        if not len(gaps) or np.isnan(gaps).any() or not comparison.importance:
            continue
        if comparison.filled[cluster] < _LEAST_FILLED:
            continue
        if comparison.variable.kind != "category":
            yield _number_trait(column, gaps[0], comparison.importance)
            continue
        usual = comparison.means[cluster].argmax()
        level, held = comparison.variable.levels[usual], comparison.means[cluster, usual]
        if held > _MAJORITY and gaps[usual] >= _NOTABLE and level != OTHER_LEVELS:
            yield _Trait(gaps[usual] * held, f"{column}: {shorten(level, _LONGEST_WORD)}")


def _number_trait(column: str, gap: float, importance: float) -> _Trait:
    if abs(gap) < _NOTABLE:
        # Being in the middle says something only where other clusters are not.
        return _Trait(_NOTABLE * importance, f"average {column}")
    return _Trait(abs(gap), f"{'high' if gap > 0 else 'low'} {column}", gap)


def _strongest(traits: list[_Trait]) -> list[_Trait]:
    return [t for t in traits[:_USUAL_TRAITS] if t.strength >= _WORTH_ADDING * traits[0].strength]


def _namesakes(chosen: list[list[_Trait]]) -> list[list[int]]:
    """Group the clusters that have the same traits, in whatever order."""
    groups: dict[frozenset[str], list[int]] = {}
    for cluster, traits in enumerate(chosen):
        groups.setdefault(frozenset(trait.phrase for trait in traits), []).append(cluster)
    return [clusters for clusters in groups.values() if len(clusters) > 1]


def _mark_extreme(chosen: list[list[_Trait]], clusters: list[int]) -> None:
    """Say "very" of the cluster that goes well beyond its namesakes in one of their traits."""
    for phrase in [trait.phrase for trait in chosen[clusters[0]]]:
        *_, (second, _, _), (first, cluster, place) = sorted(
            (abs(trait.extent), cluster, place)
            for cluster in clusters
            for place, trait in enumerate(chosen[cluster])
            if trait.phrase == phrase
        )
        if first - second >= _NOTABLE:
            chosen[cluster][place] = chosen[cluster][place]._replace(phrase=f"very {phrase}")


def _spell(traits: list[_Trait]) -> str:
    name = ", ".join(trait.phrase for trait in traits) or "no marked trait"
    return name[0].upper() + name[1:]


def _column_words(comparisons: Sequence[Comparison]) -> list[str]:
    """Word each column's name, without its unit unless that tells it from another."""
    names = [comparison.variable.name for comparison in comparisons]
    full = [name.replace("_", " ") if isinstance(name, str) else f"column {name}" for name in names]
    bare = [_UNIT.sub("", words) for words in full]
    uses = Counter(bare)
    return [
        shorten(b if uses[b] == 1 else f, _LONGEST_WORD) for b, f in zip(bare, full, strict=True)
    ]

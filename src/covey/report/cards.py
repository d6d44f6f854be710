"""What the report says about each cluster."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from covey.explain.profile import WHOLE_TABLE
from covey.explain.variables import OTHER_LEVELS
from covey.plot.analysis import AnalysisLike
from covey.plot.axes import column_title
from covey.plot.subject import Cluster, Subject
from covey.plot.text import number, percent
from covey.report.privacy import quotes_rare_level
from covey.report.tables import Table, cell_text

MOST_CARDS = 40
_MOST_TRAITS = 4
_LEAST_CONTRAST = 0.2
_FULL_CONTRAST = 2
_MOST_DIGITS = 12
_LONG_NAME = 26
_LONG_NUMBER = 10
_ROWS_SHOWN = 3
_COLUMNS_SHOWN = 3


class Trait(NamedTuple):
    """A cluster's mean or share beside the whole table's. `lean` runs from -1 to 1."""

    name: str
    own: str
    overall: str
    lean: float


@dataclass(eq=False)
class Card:
    """A cluster's card. One that is too small to describe in a report without rows has no more."""

    cluster: Cluster
    size: int
    share: float
    jaccard: float
    stability: str
    is_described: bool = False
    traits: list[Trait] = field(default_factory=list)
    rule: Any = None
    typical: Table | None = None

    @property
    def is_wide(self) -> bool:
        """Whether a name or a number would be cramped with three cards abreast."""
        return any(len(t.name) > _LONG_NAME or len(t.own) > _LONG_NUMBER for t in self.traits)


def make_cards(analysis: AnalysisLike, subject: Subject) -> list[Card]:
    profile, stability = analysis.profile, analysis.stability
    jaccard, words = stability.jaccard, stability.words
    cards = []
    for j, cluster in list(subject.clusters.items())[:MOST_CARDS]:
        size, share = int(profile.sizes[j]), float(profile.shares[j])
        card = Card(cluster, size, share, jaccard.get(j, np.nan), words.get(j, "not measured"))
        cards.append(card)
        if size < subject.least_rows:
            continue
        card.is_described = True
        traits = _traits(subject, j)
        card.traits = list(traits.values())
        rule = profile.rules.loc[j]
        if rule["rule"] and not quotes_rare_level(subject, rule["rule"]):
            card.rule = rule
        if subject.shows_rows:
            card.typical = _typical(subject, j, list(traits))
    return cards


def _traits(subject: Subject, cluster: int) -> dict[Hashable, Trait]:
    """Describe the columns in which a cluster lies farthest from the whole table."""
    contrasts = subject.profile.contrasts.loc[cluster].dropna()
    is_level = contrasts.index.get_level_values(1) != ""
    # "Plan: Plus, 70%" says more than "Plan: Basic, 5%", so scarce levels come later.
    strength = contrasts.abs() * np.where(is_level & (contrasts < 0), 0.5, 1)
    traits: dict[Hashable, Trait] = {}
    for position in np.argsort(-strength.to_numpy(), kind="stable"):
        (name, level), contrast = contrasts.index[position], contrasts.iloc[position]
        if len(traits) == _MOST_TRAITS or strength.iloc[position] < _LEAST_CONTRAST:
            break
        if name not in traits and (shown := _compared(subject, name, level, cluster)):
            traits[name] = Trait(*shown, float(np.clip(contrast / _FULL_CONTRAST, -1, 1)))
    return traits


def _compared(
    subject: Subject, name: Hashable, level: Any, cluster: int
) -> tuple[str, str, str] | None:
    profile, kind, title = subject.profile, subject.roles[name].kind, column_title(name)
    if kind == "number":
        own, overall = (profile.numbers.loc[name, group] for group in (cluster, WHOLE_TABLE))
        is_shown = own["count"] >= subject.least_rows
        return (title, *_told_apart(own["mean"], overall["mean"])) if is_shown else None
    if kind == "date":
        own, overall = profile.dates.loc[name]["median"].loc[[cluster, WHOLE_TABLE]]
        # A median is one row's own value.
        return (title, f"{own:%b %Y}", f"{overall:%b %Y}") if subject.shows_rows else None
    shares = profile.levels.loc[name]
    level = shares[cluster].idxmax() if kind == "ordered" else level
    if level == OTHER_LEVELS or level in subject.rare_levels.get(name, ()):
        return None
    own, overall = (percent(shares.at[level, group]) for group in (cluster, WHOLE_TABLE))
    return f"{title}: {level}", own, overall


def _told_apart(own: float, overall: float) -> tuple[str, str]:
    """Write two means with enough digits to differ, as years and densities need."""
    pairs = [
        (number(own, digits), number(overall, digits)) for digits in range(3, _MOST_DIGITS + 1)
    ]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[-1])


def _typical(subject: Subject, cluster: int, telling: list[Hashable]) -> Table | None:
    positions = subject.profile.typical_positions
    positions = positions[subject.labels[positions] == cluster][:_ROWS_SHOWN]
    if not len(positions):
        return None
    names = list(dict.fromkeys(telling + subject.features))[:_COLUMNS_SHOWN]
    columns = [subject.row_names, *(subject.table[name] for name in names)]
    cells = [column.take(positions).tolist() for column in columns]
    return Table(
        [str(subject.row_names.name or "row"), *map(column_title, names)],
        [list(map(cell_text, row)) for row in zip(*cells, strict=True)],
    )

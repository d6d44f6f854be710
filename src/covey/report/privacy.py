"""What a report without individual rows must not show."""

import unicodedata
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from covey.plot.analysis import AnalysisLike
from covey.plot.subject import Subject

LEAST_ROWS = 5
"""Nothing that shows a column's values stands for fewer rows than this."""

_LETTERS_MATCHED = 10  # A name that is cut short keeps at least this many of its first.
_SHORT_LEVEL = 3


def without_individuals(analysis: AnalysisLike, subject: Subject) -> Subject:
    """Return a subject whose figures show groups only, and whose clusters' names are safe."""
    counts = analysis.description.levels["count"]
    rare: dict[Hashable, set[Any]] = {}
    for name, level in counts.index[counts < LEAST_ROWS]:
        rare.setdefault(name, set()).add(level)
    hiding = replace(subject, least_rows=LEAST_ROWS, rare_levels=rare)
    clusters = dict(subject.clusters)
    for j, cluster in subject.clusters.items():
        if subject.sizes[j] < LEAST_ROWS or quotes_rare_level(hiding, cluster.name):
            clusters[j] = replace(cluster, name="")
    return replace(hiding, clusters=clusters)


def quotes_rare_level(subject: Subject, text: str) -> bool:
    """Tell whether a cluster's name or rule quotes a rare level, even cut short."""
    folded = _fold(text)
    # A short level, such as 3, is in many texts by chance, so its column must be there too.
    return any(
        _fold(level)[:_LETTERS_MATCHED].rstrip() in folded
        and (
            len(str(level)) > _SHORT_LEVEL or _fold(name)[:_LETTERS_MATCHED].split(" ")[0] in folded
        )
        for name, levels in subject.rare_levels.items()
        for level in levels
    )


def safe_code(analysis: AnalysisLike, subject: Subject) -> str:
    """Return the code that repeats the run, unless its options may quote rows that are hidden."""
    has_starts = np.ndim(getattr(analysis.estimator, "init", "")) > 0
    if not subject.shows_rows and (has_starts or quotes_rare_level(subject, analysis.reproduce)):
        return "# Left out, since its options quote values from the table."
    return analysis.reproduce


def _fold(value: object) -> str:
    text = unicodedata.normalize("NFC", str(value))
    return " ".join(text.casefold().replace("_", " ").split())

"""Whether the clusters are real: strong, fair, weak or none."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.methods.checks import count_distinct
from covey.selection.copies import Observations
from covey.selection.estimators import configure, k_parameter
from covey.selection.fitting import Fit, count_clusters
from covey.selection.lumps import Lumps
from covey.selection.scan import scan
from covey.selection.side_by_side import side_by_side
from covey.selection.survey import Survey
from covey.table.matrix import Matrix

_STRONG_AGREEMENT = 0.9
_FAIR_AGREEMENT = 0.6
_FAIR_SAVING = 0.2

_REFERENCES = 4
_STARTS = 4
_LEAST_UNEXPLAINED = 1e-12  # Keeps the log of an exact fit finite.
# A lump's log error strays this far from that of its references: by its shape, and by chance.
# In a single column, chance has no others to even it out.
_BY_SHAPE, _BY_CHANCE, _BY_CHANCE_ALONE = 0.05, 1.5, 2.5
_LEAST_Z = 2.0


class Verdict(NamedTuple):
    """A grade, and the reason for it in words."""

    grade: str
    reason: str


class _Saving(NamedTuple):
    """The share by which the squares lie below those in one lump, and whether that is evidence."""

    share: float = 0.0
    is_clear: bool = False


def judge(method: Any, labels: Ints, found: Survey, rng: np.random.Generator) -> Verdict:
    """Grade the clusters that the method gave the surveyed rows."""
    k = count_clusters(labels)
    saving = _Saving()
    if found.n_lumps > 1:  # A low error in a single lump comes from its shape.
        saving = _error_saving(method, labels[found.seen.source], found.seen, rng)
    if not (found.has_valley or saving.is_clear):
        return Verdict(
            "none",
            "The rows do not thin out between the clusters, and data with no clusters can be "
            "divided about as well. These clusters divide a continuum.",
        )
    if k < 2:
        return Verdict("none", "The table holds distinct groups, but this fit does not part them.")
    agreement = found.agreement(labels)
    comparison = (
        f" They are {saving.share:.0%} tighter than clusters cut from similar data that has none."
        if saving.is_clear
        else ""
    )
    if found.has_valley and found.n_groups == k and agreement >= _STRONG_AGREEMENT:
        return Verdict("strong", f"The clusters are separate, with few rows in doubt.{comparison}")
    is_tight = saving.is_clear and saving.share >= _FAIR_SAVING
    is_fair = agreement >= _FAIR_AGREEMENT or (is_tight and found.n_groups <= k <= found.n_lumps)
    finding = _finding(found, k, follows=found.agreement(labels, crisp=True) >= _FAIR_AGREEMENT)
    return Verdict("fair" if is_fair else "weak", finding + comparison)


def _error_saving(
    method: Any, labels: Ints, seen: Observations, rng: np.random.Generator
) -> _Saving:
    """Compare the observations' clusters with the method's on similar tables that are one lump."""
    k = count_clusters(labels)
    if not k_parameter(method) or not 1 < k < count_distinct(seen.matrix.values, None, k + 1):
        return _Saving()
    weights = seen.mass if np.ptp(seen.mass) else None
    own = _log_unexplained(Fit(None, seen.matrix, weights, labels))
    by_chance = _BY_CHANCE if len(seen.matrix.columns) > 1 else _BY_CHANCE_ALONE
    least_drop = _BY_SHAPE + by_chance / np.sqrt(seen.mass.sum())
    if -own <= least_drop:  # Too little, even if the method explains nothing of one lump.
        return _Saving()
    if not (references := _on_lumps(method, k, seen.matrix, weights, rng)):
        return _Saving()
    drop = np.mean(references) - own
    is_clear = drop > max(least_drop, _LEAST_Z * np.std(references))
    return _Saving(float(1 - np.exp(-drop)), bool(is_clear))


def _on_lumps(
    method: Any, k: int, matrix: Matrix, weights: Floats | None, rng: np.random.Generator
) -> list[float]:
    """Return `_log_unexplained` for each of the similar tables that the method does not refuse."""
    if getattr(method, "n_init", None) == "auto":  # One lump has no hidden optimum to search for.
        method = configure(method, n_init=_STARTS)
    lumps = Lumps(matrix, rng)

    def on_lump(own_rng: np.random.Generator) -> float | None:
        fits = scan(method, lumps.draw(own_rng), weights, [k]).fits
        return _log_unexplained(fits[k]) if fits else None

    logs = side_by_side("Testing the clusters", on_lump, rng.spawn(_REFERENCES), method, matrix)
    return [log for log in logs if log is not None]


def _finding(found: Survey, k: int, *, follows: bool) -> str:
    if found.n_groups < k <= found.n_lumps or not found.has_valley:
        return "The clusters are dense in their middles, but some shade into each other."
    if found.n_groups != k:
        return f"The table holds {found.n_groups} distinct groups, and these are {k} clusters."
    if follows:
        return "The rows thin out between the clusters, but some could belong to either side."
    return (
        f"The table holds {k} distinct groups, but these clusters cut across them. "
        "Another method, or fewer columns, may follow them better."
    )


def _log_unexplained(clusters: Fit) -> float:
    """Return the log of the share of the squares that remains within the clusters."""
    whole = replace(clusters, labels=np.minimum(clusters.labels, 0))
    return float(np.log(max(clusters.within_ss() / (whole.within_ss() or 1), _LEAST_UNEXPLAINED)))

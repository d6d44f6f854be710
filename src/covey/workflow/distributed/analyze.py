"""Analyses a table in parts: it reasons on a sample, and fits, labels and counts every row."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from covey.table.parts import Part
from covey.table.wording import counted
from covey.workflow.analysis import Analysis
from covey.workflow.analyze import explain_selection
from covey.workflow.distributed.fit import fit_on_every_row, scaled_on_every_row
from covey.workflow.distributed.label import label_parts
from covey.workflow.distributed.sample import Sample
from covey.workflow.distributed.tally import Tally, profile_of_every_row
from covey.workflow.plan import make_plan
from covey.workflow.settings import Settings


def analyze_parts(parts: list[Part], sample: Sample, settings: Settings, folder: Path) -> Analysis:
    """Write the labelled parts into `folder`, and return an analysis whose rows are the sample."""
    # A running number no longer looks like one in the sample.
    unnamed = sample.identifiers.difference(settings.columns or ())
    roles = {**dict.fromkeys(unnamed, "identifier"), **(settings.roles or {})}
    plan = scaled_on_every_row(make_plan(sample.source, replace(settings, roles=roles)), parts)
    selection = plan.select()
    final = fit_on_every_row(selection.estimator, plan, parts, sample.lengths)
    selection = replace(
        selection, fit=replace(selection.fit, estimator=final, labels=final.labels_)
    )
    analysis = explain_selection(sample.source, plan, selection)

    tallier = partial(
        Tally.of, roles=analysis.roles, weight_column=settings.sample_weight, k=analysis.k
    )
    totals, _, tallies = label_parts(analysis.model, parts, folder, tallier)
    which = _which_is_which(totals.rows, len(parts), len(analysis.table), settings.scale)
    return replace(
        analysis,
        profile=profile_of_every_row(analysis.profile, totals.sizes, tallies),
        totals=totals,
        notes=[which, *analysis.notes],
        general_notes=[which, *analysis.general_notes],
    )


def _which_is_which(n_rows: int, n_parts: int, n_sampled: int, scale: str) -> str:
    first = "The final fit" if scale in ("robust", "none") else "The scaling, the final fit"
    return (
        f"{first}, the labels and the clusters' sizes, means and level shares use all {n_rows:,} "
        f"rows, in {counted(n_parts, 'part')}. The choice of k, the verdict, quantiles, names, "
        "rules, stability, the figures and the counts in other notes use a sample of "
        f"{n_sampled:,} rows, drawn from every part."
    )

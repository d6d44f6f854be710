"""``covey analyze``."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from covey.cli.compiling import explaining_compilation
from covey.cli.inputs import read_input, read_settings
from covey.cli.layout import records
from covey.cli.outputs import all_or_nothing, check_free, default_folder, folder_made
from covey.cli.terminal import say, show, show_json, tell
from covey.compute.progress import stage
from covey.table.wording import counted, listed
from covey.table.write import SUFFIXES
from covey.workflow.analysis import Analysis
from covey.workflow.analyze import analyze_source

_COLUMNS_SHOWN = 5
_LEAST_IMPORTANCE = 0.01


def run(given: SimpleNamespace) -> None:
    with stage("Reading") as progress, explaining_compilation():
        source = read_input(given)
        settings = read_settings(given, source)
        folder = Path(given.output or default_folder(source.path)).expanduser()
        suffix = given.table_format or ("xlsx" if source.is_workbook else "csv")
        files = {
            "report": folder / "report.html",
            "labeled": folder / f"labeled.{suffix}",
            "model": folder / "model.json",
        }
        check_free(files.values(), [source.path], overwrite=given.overwrite)
        with folder_made(folder), all_or_nothing(*files.values()) as (report, labeled, model):
            progress.label = "Analysing"
            analysis = analyze_source(source, settings)
            analysis = replace(analysis, reproduce=shlex.join(["covey", *sys.argv[1:]]))
            progress.label = "Writing"
            analysis.model.save(model)
            notes = [*analysis.notes, *analysis.write_labeled(labeled)]
            analysis.to_html(report, include_rows=not given.no_rows)
    present(analysis, [*notes, *_stale_tables(files["labeled"], source.path)], files, given)


def _stale_tables(labeled: Path, source: Path | None) -> list[str]:
    """Point out a labelled table in another format. The user may have worked in it, so it stays."""
    others = (labeled.with_suffix(suffix) for suffix in SUFFIXES if suffix != labeled.suffix)
    return [
        f"{path} is left from an earlier run, and may not match these results."
        for path in others
        if path.exists() and path.absolute() != source
    ]


def present(
    analysis: Analysis, notes: list[str], files: dict[str, Path], given: SimpleNamespace
) -> None:
    tell("Note", notes)
    if given.json:
        show_json(_as_json(analysis, notes, files))
    else:
        _show_summary(analysis, files)


def _show_summary(analysis: Analysis, files: dict[str, Path]) -> None:
    found = f"{counted(analysis.k, 'cluster')} in {counted(analysis.totals.rows, 'row')}"
    say(f"{found}, by {analysis.method}. Verdict: {analysis.verdict}.", bold=True)
    say(f"{analysis.selection.verdict_reason} {analysis.selection.reason}")
    show()
    digits = len(str(analysis.k - 1))
    for cluster in analysis.clusters.itertuples():
        say(f"{cluster.Index:>{digits}}  {cluster.name}", bold=True)
        size = f"{counted(cluster.rows, 'row')} ({cluster.share:.0%})"
        say(f"{size}, {cluster.stability} ({cluster.jaccard:.2f})", indent=digits + 2)
        if cluster.rule:
            accuracy = f"precision {cluster.precision:.0%}, recall {cluster.recall:.0%}"
            say(f"{cluster.rule} ({accuracy})", indent=digits + 2)
    show()
    importance = analysis.profile.importance
    strongest = list(importance[importance >= _LEAST_IMPORTANCE].head(_COLUMNS_SHOWN).items())
    if strongest:
        say(f"Separated most by: {listed(strongest, lambda pair: f'{pair[0]} ({pair[1]:.2f})')}")
    say(f"Wrote {', '.join(map(str, files.values()))}")


def _as_json(analysis: Analysis, notes: list[str], files: dict[str, Path]) -> dict[str, Any]:
    return {
        "k": analysis.k,
        "verdict": analysis.verdict,
        "verdict_reason": analysis.selection.verdict_reason,
        "k_reason": analysis.selection.reason,
        "method": analysis.method,
        **analysis.totals._asdict(),
        "features": analysis.features,
        "clusters": records(analysis.clusters.reset_index()),
        "centers": records(analysis.centers),
        "importance": analysis.profile.importance.to_dict(),
        "shares": analysis.shares.to_dict(),
        "notes": notes,
        "files": files,
    }

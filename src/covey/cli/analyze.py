"""``covey analyze``."""

from typing import Any

from covey.cli.compiling import explaining_compilation
from covey.cli.inputs import is_for_dask, read_input, read_settings
from covey.cli.layout import records
from covey.cli.options import Analyze
from covey.cli.outputs import all_or_nothing, folder_made
from covey.cli.results import ResultFiles, write_report_and_model
from covey.cli.terminal import say, show, show_json, tell
from covey.compute.progress import stage
from covey.table.columnwise import table_threads
from covey.table.wording import counted, listed
from covey.workflow.analysis import Analysis
from covey.workflow.analyze import analyze_source

_COLUMNS_SHOWN = 5
_LEAST_IMPORTANCE = 0.01


def run(given: Analyze) -> None:
    if is_for_dask(given):
        from covey.cli.distributed import analyze_on_dask

        analysis, notes, files = analyze_on_dask(given)
    else:
        analysis, notes, files = _analyze_in_memory(given)
    notes = [*notes, *files.stale_notes(analysis.source.path)]
    tell("Note", notes)
    if given.json:
        show_json(_as_json(analysis, notes, files))
    else:
        _show_summary(analysis, files)


def _analyze_in_memory(given: Analyze) -> tuple[Analysis, list[str], ResultFiles]:
    with stage("Loading") as progress, explaining_compilation(), table_threads(given.jobs):
        source = read_input(given)
        settings = read_settings(given, source)
        table_format = given.table_format or ("xlsx" if source.is_workbook else "csv")
        files = ResultFiles.claim(given, source.path, table_format)
        with folder_made(files.folder), all_or_nothing(*files) as (report, labeled, model):
            progress.label = "Analysing"
            analysis = analyze_source(source, settings)
            progress.label = "Writing"
            notes = [*analysis.notes, *analysis.write_labeled(labeled)]
            write_report_and_model(analysis, given, report, model)
    return analysis, notes, files


def _show_summary(analysis: Analysis, files: ResultFiles) -> None:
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
    say(f"Wrote {', '.join(map(str, files))}")


def _as_json(analysis: Analysis, notes: list[str], files: ResultFiles) -> dict[str, Any]:
    return {
        "k": analysis.k,
        "verdict": analysis.verdict,
        "verdict_reason": analysis.selection.verdict_reason,
        "k_reason": analysis.selection.reason,
        "method": analysis.method,
        "rows": analysis.totals.rows,
        "outliers": analysis.totals.outliers,
        "unlabeled": analysis.totals.unlabeled,
        "features": analysis.features,
        "clusters": records(analysis.clusters.reset_index()),
        "centers": records(analysis.centers),
        "importance": analysis.profile.importance.to_dict(),
        "shares": analysis.shares.to_dict(),
        "notes": notes,
        "files": files._asdict(),
    }

"""``covey predict``."""

import io
import sys
from pathlib import Path

import pandas as pd

from covey.cli.compiling import explaining_compilation
from covey.cli.inputs import is_for_dask, read_input
from covey.cli.layout import show_table
from covey.cli.options import Predict
from covey.cli.outputs import check_free, folder_made
from covey.cli.terminal import say, show, tell
from covey.compute.progress import stage
from covey.table.source import Source
from covey.table.wording import counted
from covey.table.write import check_output
from covey.workflow.assignment import Totals, write_results
from covey.workflow.model import Model
from covey.workflow.model_file import load


def run(given: Predict) -> None:
    model = load(given.model)
    output: Path | None
    if is_for_dask(given):
        from covey.cli.distributed import predict_on_dask

        totals, notes, output = predict_on_dask(given, model)
    else:
        totals, notes, output = _predict_in_memory(given, model)
    tell("Note", notes)
    if output:
        _show_summary(totals, model.names, output)


def _predict_in_memory(given: Predict, model: Model) -> tuple[Totals, list[str], Path | None]:
    output = given.output and given.output.expanduser()
    with stage("Labelling"), explaining_compilation():
        source = read_input(given, model.encoder.expected)
        if output:
            check_free([output], [source.path, given.model], overwrite=given.overwrite)
            check_output(output, source)
        results, notes = model.assign_source(source)
    notes = [*source.notes, *notes, *_write(source, results, output)]
    return Totals.of(results, model.k), notes, output


def _write(source: Source, results: pd.DataFrame, output: Path | None) -> list[str]:
    if output:
        with stage("Writing"), folder_made(output.parent):
            return write_results(source, results, output)
    if sys.stdout.isatty():  # On a screen, a cell must not act as a control code.
        screen = io.BytesIO()
        notes = write_results(source, results, screen)
        show("\n".join(screen.getvalue().decode().splitlines()))
    else:
        notes = write_results(source, results, sys.stdout.buffer)
        sys.stdout.flush()
    return notes


def _show_summary(totals: Totals, names: pd.Series, output: Path) -> None:
    n_labeled = totals.rows - totals.unlabeled
    rows = counted(totals.rows, "row")
    if totals.unlabeled:
        rows = f"{n_labeled:,} of {rows}"
    flagged = f", and flagged {counted(totals.outliers, 'outlier')}" if totals.outliers else ""
    say(f"Labelled {rows}{flagged}. Wrote {output}")
    if n_labeled:
        sizes = {"rows": totals.sizes, "%": (100 * totals.sizes / n_labeled).round().astype(int)}
        show_table("Clusters", pd.DataFrame({**sizes, "name": names}))

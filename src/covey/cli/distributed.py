"""``covey analyze`` and ``covey predict`` for a table in parts, on Dask."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from covey.cli.analyze import present
from covey.cli.inputs import read_options, read_settings
from covey.cli.outputs import all_or_nothing, check_free, default_folder, folder_made
from covey.cli.parsing import parse_method
from covey.cli.terminal import say, tell
from covey.compute.progress import stage
from covey.errors import CoveyError
from covey.methods.base import check_runs_on_dask
from covey.methods.registry import METHODS
from covey.table.parts import LABELED_FOLDER, Part, find_parts
from covey.table.wording import counted
from covey.table.write_parts import replacing_folder
from covey.workflow.distributed.analyze import analyze_parts
from covey.workflow.distributed.cluster import connected
from covey.workflow.distributed.label import label_parts, part_notes
from covey.workflow.distributed.sample import draw_sample
from covey.workflow.model_file import load


def analyze(given: SimpleNamespace) -> None:
    if (method := parse_method(given.method, given.option)) != "auto":
        check_runs_on_dask(
            METHODS[method].estimator_class()() if isinstance(method, str) else method
        )
    if given.table_format not in (None, "parquet"):
        raise CoveyError(
            f"--format is {given.table_format}, but a table in parts is written as Parquet."
        )
    parts = find_parts(given.file, **read_options(given))
    folder = Path(given.output or default_folder(_named_place(given.file))).expanduser()
    files = {
        "report": folder / "report.html",
        "labeled": folder / LABELED_FOLDER,
        "model": folder / "model.json",
    }
    check_free(files.values(), [], overwrite=given.overwrite)
    with (
        stage("Analysing"),
        connected(given.scheduler, _n_cells(parts), given.jobs),
        folder_made(folder),
        replacing_folder(files["labeled"], [part.path for part in parts]) as labeled,
        all_or_nothing(files["report"], files["model"]) as (report, model),
    ):
        sample = draw_sample(parts, given.seed)
        sample = replace(sample, source=replace(sample.source, path=_named_place(given.file)))
        analysis = analyze_parts(parts, sample, read_settings(given, sample.source), labeled)
        analysis = replace(analysis, reproduce=shlex.join(["covey", *sys.argv[1:]]))
        analysis.model.save(model)
        analysis.to_html(report, include_rows=not given.no_rows)
    present(analysis, analysis.notes, files, given)


def predict(given: SimpleNamespace) -> None:
    model, parts = load(given.model), find_parts(given.file, **read_options(given))
    output = Path(given.output or f"{_named_place(given.file).stem}-{LABELED_FOLDER}").expanduser()
    if output.suffix.lower() not in ("", ".parquet"):
        raise CoveyError(f"-o is {output}, but a table in parts is written as a folder of Parquet.")
    check_free([output], [given.model], overwrite=given.overwrite)
    with (
        stage("Predicting"),
        connected(given.scheduler, _n_cells(parts), None),
        replacing_folder(output, [part.path for part in parts]) as draft,
    ):
        tallies = label_parts(model, parts, draft)
    n_labeled = sum(int(tally.sizes.sum()) for tally in tallies)
    tell("Note", part_notes(parts, tallies))
    say(f"Labelled {counted(n_labeled, 'row')}. Wrote {output}")


def _named_place(where: str) -> Path:
    """Return the file or folder itself, or the folder in which a glob begins."""
    path = Path(where).expanduser().resolve()
    return next(place for place in (path, *path.parents) if place.exists())


def _n_cells(parts: list[Part]) -> int:
    return sum(part.n_cells for part in parts)

"""``covey analyze`` and ``covey predict`` for a table in parts, on Dask."""

from dataclasses import replace
from pathlib import Path

from covey.cli.inputs import read_options, read_settings
from covey.cli.options import Analyze, Predict
from covey.cli.outputs import all_or_nothing, check_free, folder_made
from covey.cli.parsing import parse_method
from covey.cli.results import ResultFiles, write_report_and_model
from covey.compute.progress import stage
from covey.errors import CoveyError
from covey.methods.base import check_runs_on_dask
from covey.methods.registry import METHODS
from covey.table.parts import LABELED_FOLDER, find_parts
from covey.table.write_parts import replacing_folder
from covey.workflow.analysis import Analysis
from covey.workflow.assignment import Totals
from covey.workflow.distributed.analyze import analyze_parts
from covey.workflow.distributed.cluster import connected
from covey.workflow.distributed.label import label_parts
from covey.workflow.distributed.sample import draw_sample
from covey.workflow.model import Model


def analyze_on_dask(given: Analyze) -> tuple[Analysis, list[str], ResultFiles]:
    _check_suits_dask(given)
    parts, place = find_parts(given.file, **read_options(given)), _named_place(given.file)
    files = ResultFiles.claim(given, place, "parquet")
    with (
        stage("Analysing"),
        connected(given.scheduler, parts, given.jobs),
        folder_made(files.folder),
        replacing_folder(files.labeled, [part.path for part in parts]) as labeled,
        all_or_nothing(files.report, files.model) as (report, model),
    ):
        sample = draw_sample(parts, given.seed)
        sample = replace(sample, source=replace(sample.source, path=place))
        analysis = analyze_parts(parts, sample, read_settings(given, sample.source), labeled)
        write_report_and_model(analysis, given, report, model)
    return analysis, analysis.notes, files


def predict_on_dask(given: Predict, model: Model) -> tuple[Totals, list[str], Path]:
    parts = find_parts(given.file, **read_options(given))
    output = Path(given.output or f"{_named_place(given.file).stem}-{LABELED_FOLDER}").expanduser()
    if output.suffix.lower() not in ("", ".parquet"):
        raise CoveyError(
            f"-o is {output}, but a table in parts is written as a folder of Parquet. "
            "End it with .parquet, or label one file at a time."
        )
    check_free([output], [given.model], overwrite=given.overwrite)
    with (
        stage("Labelling"),
        connected(given.scheduler, parts),
        folder_made(output.parent),
        replacing_folder(output, [part.path for part in parts]) as draft,
    ):
        labeled = label_parts(model, parts, draft)
    return labeled.totals, labeled.notes, output


def _check_suits_dask(given: Analyze) -> None:
    if (method := parse_method(given.method, given.option)) != "auto":
        check_runs_on_dask(
            METHODS[method].estimator_class()() if isinstance(method, str) else method
        )
    if given.table_format not in (None, "parquet"):
        raise CoveyError(
            f"--format is {given.table_format}, but a table in parts is written as Parquet. "
            "Leave --format out."
        )


def _named_place(where: str) -> Path:
    """Return the file or folder itself, or the folder in which a glob begins."""
    path = Path(where).expanduser().resolve()
    return next(place for place in (path, *path.parents) if place.exists())

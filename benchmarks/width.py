"""Times every feature once on small, medium, long and wide tables, to show what grows too fast.

``python -m benchmarks.width [ROWSxCOLUMNS]...`` prints seconds, a column for each table.
"""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd

import covey
from benchmarks.harness import SelfTimed, timed
from benchmarks.tables import mixed
from covey.methods.registry import METHODS

SHAPES = ("200x12", "20000x12", "2000000x12", "5000x500")
K = 6
LARGEST_QUADRATIC = 50_000  # Rows, for a tree of many columns.

Job = tuple[str, Callable[[], object]]


def jobs(table: pd.DataFrame, folder: Path) -> Iterator[Job]:
    file, numbers = folder / "table.csv", table.select_dtypes("number")
    table.to_csv(file, index=False)
    yield "read_table", partial(covey.read_table, file)
    yield "describe", partial(covey.describe, table)
    for name, method in METHODS.items():
        if name != "hierarchical" or len(table) <= LARGEST_QUADRATIC:
            estimator = method.estimator_class()(K)
            rows = table if estimator.takes_categories else numbers
            yield f"{method.class_name}.fit", partial(estimator.fit, rows)
            yield f"analyze, {name}", partial(covey.analyze, table, method=name)
    yield "choose_k", partial(covey.choose_k, numbers)
    yield "stability", partial(covey.stability, numbers, covey.KMeans(K))
    analysis = covey.analyze(table)
    yield "indices", partial(covey.metrics.indices, numbers, analysis.labels)
    yield "profile", partial(covey.profile, table, analysis.labels)
    yield "slowest figure", partial(_slowest_figure, analysis)
    yield "report", partial(analysis.to_html, folder / "report.html")
    yield "save", partial(analysis.model.save, folder / "model.json")
    yield "load", partial(covey.load, folder / "model.json")
    yield "predict one row", partial(analysis.model.predict, table[:1])
    yield "predict every row", partial(analysis.model.predict, table)
    for command in (
        "describe table.csv",
        "analyze table.csv --overwrite",
        "predict model.json table.csv",
    ):
        words = [Path(sys.executable).with_name("covey"), *command.split()]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        yield f"covey {words[1]}", partial(subprocess.run, words, cwd=folder, check=True, **quiet)


def _slowest_figure(analysis: covey.Analysis) -> SelfTimed:
    seconds = []
    for name in covey.plot.__all__:
        with suppress(covey.CoveyError):  # A figure for another method.
            seconds.append(_seconds(partial(getattr(covey.plot, name), analysis)))
    return SelfTimed(None, max(seconds))


def _seconds(job: Callable[[], object]) -> float:
    return timed(job)[1]


def measure(shape: str) -> pd.Series:
    n_rows, n_columns = map(int, shape.split("x"))
    table = mixed(n_rows, n_columns - 4, 4, K).round(3)
    with tempfile.TemporaryDirectory() as folder:
        return pd.Series({name: _seconds(job) for name, job in jobs(table, Path(folder))})


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    measure("300x12")  # Compiles.
    times = pd.DataFrame({shape: measure(shape) for shape in sys.argv[1:] or SHAPES})
    print(times.round(3).to_string())

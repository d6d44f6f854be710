"""The three files of ``covey analyze``."""

import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

from covey.cli.options import Analyze
from covey.cli.outputs import check_free
from covey.table.write import SUFFIXES
from covey.workflow.analysis import Analysis
from covey.workflow.model_file import FILE_NAME


class ResultFiles(NamedTuple):
    """Their paths, all in one folder."""

    report: Path
    labeled: Path
    model: Path

    @classmethod
    def claim(cls, given: Analyze, source: Path | None, table_format: str) -> Self:
        """Name the files, and refuse if one of them may not be replaced."""
        stem = "stdin" if source is None else Path(source.name.removesuffix(".gz")).stem
        folder = Path(given.output or f"{stem}-clusters").expanduser()
        files = cls(folder / "report.html", folder / f"labeled.{table_format}", folder / FILE_NAME)
        check_free(files, [source], overwrite=given.overwrite)
        return files

    @property
    def folder(self) -> Path:
        return self.report.parent

    def stale_notes(self, source: Path | None) -> list[str]:
        """Point out a labelled table in another format. It stays, since it may hold later work."""
        others = (self.labeled.with_suffix(suffix) for suffix in SUFFIXES)
        return [
            f"{path} is left from an earlier run, and may not match these results."
            for path in others
            if path != self.labeled and path.exists() and path.absolute() != source
        ]


def write_report_and_model(analysis: Analysis, given: Analyze, report: Path, model: Path) -> None:
    analysis.model.save(model)
    as_run = replace(analysis, reproduce=shlex.join(["covey", *sys.argv[1:]]))
    as_run.to_html(report, include_rows=not given.no_rows)

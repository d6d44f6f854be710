"""The four commands and their options. Heavy imports wait until a command runs."""

from importlib import import_module
from types import SimpleNamespace
from typing import Annotated

import typer

import covey
from covey.cli import options as o

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _run(command: str, context: typer.Context) -> None:
    """Hand the options to the module named after the command, or to its Dask counterpart."""
    from covey.cli.inputs import is_in_parts

    given = SimpleNamespace(**context.params)
    if "scheduler" in context.params and is_in_parts(given):
        getattr(import_module("covey.cli.distributed"), command)(given)
    else:
        import_module(f"covey.cli.{command}").run(given)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"covey {covey.__version__}")
        raise typer.Exit


@app.callback()
def program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Cluster a table: how many groups, whether they are real, and what sets each apart."""


@app.command()
def analyze(
    context: typer.Context,
    file: o.File,
    k: o.K = "auto",
    method: o.Method = "auto",
    option: o.MethodOption = None,
    column: o.Column = None,
    ignore: o.Ignore = None,
    role: o.Role = None,
    column_weight: o.ColumnWeight = None,
    row_weight: o.RowWeight = None,
    scale: o.Scale = "standard",
    log: o.Log = None,
    output: o.OutputFolder = None,
    overwrite: o.Overwrite = False,
    table_format: o.Format = None,
    no_rows: o.NoRows = False,
    scheduler: o.Scheduler = None,
    json: o.Json = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = None,
    sheet: o.Sheet = None,
    sep: o.Sep = None,
    encoding: o.Encoding = None,
    decimal: o.Decimal = None,
    header: o.Header = None,
    dayfirst: o.DayFirst = None,
) -> None:
    """Find the clusters; write a report, the labels and a model."""
    _run("analyze", context)


@app.command()
def predict(
    context: typer.Context,
    model: o.ModelFile,
    file: o.File,
    output: o.OutputFile = None,
    overwrite: o.Overwrite = False,
    scheduler: o.Scheduler = None,
    sheet: o.Sheet = None,
    sep: o.Sep = None,
    encoding: o.Encoding = None,
    decimal: o.Decimal = None,
    header: o.Header = None,
    dayfirst: o.DayFirst = None,
) -> None:
    """Label new rows with a saved model."""
    _run("predict", context)


@app.command()
def describe(
    context: typer.Context,
    file: o.File,
    role: o.Role = None,
    correlation: o.Correlation = "pearson",
    json: o.Json = False,
    sheet: o.Sheet = None,
    sep: o.Sep = None,
    encoding: o.Encoding = None,
    decimal: o.Decimal = None,
    header: o.Header = None,
    dayfirst: o.DayFirst = None,
) -> None:
    """Show each column's role and values, and the correlations."""
    _run("describe", context)


@app.command()
def choose_k(
    context: typer.Context,
    file: o.File,
    k: o.K = "auto",
    method: o.Method = "auto",
    option: o.MethodOption = None,
    column: o.Column = None,
    ignore: o.Ignore = None,
    role: o.Role = None,
    column_weight: o.ColumnWeight = None,
    row_weight: o.RowWeight = None,
    scale: o.Scale = "standard",
    log: o.Log = None,
    json: o.Json = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = None,
    sheet: o.Sheet = None,
    sep: o.Sep = None,
    encoding: o.Encoding = None,
    decimal: o.Decimal = None,
    header: o.Header = None,
    dayfirst: o.DayFirst = None,
) -> None:
    """Recommend a number of clusters, and show the evidence."""
    _run("choose_k", context)

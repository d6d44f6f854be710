"""The four commands. Heavy imports wait until one of them runs."""

from importlib import import_module
from typing import Annotated

import typer

import covey
from covey.cli import options

# The module that runs each command, and whose name the command takes.
_MODULES = {
    options.Analyze: "analyze",
    options.Predict: "predict",
    options.Describe: "describe",
    options.ChooseK: "choose_k",
}


def _run(given: options.Reading, **_: object) -> None:
    import_module(f"covey.cli.{_MODULES[type(given)]}").run(given)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"covey {covey.__version__}")
        raise typer.Exit


def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Cluster a table: how many groups, whether they are real, and what sets each apart."""


app = typer.Typer(
    callback=_program,
    result_callback=_run,  # Typer calls a command's class, and hands on the instance.
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command, module in _MODULES.items():
    app.command(module.replace("_", "-"))(command)

"""Writes to the terminal. What users typed shows as text, and never acts as a control code."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable
from typing import Any, TextIO

import typer

_WIDEST = 100
# Control characters other than a new line, and the marks that reverse the direction of text.
_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def show(text: str = "", *, bold: bool = False) -> None:
    """Print lines that are already laid out, on standard output."""
    typer.secho(inert(text), bold=bold or None)


def say(sentence: str, *, indent: int = 0, bold: bool = False) -> None:
    """Print a sentence on standard output, wrapped to fit a screen."""
    show(_wrap(sentence, " " * indent, " " * indent, sys.stdout), bold=bold)


def show_json(document: Any) -> None:
    typer.echo(json.dumps(document, indent=2, allow_nan=False, default=str))


def tell(label: str, sentences: Iterable[str]) -> None:
    """Print notes or an error on standard error."""
    lead = f"{label}: "
    over_progress = "\r" if sys.stderr.isatty() else ""
    for sentence in sentences:
        text = inert(_wrap(sentence, lead, " " * len(lead), sys.stderr))
        typer.echo(over_progress + text, err=True)


def _width() -> int:
    return min(max(shutil.get_terminal_size((_WIDEST, 0)).columns, 40), _WIDEST)


def _wrap(sentence: str, first: str, others: str, stream: TextIO) -> str:
    """Wrap for a screen only: in a log, one line for each sentence is easier to search."""
    sentence = sentence.replace("\n", " ")
    if not stream.isatty():
        return first + sentence
    return textwrap.fill(
        sentence,
        _width(),
        initial_indent=first,
        subsequent_indent=others,
        break_long_words=False,
        break_on_hyphens=False,
    )


def inert(text: str) -> str:
    """Spell out control characters, as Python does in a string."""
    return _CONTROLS.sub(lambda found: found[0].encode("unicode_escape").decode(), text)

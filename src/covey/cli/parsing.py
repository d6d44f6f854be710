"""Turns the text of options into the values that the library takes."""

import json
import re
from collections.abc import Collection, Hashable
from typing import Any

from covey.errors import CoveyError, check_choice
from covey.methods.registry import METHODS

_RANGE = re.compile(r"(\d{1,9})(?:-|:|\.\.)(\d{1,9})")
_SET_ELSEWHERE = {"n_clusters": "-k", "random_state": "--seed", "n_jobs": "--jobs"}
_WORDS = {"true": True, "false": False, "none": None}


def parse_k(text: str) -> int | range | str:
    if text == "auto":
        return text
    if re.fullmatch(r"-?\d{1,9}", text):
        return int(text)
    if (bounds := _RANGE.fullmatch(text)) and int(bounds[1]) <= int(bounds[2]):
        return range(int(bounds[1]), int(bounds[2]) + 1)
    raise CoveyError(f"-k is {text!r}, but it must be a number, a range such as 3-8, or auto.")


def parse_header(text: str | None) -> int | str | None:
    if text is None:
        return "auto"
    if text.lower() == "none":
        return None
    if not re.fullmatch(r"\d{1,9}", text):
        raise CoveyError(f"--header is {text!r}, but it must be a row's number, from 0, or none.")
    return int(text)


def parse_method(name: str, options: list[str] | None) -> Any:
    """Return the method's name, or an estimator if it has options."""
    check_choice("--method", name, ["auto", *METHODS])
    if not options:
        return name
    if name == "auto":
        raise CoveyError("--option sets a parameter of one method. Name it with --method.")
    estimator = METHODS[name].estimator_class()()
    parameters = {key: _value(text) for key, text in _pairs("--option", options).items()}
    for key in parameters:
        if key in _SET_ELSEWHERE:
            raise CoveyError(f"--option cannot set {key}. Use {_SET_ELSEWHERE[key]}.")
        check_choice(
            "--option", key, [p for p in estimator.get_params() if p not in _SET_ELSEWHERE]
        )
    return estimator.set_params(**parameters)


def parse_roles(texts: list[str] | None, columns: Collection[Hashable]) -> dict[Hashable, Any]:
    """Read COLUMN=ROLE, or COLUMN=LOW<MIDDLE<HIGH for an order."""
    return {
        column_named(name, columns): role.split("<") if "<" in role else role
        for name, role in _pairs("--role", texts).items()
    }


def parse_weights(texts: list[str] | None, columns: Collection[Hashable]) -> dict[Hashable, Any]:
    pairs = _pairs("--column-weight", texts)
    return {column_named(name, columns): _value(weight) for name, weight in pairs.items()}


def parse_columns(texts: list[str] | None, columns: Collection[Hashable]) -> list[Hashable] | None:
    return [column_named(text, columns) for text in texts] if texts else None


def column_named(text: str, columns: Collection[Hashable]) -> Hashable:
    """Find a column whose name may be a number. An unknown name passes, to be refused later."""
    return next((name for name in columns if str(name) == text), text)


def _pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    pairs = {}
    for text in texts or ():
        name, _, value = text.rpartition("=")
        if not name or not value:
            raise CoveyError(f"{option} is {text!r}, but it must have the form NAME=VALUE.")
        pairs[name] = value
    return pairs


def _value(text: str) -> Any:
    """Read a number, true, false, none, a pair such as 5,4, or JSON; anything else is a word."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    for read in int, float, json.loads, lambda text: tuple(json.loads(f"[{text}]")):
        try:
            return read(text)
        except (ValueError, RecursionError):
            continue
    return text

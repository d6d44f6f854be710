"""The error that Covey raises for bad input, and the checks that most entry points share."""

import math
from collections.abc import Collection
from numbers import Integral, Real


class CoveyError(ValueError):
    """Input that Covey cannot use. The message names the value, the obstacle and the way out."""


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Refuse a parameter that is not one of `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise CoveyError(f"{name}={value!r} is unknown. Use one of: {', '.join(choices)}.")


def check_count(name: str, value: object, least: int = 1) -> int:
    """Return a parameter as an int, refusing anything but a whole number from `least` up."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise CoveyError(f"{name}={value!r}, but it must be a whole number, {least} or more.")
    return int(value)


def check_number(name: str, value: object, least: float = 0, *, strict: bool = False) -> float:
    """Return a parameter as a finite float from `least` up, or above it if `strict`."""
    number = float(value) if isinstance(value, Real) else math.nan
    if not math.isfinite(number) or number < least or (strict and number == least):
        bound = f"above {least}" if strict else f"{least} or more"
        raise CoveyError(f"{name}={value!r}, but it must be a number, {bound}.")
    return number

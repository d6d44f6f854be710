"""Users' names and numbers, made fit to show."""

import math
import re
import textwrap

from covey.explain.shorten import extent, shorten

# Plotly reads tags and entities in any label, %{...} in templates, and TeX between two dollars.
_SPECIAL = re.compile(r"<|&(?=#?\w+;)|%(?=\{)|\$(?=.*\$)", re.DOTALL)
_ESCAPED = re.compile(r"&#(\d+);")

LEAST_MARKED = 10_000
"""Smaller numbers have no thousands mark, since they may be years."""


def label(value: object, width: int = 48) -> str:
    """Return text that Plotly shows as it was typed, shortened to `width`."""
    return _escape(shorten(value, width))


def wrapped(value: object, width: int, lines: int = 2) -> str:
    """Return a `label` that runs over a few lines."""
    text = shorten(value, width * lines - width // 4)
    per_line = max(width * len(text) // max(extent(text), 1), 1)
    return _escape(textwrap.fill(text, per_line)).replace("\n", "<br>")


def as_typed(text: str) -> str:
    """Undo a label's escapes. `html.unescape` would also turn "a&notes" into "a¬es"."""
    return _ESCAPED.sub(lambda found: chr(int(found[1])), text)


def number(value: float, digits: int = 3) -> str:
    """Write a number with at least `digits` significant digits, and with thousands marks.

    Examples
    --------
    >>> [number(value) for value in (51234.5, 2008, 3.14159, 2.5, 1e-9)]
    ['51,234', '2008', '3.14', '2.5', '1e-09']
    """
    if not math.isfinite(value):
        return ""
    marks = "," if abs(value) >= LEAST_MARKED else ""
    is_whole = 10 ** (digits - 1) <= abs(value) < 1e15
    return f"{value:{marks}.0f}" if is_whole else f"{value:{marks}.{digits}g}"


def percent(share: float) -> str:
    """Write a share in whole percent, never rounding some to none or most to all."""
    if not math.isfinite(share):
        return ""
    if 0 < share < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _escape(text: str) -> str:
    return _SPECIAL.sub(lambda found: f"&#{ord(found[0])};", text)

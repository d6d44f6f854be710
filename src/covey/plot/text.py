"""Users' names and numbers, made fit to show."""

import math
import re
import textwrap
import unicodedata

# Plotly reads tags and entities in any label, %{...} in templates, and TeX between two dollars.
_SPECIAL = re.compile(r"<|&(?=#?\w+;)|%(?=\{)|\$(?=.*\$)")
_ELLIPSIS = "…"


def shorten(value: object, width: int) -> str:
    """Return one line of at most `width` letters, where an East Asian one counts as two.

    The cut is in the middle, since long names that begin alike tend to differ at the end.
    """
    text = unicodedata.normalize("NFC", " ".join(str(value).split()))
    shown = text[: width + 1]
    extent = len(shown) if shown.isascii() else sum(map(_extent, shown))
    if extent <= width:
        return text
    kept = (width - 1) * len(shown) // extent
    tail = kept // 3
    return text[: kept - tail].rstrip() + _ELLIPSIS + text[len(text) - tail :].lstrip()


def label(value: object, width: int = 48) -> str:
    """Return text that Plotly shows as it was typed, shortened to `width`."""
    return _escape(shorten(value, width))


def wrapped(value: object, width: int, lines: int = 2) -> str:
    """Return a `label` that runs over a few lines."""
    text = shorten(value, width * lines - width // 4)
    per_line = max(width * len(text) // max(sum(map(_extent, text)), 1), 1)
    return "<br>".join(map(_escape, textwrap.wrap(text, per_line)))


def number(value: float, digits: int = 3) -> str:
    """Write a number with at least `digits` significant digits, and with thousands marks.

    Examples
    --------
    >>> [number(value) for value in (51234.5, 2008, 3.14159, 2.5, 1e-9)]
    ['51,234', '2008', '3.14', '2.5', '1e-09']
    """
    if not math.isfinite(value):
        return ""
    marks = "," if abs(value) >= 10_000 else ""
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


def _extent(letter: str) -> int:
    return 2 if unicodedata.east_asian_width(letter) in "WF" else 1

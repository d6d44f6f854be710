"""Cuts long names down to a width."""

import unicodedata


def shorten(value: object, width: int) -> str:
    """Return one line that is at most `width` wide, as `extent` counts.

    The cut is in the middle, since long names that begin alike tend to differ at the end.
    """
    text = unicodedata.normalize("NFC", " ".join(str(value).split()))
    shown = text[: width + 1]
    if extent(shown) <= width:
        return text
    kept = (width - 1) * len(shown) // extent(shown)
    tail = kept // 3
    return text[: kept - tail].rstrip() + "…" + text[len(text) - tail :].lstrip()


def extent(text: str) -> int:
    """Count the letters, and an East Asian one as two."""
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)

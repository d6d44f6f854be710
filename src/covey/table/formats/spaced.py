"""Text with spaces between its cells, as R's ``write.table`` and many instruments write it."""

import re

from covey.errors import CoveyError

_LINES_STUDIED = 50
_CELL = re.compile(r'"[^"]*"|\S+')
_NUMBER_OR_QUOTED = re.compile(r'[-+]?[\d.]+(?:[eE][-+]?\d+)?|".*"')
_QUOTED_OR_SPARE = re.compile(rb'("[^"]*")|(?<![^\r\n]) +| (?= |[\r\n]|\Z)')


def single_spaced(text: bytes) -> bytes:
    """Leave one space between cells, and none at the ends of a line."""
    return _QUOTED_OR_SPARE.sub(rb"\1", text.replace(b"\t", b" "))


def check_not_spaced(start: str) -> None:
    """Refuse to take for one column what looks like several, given the start of the text."""
    lines = [
        cells for line in start.splitlines()[:_LINES_STUDIED] if (cells := _CELL.findall(line))
    ]
    if len(lines) < 2:
        return
    names, *records = lines
    width = len(records[len(records) // 2])
    n_alike = sum(
        len(cells) == width and any(map(_NUMBER_OR_QUOTED.fullmatch, cells)) for cells in records
    )
    # R gives its row names no name, while one name above "5 kg" heads one column.
    is_named = len(names) == width or (width > 2 and len(names) > 1)
    if width > 1 and is_named and n_alike >= 0.8 * len(records):
        raise CoveyError(
            "The cells seem to be separated by spaces. Set sep to ' ', or to 'whitespace' if "
            "they are lined up in columns. If each line is one cell, set sep to ';'."
        )

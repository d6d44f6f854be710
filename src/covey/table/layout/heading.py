"""Reads the columns' names where they take several rows, and finds where the records begin."""

import re
from collections import Counter

import numpy as np

from covey.table.layout.block import Block
from covey.table.layout.header import Top

_MOST_ROWS_BENEATH = 3
_PERIOD = re.compile(r"(19|20)\d\d(-\d\d){0,2}")


def read_stacked_names(block: Block) -> tuple[list[str], int] | None:
    """Read a heading as pandas writes it: rows of names, then one that names only the index.

    Return the names and the number of rows that they take.
    """
    n_index = int(block.is_filled[0].argmax())
    is_index = np.arange(block.text.shape[1]) < n_index
    upper = block.text[0, n_index:].tolist()
    # Under one row of different names, a row with an index is a record, as is a blank one below.
    are_groups = "" in upper or _repeat(upper) or not block.is_filled[1:2, :n_index].any()
    last = min(_MOST_ROWS_BENEATH, len(block) - 2)
    for i in range(2, last + 1 if n_index and are_groups else 0):
        names_index = (block.is_filled[i] == is_index).all() and block.is_word[i, :n_index].all()
        if names_index and block.is_filled[i - 1, n_index:].all():
            levels = [_spread_right(row) for row in block.text[:i, n_index:].tolist()]
            return [*block.text[i, :n_index], *map(" ".join, zip(*levels, strict=True))], i + 1
    return None


def count_rows_beneath(top: Top, header: int) -> int:
    """Count the rows of units, descriptions and further names between the header and the data."""
    first = end = header + 1
    last = min(first + _MOST_ROWS_BENEATH, len(top.block) - 1)
    while end < last and (top.is_units(end) or _numbers_columns(top, end) or _divides(top, end)):
        end += 1
    return end - first


def read_names(top: Top, header: int, n_beneath: int) -> list[str]:
    """Read the header's names, completing them from the rows above and below."""
    text = top.block.text
    names = list(text[header])
    if _has_row_above(top, header):
        above = np.where(top.is_used, text[header - 1], "").tolist()
        if _repeat(names):
            names = _in_groups(names, _spread_right(above))
        # A cell that is merged over two rows has its name in the upper one.
        names = [name or upper for name, upper in zip(names, above, strict=True)]
    if not n_beneath:
        return names
    if _divides(top, header + 1):
        names = _spread_right(names)
    counts = Counter(names)
    return [
        f"{name} {lower}".strip() if name and counts[name] > 1 else name
        for name, lower in zip(names, text[header + 1], strict=True)
    ]


def _has_row_above(top: Top, header: int) -> bool:
    """Tell whether names may go on in the row above, unlike in one that begins ``Source:``."""
    if not header or top.block.follows_gap(header) or top.n_filled[header - 1] < 2:
        return False
    return not top.block.first_cell(header - 1).endswith(":")


def _numbers_columns(top: Top, i: int) -> bool:
    """Spot the (1), (2), (3) of official tables. Without brackets, it could be a record."""
    block = top.block
    cells = block.text[i, block.is_filled[i]]
    counts_up = all(cell.strip("()[]") == str(n) for n, cell in enumerate(cells, 1))
    over_words = block.text[i + 1 :, block.is_value[i] & block.is_word[i + 1 :].all(axis=0)]
    heads_words = any(not cell[0].isdigit() for cell in over_words.ravel())  # Unlike flat 2B.
    return counts_up and len(cells) > 2 and bool(heads_words or not cells[0].isdecimal())


def _divides(top: Top, i: int) -> bool:
    """Spot a second row of names, such as years, beneath names that span several columns."""
    block = top.block
    is_spanned = top.is_used & ~block.is_filled[i - 1] & (block.is_filled[i - 1].cumsum() > 0)
    if not is_spanned.any() or not block.is_filled[i, is_spanned].all():
        return False
    lacks_first = block.text[i, 0] in ("", block.text[i - 1, 0])  # A record would have its own.
    are_names = all(map(_PERIOD.fullmatch, block.text[i, block.is_value[i]]))
    # One unnamed column of words may well begin with a record.
    is_level = block.is_word[i] & (block.is_word & (block.text != block.text[i]))[i + 1 :].any(0)
    if is_spanned.sum() == 1 and is_level[is_spanned].all():
        return False
    return lacks_first and are_names and bool(block.is_filled[i + 1 :, 0].all())


def _spread_right(cells: list[str]) -> list[str]:
    """Give each empty cell the text to its left, which was merged over it."""
    spread = cells[:1]
    for cell in cells[1:]:
        spread.append(cell or spread[-1])
    return spread


def _repeat(names: list[str]) -> bool:
    named = list(filter(None, names))
    return len(set(named)) < len(named)


def _in_groups(names: list[str], groups: list[str]) -> list[str]:
    """Put its group before each name, if that leaves no two alike."""
    longer = [
        f"{group} {name}".strip() if name not in ("", group) else name
        for group, name in zip(groups, names, strict=True)
    ]
    return names if _repeat(longer) else longer

"""Writes CSV and TSV that spreadsheets open correctly and safely."""

import codecs
from collections.abc import Collection
from functools import partial
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from covey.compute.progress import stage
from covey.table.cells.text import Text, as_text, is_text, to_arrow
from covey.table.columnwise import map_blocks

_BLOCK_CELLS = 1 << 19
_BLOCKS_AT_ONCE = 8
_FORMULA = r"^(?:[\t\r]|[\s\p{Z}]*[-+=@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}])"
# Without letters, brackets or a second operator, none of these can be more than a number.
_SIGNED = r"^ *{sign}(?:[\d.,' \p{{Z}}\p{{Sc}}%]*|[\d.,]+[eE][-+]?\d+ *)$"


def write_text(
    frame: pd.DataFrame, numbers: Collection[int], file: IO[bytes], separator: str, *, bom: bool
) -> None:
    """Write UTF-8. `numbers` are the positions of the columns whose text stands for numbers.

    Excel needs the byte-order mark, `bom`, to show accents.
    """
    names = pd.DataFrame([[as_text(name) for name in frame.columns]], dtype="str")
    file.write(codecs.BOM_UTF8 * bom + _lines(names, (), separator).to_pybytes())
    step = max(1024, _BLOCK_CELLS // frame.shape[1])
    blocks = [frame.iloc[start : start + step] for start in range(0, len(frame), step)]
    as_lines = partial(_lines, numbers=numbers, separator=separator)
    with stage("Writing the table", len(blocks)) as progress:
        for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
            for lines in map_blocks(as_lines, blocks[start : start + _BLOCKS_AT_ONCE]):
                file.write(lines)
                progress.advance()


def _lines(frame: pd.DataFrame, numbers: Collection[int], separator: str) -> pa.Buffer:
    columns = [
        _column(cells, separator, is_number=j in numbers)
        for j, (_, cells) in enumerate(frame.items())
    ]
    columns[-1] = _join(columns[-1], "\n")
    return _content(_join(*columns, separator=separator))


def _column(cells: pd.Series, separator: str, *, is_number: bool) -> Text:
    if cells.dtype.kind in "iufb":
        return _whole(pa.array(cells, from_pandas=True).cast(pa.string()))
    if is_text(cells) or cells.dtype == object:
        return _escaped(_whole(to_arrow(cells)), separator, is_number)
    codes, levels = cells.factorize()
    text = _escaped(_whole(to_arrow(levels.to_series())), separator, is_number)
    return text.take(pa.array(codes, mask=codes < 0))


def _escaped(text: Text, separator: str, is_number: bool) -> Text:
    """Put an apostrophe before what could run as a formula, and quote what needs it."""
    content = _content(text).to_pybytes()  # Searching the bytes at once spares most columns.
    if not content.isascii() or any(sign in content for sign in b"-+=@\t\r"):
        is_signed = pc.match_substring_regex(
            text, _SIGNED.format(sign="[-+]" if is_number else "-")
        )
        risky = pc.and_not(pc.match_substring_regex(text, _FORMULA), is_signed)
        if pc.any(risky).as_py():
            text = pc.if_else(risky, _join("'", text), text)
    special = f'"\r\n{separator}'
    if any(sign in content for sign in special.encode()):
        enclosed = _join('"', pc.replace_substring(text, '"', '""'), '"')
        text = pc.if_else(pc.match_substring_regex(text, f"[{special}]"), enclosed, text)
    return text


def _join(*parts: Text, separator: str = "") -> Text:
    return pc.binary_join_element_wise(*parts, separator, null_handling="replace")


def _whole(text: Text) -> Text:
    return (text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text).cast(pa.string())


def _content(text: Text) -> pa.Buffer:
    """Return the bytes of all the cells, end to end."""
    _, offsets, content = text.buffers()
    start, stop = np.frombuffer(offsets, np.int32)[[text.offset, text.offset + len(text)]]
    return content[start:stop] if stop > start else pa.py_buffer(b"")

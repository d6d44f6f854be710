"""How an xlsx sheet shows its columns of numbers, which calamine does not report."""

import io
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias
from xml.etree import ElementTree
from zipfile import ZipFile

NumberFormat: TypeAlias = str | int
"""A code such as ``0.0%``, or the number of one of Excel's built-in formats."""

_SAMPLED_CELLS = 5000
_GENERAL = 0


def read_number_formats(content: bytes, sheet: str) -> dict[int, NumberFormat]:
    """Return, by position, the format of each column whose first numbers agree on one.

    Other workbooks than xlsx, and any that keep their parts in unusual places, give none.
    """
    if not content.startswith(b"PK"):
        return {}
    seen: dict[int, Counter[NumberFormat]] = defaultdict(Counter)
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            styles = _styles(archive)
            for column, style in _numbers(archive, _part_of(archive, sheet)):
                seen[column][styles[style]] += 1
    except (LookupError, ValueError, ElementTree.ParseError):
        return {}
    return {column: code for column, counts in seen.items() if (code := _agreed(counts))}


def _agreed(counts: Counter[NumberFormat]) -> NumberFormat:
    """Allow for one total or heading. In a mixed column, one format would show euros as dollars."""
    code, count = counts.most_common(1)[0]
    return code if counts.total() - count < min(count, 2) else _GENERAL


def _styles(archive: ZipFile) -> list[NumberFormat]:
    root = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes = {
        int(code.attrib["numFmtId"]): code.attrib["formatCode"]
        for code in root.iterfind("{*}numFmts/*")
    }
    numbers = [int(style.get("numFmtId", _GENERAL)) for style in root.iterfind("{*}cellXfs/*")]
    return [codes.get(number, number) for number in numbers]


def _part_of(archive: ZipFile, sheet: str) -> str:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    about = {entry.get("name"): entry.attrib for entry in book.iterfind("{*}sheets/*")}[sheet]
    (link,) = (value for key, value in about.items() if key.endswith("}id"))
    target = {entry.get("Id"): entry.attrib["Target"] for entry in links}[link]
    return posixpath.join("xl", target).removeprefix("/")


def _numbers(archive: ZipFile, part: str) -> Iterator[tuple[int, int]]:
    """Yield the column and the style of each number among a sheet's first cells."""
    with archive.open(part) as file:
        cells = (node for _, node in ElementTree.iterparse(file) if node.tag.endswith("}c"))
        for cell in islice(cells, _SAMPLED_CELLS):
            if len(cell) and cell.get("t", "n") == "n":
                yield _column_of(cell.attrib["r"]), int(cell.get("s", 0))


def _column_of(address: str) -> int:
    number = 0
    for letter in filter(str.isalpha, address):
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1

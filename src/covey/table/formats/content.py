"""The bytes of an input, and which kind of file they are."""

import gzip
import io
import re
import sys
import zlib
from pathlib import Path
from typing import IO, Literal

from covey.errors import CoveyError
from covey.table.limits import FILE_BYTES

Format = Literal["text", "workbook", "parquet", "spss", "stata"]

_SIGNATURES: dict[bytes, Format] = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
    b"$FL2": "spss",
    b"$FL3": "spss",
    b"<stata_dta>": "stata",
}
_MARKUP = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*(?:<(?:\?xml|!doctype|html|table)\b|\[?\s*\{\s*"[^"\n]*"\s*:)',
    re.IGNORECASE,
)
_GZIP = b"\x1f\x8b"
_BLOCK = 1 << 26


def load(path: Path | None) -> bytes:
    """Return the content of a file, or of standard input for None, unpacked if it is gzipped."""
    try:
        if path is not None and path.is_file():
            FILE_BYTES.check(path.stat().st_size, "The file")
            content = path.read_bytes()
        elif path is None:
            content = _read_stream(sys.stdin.buffer)
        else:
            with path.open("rb") as pipe:
                content = _read_stream(pipe)
        if content.startswith(_GZIP):
            content = _read_stream(gzip.GzipFile(fileobj=io.BytesIO(content)))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise CoveyError(f"The gzip file is damaged or cut short ({error}).") from error
    except OSError as error:
        raise CoveyError(f"{error.strerror}. Give the path of a table's file.") from error
    if not content:
        raise CoveyError("The file is empty.")
    return content


def format_of(content: bytes, path: Path | None) -> Format:
    """Go by the content, since programs often export text under the name of a workbook."""
    for signature, kind in _SIGNATURES.items():
        if content.startswith(signature):
            return kind
    if _MARKUP.match(content):
        raise CoveyError(
            "This is a web page, XML or JSON, whatever its name says. Open it in a spreadsheet "
            "or with pandas, and save the table as xlsx or CSV."
        )
    # Stata's files had no signature before version 13.
    return "stata" if path and path.suffix.lower() == ".dta" else "text"


def _read_stream(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    content = io.BytesIO()
    while block := stream.read(_BLOCK):
        content.write(block)
        FILE_BYTES.check(content.tell(), "The content")
    return content.getvalue()

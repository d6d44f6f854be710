"""Bytes as text, whatever their encoding."""

import codecs
import sys
from typing import NamedTuple

import chardet
import pyarrow as pa

from covey.errors import CoveyError

# The widest of each family. With ASCII among them, chardet need not try code pages on plain text.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
    *(f"cp{page}" for page in range(1250, 1259)),
)


class EncodedText(NamedTuple):
    """Bytes and their encoding. The text begins `offset` bytes into their UTF-8 form."""

    content: bytes
    encoding: str
    offset: int = 0

    def open(self) -> pa.NativeFile:
        """Return a stream of UTF-8, converted as it is read. Bad bytes raise `UnicodeError`."""
        # Arrow would pass "utf-8" through unchecked.
        codec = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        stream = pa.transcoding_input_stream(pa.BufferReader(self.content), codec, "utf-8")
        stream.read(self.offset)
        return stream

    def start(self, n_bytes: int) -> str:
        return self.open().read(n_bytes).decode(errors="ignore")  # The last may be cut in two.


def find_encoding(content: bytes) -> str:
    """Ask chardet, about all the bytes. Given their exact number, it would copy them twice."""
    found = chardet.detect(
        content, include_encodings=_ENCODINGS, max_bytes=sys.maxsize, compat_names=False
    )
    if found["encoding"] is None:
        raise CoveyError(
            "This is not text, a workbook, or a Parquet, SPSS or Stata file. "
            "If it is text, set encoding."
        )
    return found["encoding"]


def check_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)  # Also refuses codecs such as "zip", which do not give text.
    except (LookupError, TypeError, UnicodeError) as error:
        raise CoveyError(
            f"encoding={encoding!r}, but it must name a text encoding such as 'cp1252'."
        ) from error
    return encoding

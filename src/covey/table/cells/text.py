"""Cells as text: their distinct spellings, tidied, and the ones that mean the same."""

import datetime
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from covey.arrays import Bools, Floats, Ints

Text: TypeAlias = Any
"""An Arrow array of strings, whole or in chunks, with null for an empty cell."""

# Anything but printable ASCII words with one space between them, or a wrapped cell.
_UNTIDY = r"""[^ -~]|^[ =']| $|  """
LETTER = r"[^\x00-@\[-`{-\xbf]"
"""Matches nearly what ``\\pL`` does, and compiles a hundred times as fast."""

_LONG_COLUMN = 50_000
_FEW = 12
_YES_OR_NO = {"y", "yes", "n", "no"}
_FRACTIONS = (float, np.floating, Decimal)
_SPACES = " \t\r\n\xa0\u2009\u202f\u3000"
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff\x00\x1a"
_REMOVE_INVISIBLE = dict.fromkeys(map(ord, _INVISIBLE))
# A quoted cell behind padding, Excel's ="007", and the apostrophe that disarms a formula.
_WRAPPED = re.compile(r"""(?:\s+|=)"([^"]*)"\s*|'(\s*[-+=@].*)""", re.DOTALL)


def as_text(cell: Any) -> str:
    """Write any cell as a person would: 31.0 as ``31``, midnight as a date, a blank as nothing."""
    if isinstance(cell, str):
        return cell
    if pd.isna(cell) is True:
        return ""
    if isinstance(cell, float | np.floating) and cell.is_integer() and abs(float(cell)) < 1e17:
        return str(int(cell))
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)


def tidy(text: str) -> str:
    """Remove padding and invisible marks, and compose accents."""
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1] or wrapped[2] or ""
    return unicodedata.normalize("NFC", " ".join(text.translate(_REMOVE_INVISIBLE).split()))


def fold(cell: object) -> str:
    """Return what all the spellings of one level have in common."""
    folded = unicodedata.normalize("NFKC", tidy(as_text(cell))).casefold()
    return folded.removesuffix(".") if folded[-2:-1].isalpha() else folded


def fold_name(name: object) -> str:
    """Return what ``Annual Spend``, ``annual_spend`` and R's ``annual.spend`` have in common."""
    return re.sub(r"(?<=\d)\.0$|[ _.-]", "", fold(name))  # pandas writes 400 as 400.0.


def matches(text: Text, pattern: str) -> Bools:
    """Flag the cells in which an RE2 pattern is found. Every call and chunk compiles it anew."""
    return as_mask(pc.match_substring_regex(text, pattern))


def rewrite(text: Text, which: Bools, change: Callable[[str], str]) -> Text:
    """Pass some of the cells of a whole array through a Python function."""
    if not which.any():
        return text
    changed = pa.array([change(cell) for cell in text.filter(which).to_pylist()], text.type)
    return pc.replace_with_mask(text, pa.array(which), changed)


def is_blank(text: Text) -> Bools:
    return ~as_mask(pc.not_equal(pc.utf8_trim(text, _SPACES + _INVISIBLE), ""))


def as_mask(flags: Any) -> Bools:
    """Return Arrow's booleans as NumPy's, with False for null."""
    return (flags.fill_null(False) if flags.null_count else flags).to_numpy(zero_copy_only=False)


def is_text(cells: pd.Series) -> bool:
    """Tell whether the column's type allows nothing but text."""
    return cells.dtype != object and pd.api.types.is_string_dtype(cells.dtype)


def to_arrow(cells: pd.Series) -> Text:
    """Return any column as Arrow text, without a copy if it already is that."""
    if is_text(cells):
        return pa.array(cells)
    return pa.array([as_text(cell) or None for cell in cells.tolist()], pa.large_string())


def is_number(cell: object) -> bool:
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool)


@dataclass(frozen=True)
class Spellings:
    """A column as its distinct cells, so that each is studied once however often it occurs.

    Row i holds ``text[codes[i]]``, which is tidy and never null. `stored` has the value of each
    cell that was stored as a float or a decimal, and NaN for the others. In a long column of
    nearly all different cells, the few that repeat may be listed again.
    """

    text: Text
    codes: Ints
    counts: Ints
    stored: Floats
    n_tidied: int

    @classmethod
    def of(cls, cells: pd.Series) -> "Spellings":
        codes, given = _encode(to_arrow(cells))
        counts = np.bincount(codes, minlength=len(given))
        stored = np.full(len(given), np.nan)
        if cells.dtype == object:
            rows = np.flatnonzero([isinstance(cell, _FRACTIONS) for cell in cells.tolist()])
            stored[codes[rows]] = cells.iloc[rows].to_numpy(dtype=np.float64)
        text = rewrite(given, matches(given, _UNTIDY), tidy)
        return cls(
            text, codes, counts, stored, int(counts[as_mask(pc.not_equal(text, given))].sum())
        )

    def count(self, which: Bools) -> int:
        """Count the cells that have one of some spellings."""
        return int(self.counts[which].sum())

    def rows(self, which: Bools) -> Ints:
        return np.flatnonzero(which[self.codes])

    def pick(self, which: Bools) -> list[str]:
        return self.text.filter(which).to_pylist()


def _encode(text: Text) -> tuple[Ints, Text]:
    """Return each cell's position among the spellings, and those."""
    text = text.cast(pa.large_string())
    if isinstance(text, pa.ChunkedArray):
        text = text.combine_chunks()
    if _rarely_repeats(text):
        return np.arange(len(text)), text.fill_null("")
    encoded = pc.dictionary_encode(text, null_encoding="encode")
    return encoded.indices.to_numpy(), encoded.dictionary.fill_null("")


def _rarely_repeats(text: Text) -> bool:
    """Tell from a sample that looking for repeats would cost more than it saves.

    If half the cells were repeats, a sample of this size would hold about 200 pairs, or more.
    """
    if len(text) < _LONG_COLUMN:
        return False
    rows = np.random.default_rng(0).choice(len(text), int(20 * len(text) ** 0.5), replace=False)
    return bool(len(pc.unique(text.take(rows))) == len(rows))


def merge_variants(spellings: Spellings, filled: Bools) -> tuple[Text, dict[str, str]]:
    """Give each level its commonest spelling. Also return the spellings that were replaced."""
    is_yes_or_no = filled.sum() <= _FEW and {*map(fold, spellings.pick(filled))} <= _YES_OR_NO
    if not is_yes_or_no:
        filled = filled & _may_have_variants(spellings.text)
    totals: dict[str, int] = {}
    given = spellings.pick(filled)
    for text, count in zip(given, spellings.counts[filled].tolist(), strict=True):
        totals[text] = totals.get(text, 0) + count
    winners: dict[str, str] = {}
    # Between equally common spellings, "Plus" beats "plus", which beats "PLUS".
    ranked = sorted(totals, key=lambda text: (-totals[text], text.isupper(), text))
    chosen = {
        text: winners.setdefault(fold(text[0] if is_yes_or_no else text), text) for text in ranked
    }
    replaced = {text: winner for text, winner in chosen.items() if text != winner}
    return rewrite(spellings.text, filled, chosen.__getitem__), replaced


def _may_have_variants(text: Text) -> Bools:
    """Rule out most spellings in bulk: for ASCII, `fold` changes only case and a full stop."""
    folded = rewrite(pc.ascii_lower(text), ~as_mask(pc.string_is_ascii(text)), fold)
    codes = pc.dictionary_encode(pc.ascii_rtrim(folded, ".")).indices.to_numpy()
    return np.bincount(codes)[codes] > 1

"""Dates in their usual spellings. The order of day and month is proved or given, never guessed."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from covey.table.cells.text import LETTER, Text, matches

_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
_TIME = rf"(?P<time>(?:T|,? ){_CLOCK}(?: ?Z| UTC| ?[-+]\d\d:?\d\d)?|)$"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"^(?:[A-Z][a-z]{2,8},? )??"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_NAMED_MONTH = rf"(?P<month>{LETTER}{{3,9}})\.?"
_ISO = r"^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?$"
_EITHER_ORDER = rf"^(?P<day>\d\d?)[-/.] ?(?P<month>\d\d?)[-/.] ?{_YEAR}{_TIME}"
_ONE_ORDER = (
    rf"^(?P<year>\d{{4}})[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?(?P<day>\d\d?)[.日일]?{_TIME}",
    rf"{_WEEKDAY}{_DAY}[- /]?{_NAMED_MONTH},?[- /]?{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_NAMED_MONTH}[- ]{_DAY},?[- ]{_YEAR}{_TIME}",
)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    **{name[:length]: n for n, name in enumerate(_MONTHS.split(), 1) for length in (3, 4, 9)},
    **{f"{n:0{width}}": n for n in range(1, 13) for width in (1, 2)},
}
_CENTURY_TURNS_AT = 69  # As in POSIX: 68 is 2068, and 69 is 1969.
_FIRST_YEAR = 1000  # Programs write 1/1/0001 for "no date".
DATE = "|".join(f"(?:{pattern})" for pattern in (_EITHER_ORDER, *_ONE_ORDER))
DATE_OR_TIME = rf"{DATE}|^{_CLOCK}$|^(?:19|20)\d\d-(?:0\d|1[012])$"
STAMP = r"^.{0,12}(?:\b(?:19|20)\d\d\b.{0,16} \d\d?:\d\d|\d:\d\d.{0,14} (?:19|20)\d\d\b).{0,16}$"
"""Matches a year and a time of day in whatever style, such as one with a zone's name."""

_MONTH_NAMES = "|".join(filter(str.isalpha, _MONTH_NUMBERS))
MONTH_OF_YEAR = rf"^(?:\d\d?/\d{{4}}|(?i:{_MONTH_NAMES})[- ]{_YEAR})$"


@dataclass(frozen=True)
class Dates:
    """The date of each spelling, or NaT. `doubtful` is a cell whose order nothing settles."""

    values: Any
    doubtful: str | None = None


def read_dates(text: Text, dayfirst: bool | None = None) -> Dates:
    """Read every spelling that is a date. Times with a zone are given in UTC."""
    values = np.full(len(text), np.datetime64("NaT", "us"))
    is_iso = matches(text, _ISO)
    values[is_iso] = _parse_iso(text.filter(is_iso).to_pandas())
    rest = pc.if_else(is_iso, None, text)
    for pattern in _ONE_ORDER:
        parts = _extract(rest, pattern)
        values[parts.index] = _assemble(parts)
    parts = _extract(rest, _EITHER_ORDER)
    if parts.empty:
        return Dates(values)
    first, second = parts["day"].astype(int), parts["month"].astype(int)
    if dayfirst is None and (first > 12).any() != (second > 12).any():
        dayfirst = bool((first > 12).any())
    if dayfirst is None and (first != second).any():
        return Dates(values, text[parts.index[first != second][0]].as_py())
    swapped = parts.rename(columns={"day": "month", "month": "day"})
    values[parts.index] = _assemble(parts if dayfirst else swapped)
    return Dates(values)


def is_written_date(level: str) -> bool:
    """Tell whether a level is a date as `as_text` writes one."""
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?", level))


def _extract(text: Text, pattern: str) -> pd.DataFrame:
    """Return the pattern's named parts, indexed by the positions of the cells that match."""
    found = matches(text, pattern)
    parts = pa.Table.from_struct_array(pc.extract_regex(text.filter(found), pattern))
    return parts.to_pandas().set_axis(np.flatnonzero(found))


def _assemble(parts: pd.DataFrame) -> Any:
    if parts.empty:
        return np.datetime64("NaT", "us")
    year, is_short = parts["year"].astype(int), parts["year"].str.len() == 2
    year += is_short * np.where(year < _CENTURY_TURNS_AT, 2000, 1900)
    year = year.where(year >= _FIRST_YEAR)
    month = parts["month"].str.lower().map(_MONTH_NUMBERS)
    fields = pd.DataFrame({"year": year, "month": month, "day": parts["day"].astype(int)})
    days = pd.to_datetime(fields, errors="coerce").to_numpy("datetime64[us]")
    codes, times = parts["time"].str.lstrip("T, ").factorize()
    moments = pd.to_datetime("1970-01-01 " + times, format="mixed", errors="coerce", utc=True)
    return days + (_naive(moments) - np.datetime64("1970-01-01"))[codes]


def _parse_iso(text: pd.Series) -> Any:
    return pd.to_datetime(text, format="ISO8601", errors="coerce").to_numpy("datetime64[us]")


def _naive(moments: pd.DatetimeIndex) -> Any:
    return moments.tz_localize(None).to_numpy("datetime64[us]")

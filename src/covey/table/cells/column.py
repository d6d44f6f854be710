"""Decides whether one column holds numbers, dates or words, and says what that involved."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from covey.arrays import Bools
from covey.errors import CoveyError
from covey.table.cells.censored import at_their_limits
from covey.table.cells.dates import DATE, is_written_date, read_dates
from covey.table.cells.durations import (
    DURATION,
    are_in_words,
    are_no_times_of_day,
    are_timed,
    read_durations,
)
from covey.table.cells.markers import NO_ANSWER, missing_among_numbers, missing_among_words
from covey.table.cells.multiples import with_multiples
from covey.table.cells.numbers import (
    INFINITE_FROM,
    STARTS_AS_NUMBER,
    Mark,
    are_codes,
    read_numbers,
    read_plain,
    whole_if_possible,
    without_markers,
)
from covey.table.cells.text import (
    Spellings,
    as_mask,
    fold,
    is_text,
    matches,
    merge_variants,
    to_arrow,
)
from covey.table.names import (
    names_code,
    names_contact,
    names_duration,
    names_identifier,
    names_moment,
    names_quantity,
)
from covey.table.wording import Alert, RowNamer, counted, listed, quoted

_STRAY_SHARE = 0.1
_MANY_VALUES = 10
_FEW_SPELLINGS = 1000
_SAMPLED = 1000


@dataclass(frozen=True)
class Reading:
    """What is known of a column before its cells are read."""

    name_row: RowNamer
    decimal: str = "."
    insist_on_decimal: bool = False
    dayfirst: bool | None = None
    is_number: bool = False
    levels: Collection[str] | None = None


@dataclass
class Typed:
    """A column's values, and what was learned or decided in reading them.

    `mark` is the decimal mark that the cells prove. `doubtful` is the position of a cell such as
    ``1,234`` in a column that proves none, and `are_thousands` what such cells look like.
    """

    values: Any
    notes: list[str] = field(default_factory=list)
    mark: Mark | None = None
    doubtful: int | None = None
    are_thousands: bool = False
    n_marked: int = 0
    n_tidied: int = 0


def type_column(cells: pd.Series, reading: Reading) -> Typed:
    """Give a column the type that its cells call for."""
    cells = _with_plain_type(cells)
    if cells.dtype.kind == "f":
        return _without_infinity(cells, reading)
    if cells.dtype.kind == "m":
        return Typed(cells.dt.total_seconds(), [f"Column {cells.name!r} is read as seconds."])
    if not is_text(cells) and cells.dtype != object:
        return Typed(cells)
    may_be_plain = is_text(cells) and reading.levels is None and reading.decimal == "."
    if may_be_plain and (typed := _as_plain_numbers(cells)):
        return typed
    spellings = Spellings.of(cells)
    # A model's levels were words, unless they were dates, which have many spellings.
    may_be_values = reading.levels is None or all(map(is_written_date, reading.levels))
    if may_be_values and (typed := _as_values(cells.name, spellings, reading)):
        return typed
    return _as_words(cells, spellings, reading)


def as_numbers(cells: pd.Series, name_row: RowNamer, decimal: str | None = None) -> Typed:
    """Read a column as numbers whatever it holds. Dates count days."""
    if isinstance(cells.dtype, pd.CategoricalDtype) or cells.dtype.kind == "c":
        cells = cells.astype(object)
    typed = type_column(cells, Reading(name_row, decimal or ".", is_number=True))
    values = cells if typed.values is cells else pd.Series(typed.values, copy=False)
    if is_text(values):
        raise CoveyError(typed.notes[0])  # Only dates of doubtful order stay text.
    if values.dtype.kind == "M":
        values = (values - pd.Timestamp("1970-01-01", tz=values.dt.tz)) / pd.Timedelta(days=1)
    typed.values = values.to_numpy(np.float64, na_value=np.nan)
    return typed


def _with_plain_type(cells: pd.Series) -> pd.Series:
    """Give Python objects, and Arrow's rarer types, the usual type for what they hold."""
    if isinstance(cells.dtype, pd.ArrowDtype) and cells.dtype.kind == "O":
        cells = cells.astype(object)
    if isinstance(cells.dtype, pd.CategoricalDtype) and not cells.cat.ordered:
        levels = cells.cat.categories
        if levels.dtype == "str" and len(set(map(fold, levels))) < len(levels):
            return cells.astype("str")  # So that its spellings are merged.
    if cells.dtype != object:
        return cells
    held = pd.api.types.infer_dtype(cells)
    if held == "boolean":
        return cells.astype("boolean" if cells.hasnans else bool)
    if held == "floating":
        return pd.Series(whole_if_possible(cells.to_numpy(float, na_value=np.nan)), name=cells.name)
    return cells.astype("str") if held == "string" else cells


def _without_infinity(cells: pd.Series, reading: Reading) -> Typed:
    infinite = np.abs(cells.to_numpy(na_value=np.nan)) >= INFINITE_FROM
    if not infinite.any():
        return Typed(cells)
    rows = listed(np.flatnonzero(infinite), reading.name_row)
    note = f"Column {cells.name!r} holds infinity, which counts as blank, in {rows}."
    return Typed(cells.mask(infinite), [Alert(note)])


def _as_plain_numbers(cells: pd.Series) -> Typed | None:
    text = unmarked = to_arrow(cells)
    if not matches(text[:_SAMPLED], r"^-?[\d.]+(?:[eE][-+]?\d+)?$").any():
        return None
    if not (plain := read_plain(text) or read_plain(unmarked := without_markers(text))):
        return None
    values, mark = plain
    return Typed(values, mark=mark, n_marked=unmarked.null_count - text.null_count)


def _as_values(name: Any, spellings: Spellings, reading: Reading) -> Typed | None:
    """Read a column as dates, durations or numbers, if it is one of those."""
    may_be_dates = _some_match(spellings, r"\d\D+\d\d") and _some_match(spellings, DATE)
    may_be_numbers = reading.is_number or matches(spellings.text, STARTS_AS_NUMBER).any()
    if not (may_be_dates or may_be_numbers):
        return None
    missing = missing_among_numbers(spellings.text)
    typed = _as_dates(name, spellings, missing, reading) if may_be_dates else None
    if may_be_numbers:
        typed = typed or _as_durations(name, spellings, missing, reading)
        typed = typed or _as_numbers(name, spellings, missing, reading)
    return typed and _with_counts(typed, spellings, missing)


def _some_match(spellings: Spellings, pattern: str) -> bool:
    return bool(matches(spellings.text[:_SAMPLED], pattern).any())


def _as_durations(
    name: Any, spellings: Spellings, missing: Bools, reading: Reading
) -> Typed | None:
    if not _some_match(spellings, DURATION):
        return None
    values = read_durations(spellings.text)
    found = ~np.isnan(values)
    stray = ~found & ~missing
    written = spellings.text.filter(found)
    is_meant = reading.is_number or names_duration(name) or are_no_times_of_day(written)
    if not is_meant and (names_moment(name) or not are_timed(written, values[found])):
        return None
    if not _outweighs(spellings, found, stray):
        return None
    note = f"Column {name!r} holds durations, read as numbers: 1:30 is 90, and 1:30:00 is 5400."
    strays = _stray_notes(name, "durations", spellings, stray, reading)
    return Typed(whole_if_possible(values)[spellings.codes], [note, *strays])


def _as_numbers(name: Any, spellings: Spellings, missing: Bools, reading: Reading) -> Typed | None:
    if not reading.is_number and are_in_words(spellings.text[:_SAMPLED]):
        return None  # As numbers, "45 min" would be kept and "1 h 30 min" lost.
    measured, limit = at_their_limits(spellings, is_expected=reading.is_number)
    expanded = with_multiples(measured, is_expected=reading.is_number)
    numbers = read_numbers(expanded, reading.decimal, insist=reading.insist_on_decimal)
    is_number = ~np.isnan(numbers.values)
    stray = ~is_number & ~missing
    if not (reading.is_number or _are_quantities(name, spellings, is_number, stray)):
        return None
    typed = Typed(whole_if_possible(numbers.values)[spellings.codes], mark=numbers.mark)
    if numbers.mark is None and numbers.doubtful.any():
        typed.doubtful = int(spellings.rows(numbers.doubtful)[0])
        typed.are_thousands = numbers.are_thousands
    if limit:
        typed.notes.append(f"In column {name!r}, a value such as {limit!r} is read as its limit.")
    if expanded is not measured:
        typed.notes.append(f"In column {name!r}, k, M and B are thousands, millions and billions.")
    if numbers.unit == "%":
        typed.notes.append(f"Column {name!r} holds percentages, read as fractions: 12% is 0.12.")
    elif numbers.unit:
        typed.notes.append(f"Column {name!r} is read as numbers in {numbers.unit!r}.")
    typed.notes += _stray_notes(name, "numbers", spellings, stray, reading)
    return typed


def _are_quantities(name: Any, spellings: Spellings, is_number: Bools, stray: Bools) -> bool:
    """Tell numbers from codes that are written, all or mostly, in digits."""
    # However many decline to answer, the others have still given numbers.
    words = stray & ~matches(spellings.text, NO_ANSWER) if stray.any() else stray
    if not _outweighs(spellings, is_number, words):
        return False
    if are_codes(spellings, is_number):
        return names_quantity(name)
    is_named = names_identifier(name) or names_code(name) or names_contact(name)
    return not (is_named and stray.any() and matches(spellings.text, r"^\d+$")[is_number].all())


def _outweighs(spellings: Spellings, values: Bools, words: Bools) -> bool:
    """Tell whether the words are strays among the values, rather than levels beside them."""
    n_values, n_words = spellings.count(values), spellings.count(words)
    is_measurement = values.sum() >= max(_MANY_VALUES, 3 * words.sum())
    are_rare = n_words <= max(2 * words.sum(), _STRAY_SHARE * (n_values + n_words))
    return bool(is_measurement or (are_rare and n_values >= max(1, 2 * n_words)))


def _as_dates(name: Any, spellings: Spellings, missing: Bools, reading: Reading) -> Typed | None:
    dates = read_dates(spellings.text, reading.dayfirst)
    is_date = matches(spellings.text, DATE) if dates.doubtful else ~np.isnat(dates.values)
    stray = ~is_date & ~missing
    if not _outweighs(spellings, is_date, stray):
        return None
    if dates.doubtful:
        note = (
            f"Column {name!r} holds dates such as {dates.doubtful!r}, where the day could come "
            "first or second, so they stay as text. Set dayfirst to true or false to read them."
        )
        return Typed(_spread(spellings.text, spellings, missing), [note])
    notes = _stray_notes(name, "dates", spellings, stray, reading)
    return Typed(dates.values[spellings.codes], notes)


def _as_words(cells: pd.Series, spellings: Spellings, reading: Reading) -> Typed:
    name = cells.name
    missing = missing_among_words(spellings.text, reading.levels)
    if missing.all():
        return _with_counts(Typed(np.full(len(spellings.codes), np.nan)), spellings, missing)
    text, notes = spellings.text, []
    # Codes that are nearly all different may well differ only in case.
    if len(text) <= max(_FEW_SPELLINGS, len(spellings.codes) / 2):
        text, replaced = merge_variants(spellings, ~missing)
        if replaced:
            pairs = listed(list(replaced), lambda old: f"{quoted(old)} as {quoted(replaced[old])}")
            notes.append(f"Merged spellings in column {name!r}: read {pairs}.")
    if reading.levels is None and (as_mask(pc.equal(text, "NA")) & ~missing).any():
        notes.append(f"In column {name!r}, NA is read as a code like the others, not as a blank.")
    is_clean = cells.dtype == "str" and not (notes or spellings.n_tidied)
    if is_clean and spellings.count(missing) == cells.isna().sum():
        return Typed(cells)
    return _with_counts(Typed(_spread(text, spellings, missing), notes), spellings, missing)


def _spread(text: Any, spellings: Spellings, missing: Bools) -> Any:
    """Return a cell for every row, from one for each spelling."""
    return pd.array(pc.if_else(missing, None, text).take(spellings.codes), dtype="str")


def _with_counts(typed: Typed, spellings: Spellings, missing: Bools) -> Typed:
    typed.n_marked = spellings.count(missing & as_mask(pc.not_equal(spellings.text, "")))
    typed.n_tidied = spellings.n_tidied
    return typed


def _stray_notes(
    name: Any, held: str, spellings: Spellings, stray: Bools, reading: Reading
) -> list[str]:
    if not stray.any():
        return []

    def word(row: int) -> str:
        return f"{quoted(spellings.text[spellings.codes[row]].as_py())} in {reading.name_row(row)}"

    rows = spellings.rows(stray)
    cells = f"{counted(len(rows), 'cell')} read as blank: {listed(rows, word)}"
    return [Alert(f"Column {name!r} holds {held}, apart from {cells}.")]

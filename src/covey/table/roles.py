"""What each column is for, and why."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd
import pyarrow as pa

from covey.arrays import Ints
from covey.errors import CoveyError, check_choice
from covey.table import identifiers, names
from covey.table.cells.dates import DATE_OR_TIME, MONTH_OF_YEAR, STAMP
from covey.table.cells.durations import are_in_words
from covey.table.cells.markers import is_no_answer
from covey.table.cells.text import as_text, fold, matches
from covey.table.columnwise import map_columns
from covey.table.frames import check_columns
from covey.table.orders import MOST_STEPS, familiar_order, natural_order
from covey.table.routine import routine_codes
from covey.table.wording import counted, listed

RoleKind = Literal["number", "category", "ordered", "date", "identifier", "text", "constant"]
FEATURE_KINDS = ("number", "category", "ordered")

_SAMPLED = 1000
_FEWEST_CODED = 10
_FEWEST_FILLED = 0.05
_FEWEST_OPTIONS, _MOST_TICKED = 3, 0.8
# From about 1930 to 2060 in a spreadsheet's days, and from 1990 in Unix seconds or milliseconds.
_SHEET_DAYS = ((11_000, 60_000),)
_UNIX_TIMES = ((6e8, 3e9), (6e11, 3e12))
_MOMENT = f"{DATE_OR_TIME}|{MONTH_OF_YEAR}|{STAMP}"
_STEPS = "its levels are steps of a scale"
_SENTENCE = r"^(?:\S+ ){4}"
_AMOUNT = r"^\D{0,6}\d[\d.,' ]*[.,]\d\d\D{0,6}$"
_CLUSTER_COLUMN = re.compile(r"cluster(_\d+)?")
_RESULT_COLUMN = re.compile(r"(cluster_)?(name|confidence|outlier|membership_\d+)(_\d+)?")


@dataclass(frozen=True)
class Role:
    """A column's kind and the reason for it. `levels` gives an ordered column's order.

    `blanks` are cells that count as blank. In a column of ticks, a blank is itself an answer.
    """

    kind: RoleKind
    reason: str
    levels: tuple[Any, ...] = ()
    set_aside: bool = False
    blanks: tuple[Any, ...] = ()
    is_ticks: bool = False
    is_given: bool = False

    @property
    def is_feature(self) -> bool:
        """Whether the column is clustered unless the user says otherwise."""
        return self.kind in FEATURE_KINDS and not self.set_aside


_TICKS = Role("category", "it is ticked or left blank", is_ticks=True)


def assign_roles(
    table: pd.DataFrame, roles: Mapping[Any, str | Sequence[Any]] | None = None
) -> dict[Hashable, Role]:
    """Give every column of a typed table a role.

    `roles` maps a name to a kind, or to a list of levels from lowest to highest.
    """
    roles = {} if roles is None else roles
    if not isinstance(roles, Mapping):
        raise CoveyError(f"roles={roles!r}, but it must map column names to roles.")
    check_columns(roles, table.columns, "roles")
    count_rows = cache(lambda: pd.util.hash_pandas_object(table, index=False).nunique())
    earlier = _earlier_results(table)

    def assign(cells: pd.Series) -> Role:
        if cells.name in roles:
            return replace(_given_role(cells, roles[cells.name]), is_given=True)
        role = _infer(cells, table.shape[1] > 1 and cells.name == table.columns[0], count_rows)
        if cells.name in earlier:
            return replace(role, reason="it is a result of an earlier run", set_aside=True)
        if role.is_feature and (n_filled := cells.count()) < _FEWEST_FILLED * len(cells):
            reason = f"it is blank in all but {counted(n_filled, 'row')}"
            return replace(role, reason=reason, set_aside=True)
        return role

    found = map_columns(assign, (cells for _, cells in table.items()), len(table))
    assigned = dict(zip(table.columns, found, strict=True))

    def inferred(kind: RoleKind) -> pd.DataFrame:
        return table[[name for name in table if assigned[name].kind == kind and name not in roles]]

    for name, codes in routine_codes(inferred("number")).items():
        assigned[name] = replace(assigned[name], blanks=codes)
    return assigned | dict.fromkeys(_tick_boxes(inferred("constant")), _TICKS)


def _tick_boxes(constants: pd.DataFrame) -> list[Hashable]:
    """Find the options of a question: several columns of one value, each in rows of its own."""
    filled = constants.notna()
    shares = filled.mean()
    is_option = shares.between(_FEWEST_FILLED, 1, inclusive="left")
    plain = filled.loc[:, is_option & (shares <= _MOST_TICKED)]
    n_patterns = len({np.packbits(cells).tobytes() for _, cells in plain.items()})
    return list(constants.columns[is_option]) if n_patterns >= _FEWEST_OPTIONS else []


def _given_role(cells: pd.Series, role: Any) -> Role:
    if isinstance(role, list | tuple):
        order = set(map(fold, role))
        if len(order) < len(role):
            raise CoveyError(f"The order given for {cells.name!r} repeats a level: {role!r}.")
        unlisted = [level for level in _levels(cells) if fold(level) not in order]
        if absent := [level for level in unlisted if not is_no_answer(level)]:
            raise CoveyError(f"The order given for {cells.name!r} must also list {listed(absent)}.")
        return replace(_ordered(role, "as given"), blanks=tuple(unlisted))
    check_choice(f"roles[{cells.name!r}]", role, get_args(RoleKind))
    if role == "ordered":
        if own := _own_order(cells):
            return _ordered(own, "as given")
        return _with_order(_levels(cells), natural_order, "as given") or _ordered((), "as given")
    is_ticks = role == "category" and cells.hasnans and cells.nunique() == 1
    return Role(role, "as given", is_ticks=is_ticks)


def _levels(cells: pd.Series) -> list[Any]:
    found = cells.dropna().drop_duplicates().tolist()
    return [level if isinstance(level, int | float) else as_text(level) for level in found]


def _own_order(cells: pd.Series) -> list[Any] | None:
    if isinstance(cells.dtype, pd.CategoricalDtype) and cells.cat.ordered:
        return _levels(cells.cat.categories.to_series())
    return None


def _ordered(levels: Sequence[Any], why: str) -> Role:
    return Role("ordered", f"{why}, from lowest: {listed(levels, as_text)}", tuple(levels))


def _with_order(levels: Sequence[Any], sort: Callable[[list[Any]], Any], why: str) -> Role | None:
    """Order the levels that are answers: "Don't know" is no step above "Strongly agree"."""
    declined = tuple(filter(is_no_answer, levels))
    order = sort([level for level in levels if level not in declined])
    return replace(_ordered(order, why), blanks=declined) if order else None


def _infer(cells: pd.Series, is_first: bool, count_rows: identifiers.RowCounter) -> Role:
    if not cells.count():
        return Role("constant", "every cell is blank")
    if cells.dtype.kind in "iuf":
        return _infer_from_numbers(cells, is_first, count_rows)
    if cells.dtype.kind in "mM":
        return Role("date", "it holds dates or times")
    counts = cells.value_counts(sort=False)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        counts = counts[counts > 0]
    if len(counts) == 1:
        return Role("constant", "it has one value")
    if order := _own_order(cells):
        return _ordered(order, "its type gives an order")
    return _infer_from_words(cells.name, counts, count_rows)


def _infer_from_numbers(
    cells: pd.Series, is_first: bool, count_rows: identifiers.RowCounter
) -> Role:
    numbers = cells.dropna().to_numpy()
    if numbers.min() == numbers.max():
        return Role("constant", "it has one value")
    if names.names_identifier(cells.name) and not np.isin(numbers[:_SAMPLED], (0, 1)).all():
        return Role("identifier", "its name says so")
    if _count_time(cells.name, numbers):
        return Role("date", "it holds dates as a spreadsheet or a computer counts them")
    if not (_are_whole(numbers[:_SAMPLED]) and _are_whole(numbers)):
        return Role("number", "it holds numbers")
    values, counts = np.unique(numbers.astype(np.int64), return_counts=True)
    if values[:3].tolist() == [0, 1]:
        return Role("category", "it holds only 0 and 1")
    is_pair = values[:3].tolist() in ([1, 2], [-1, 1]) and len(numbers) >= _FEWEST_CODED
    if is_pair and not names.names_measurement(cells.name):
        return Role("category", "it holds only two codes")
    if _are_packed_dates(values) or (_are_months(values) and not names.names_quantity(cells.name)):
        return Role("date", "it holds dates written in digits, with the year first")
    if reason := identifiers.why_numbers_identify(cells, values, counts, is_first, count_rows):
        return Role("identifier", reason)
    if names.names_code(cells.name):
        return Role("category", f"it holds {len(values)} codes")
    return Role("number", "it holds whole numbers")


def _count_time(name: Hashable, numbers: Any) -> bool:
    is_date = names.names_date(name)
    spans = _SHEET_DAYS * is_date + _UNIX_TIMES * (is_date or names.names_clock(name))
    return any(low <= numbers.min() and numbers.max() <= high for low, high in spans)


def _are_whole(numbers: Any) -> bool:
    if numbers.dtype.kind != "f":
        return True
    return bool(((numbers == np.rint(numbers)) & (np.abs(numbers) < np.float64(2**63))).all())


def _are_months(values: Ints) -> bool:
    are_in_range = len(values) >= 4 and values[0] >= 1900_01 and values[-1] <= 2099_12
    return bool(are_in_range and ((values % 100 >= 1) & (values % 100 <= 12)).all())


def _are_packed_dates(values: Ints) -> bool:
    if len(values) < 5 or values[0] < 1900_01_01 or values[-1] > 2099_12_31:
        return False
    month, day = values // 100 % 100, values % 100
    return bool(((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all())


def _infer_from_words(name: Hashable, tally: pd.Series, count_rows: identifiers.RowCounter) -> Role:
    some, counts = tally.index[:_SAMPLED].tolist(), tally.to_numpy(dtype=np.int64)
    levels = pa.array(map(as_text, some), pa.string())
    # The short pattern spares most columns the compiling of the long one.
    if matches(levels, r"\d\d").any() and matches(levels, _MOMENT).mean() > 0.8:
        return Role("date", "it holds dates or times")
    if are_in_words(levels):
        return Role("date", "it holds durations in words; written as 1:30:00 they are numbers")
    if len(counts) <= MOST_STEPS and (role := _with_order(some, familiar_order, _STEPS)):
        return role
    is_varied = len(counts) > identifiers.MANY_LEVELS or len(counts) > counts.sum() / 2
    if is_varied and matches(levels, _SENTENCE).mean() > 0.5:
        return Role("text", "it holds sentences")
    if reason := identifiers.why_words_identify(name, levels, counts, count_rows):
        if not names.names_identifier(name) and matches(levels, _AMOUNT).mean() > 0.8:
            return Role("text", "its numbers have unknown signs or units; remove those to use it")
        return Role("identifier", reason)
    return Role("category", f"it has {len(counts):,} levels")


def _earlier_results(table: pd.DataFrame) -> set[Hashable]:
    """Find each column of cluster numbers, and the results that Covey writes after one."""
    found: set[Hashable] = set()
    follows_clusters = False
    for name in table.columns:
        if _CLUSTER_COLUMN.fullmatch(str(name)) and table[name].dtype.kind in "iuf":
            follows_clusters = _are_whole(table[name].dropna().to_numpy())
        elif not _RESULT_COLUMN.fullmatch(str(name)):
            follows_clusters = False
        if follows_clusters:
            found.add(name)
    return found

"""Whatever table the caller holds, as a pandas DataFrame."""

from collections.abc import Collection, Hashable, Iterable
from difflib import get_close_matches
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from covey.compute.lazy import is_lazy
from covey.errors import CoveyError
from covey.table.cells.numbers import EXACT_BELOW
from covey.table.cells.text import fold

_NAMES_SHOWN = 12


def is_dataframe(data: object) -> bool:
    """Tell whether `data` is a pandas, polars, Arrow or similar table in memory."""
    if isinstance(data, np.ndarray):  # Asking narwhals takes longer than labelling a row.
        return False
    return isinstance(data, pd.DataFrame) or nw.dependencies.is_into_dataframe(data)


def as_frame(data: Any) -> pd.DataFrame:
    """Return a dataframe, series, array or list of rows as a DataFrame that is not empty."""
    if isinstance(data, pd.DataFrame):
        frame = data
    elif is_lazy(data):
        raise CoveyError(
            "This function needs the table in memory. Call .compute() on it, give it to an "
            "estimator such as KMeans, or run 'covey analyze' on its Parquet folder."
        )
    elif is_dataframe(data):
        frame = _to_pandas(nw.from_native(data, eager_only=True))
    elif isinstance(data, pd.Series | dict | list | tuple):
        try:
            frame = pd.DataFrame(data).infer_objects()
        except (TypeError, ValueError) as error:
            raise CoveyError(f"This {type(data).__name__} is not a table: {error}.") from None
    elif np.ndim(data) in (1, 2):
        frame = pd.DataFrame(np.asarray(without_mask(data)), copy=False).infer_objects()
    else:
        raise CoveyError(f"Expected a table of rows and columns, but got {type(data).__name__}.")
    if frame.empty:
        raise CoveyError(f"The table is empty: {len(frame)} rows by {frame.shape[1]} columns.")
    return frame


def without_mask(data: Any) -> Any:
    """Blank the masked cells of a masked array. Converting it would bring their values back."""
    return np.ma.filled(data.astype(float), np.nan) if isinstance(data, np.ma.MaskedArray) else data


def _to_pandas(table: Any) -> pd.DataFrame:
    """Convert a narwhals table. As floats, long whole numbers beside a blank would lose digits."""
    frame = table.to_pandas()
    for name, dtype in table.schema.items():
        became_floats = dtype.is_integer() and frame[name].dtype.kind == "f"
        if became_floats and frame[name].abs().max() >= EXACT_BELOW:
            frame[name] = pd.Series(table[name].to_list(), dtype=object)
    return frame


def in_order_of(index: pd.Index, given: Any) -> Any:
    """Match a Series to a table's rows by label, if it has the table's index in another order."""
    is_elsewhere = isinstance(given, pd.Series) and not given.index.equals(index)
    if is_elsewhere and len(given) == len(index) and index.is_unique:
        return given.reindex(index) if index.isin(given.index).all() else given
    return given


def with_plain_numbers(cells: pd.Series) -> pd.Series:
    """Give a column of Python's numbers, or of a database's decimals, a type for numbers."""
    if cells.dtype.kind != "O" or isinstance(cells.dtype, pd.CategoricalDtype | pd.StringDtype):
        return cells
    is_decimal = pd.api.types.infer_dtype(cells) == "decimal"
    return cells.astype(np.float64) if is_decimal else cells.infer_objects()


def check_columns(wanted: Iterable[Hashable], present: Collection[Hashable], option: str) -> None:
    """Refuse a name that is not a column, and suggest the likeliest one."""
    for name in wanted:
        if name in present:
            continue
        folded = {fold(column): column for column in present}
        if close := get_close_matches(fold(name), folded, n=1):
            hint = f"Did you mean {folded[close[0]]!r}?"
        else:
            shown = ", ".join(map(repr, list(present)[:_NAMES_SHOWN]))
            hint = f"The columns are {shown}{', ...' if len(present) > _NAMES_SHOWN else '.'}"
        raise CoveyError(f"{option} names {name!r}, but there is no such column. {hint}")

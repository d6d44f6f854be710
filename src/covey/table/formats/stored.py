"""Reads the formats that store a table with its names and types: Parquet, SPSS and Stata."""

import io
from json import JSONDecodeError
from typing import Any

import pandas as pd
import pyarrow as pa

from covey.errors import CoveyError
from covey.table.cells.markers import is_no_answer
from covey.table.cells.numbers import whole_if_possible
from covey.table.cells.text import as_text
from covey.table.limits import COLUMNS, FILE_BYTES

_DAY = 86_400
_SPSS_TIMES = ("TIME", "DTIME")


def read_parquet(content: bytes) -> pd.DataFrame:
    """Read a Parquet file. An index that pandas stored in it becomes the first columns."""
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(content))
        COLUMNS.check(file.metadata.num_columns, "The table")
        FILE_BYTES.check(file.metadata.num_rows * file.metadata.num_columns, "The unpacked table")
        # As floats, long whole numbers beside a blank would lose digits.
        frame = file.read().to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError, JSONDecodeError, UnicodeError) as error:
        raise CoveyError(f"The Parquet file is damaged or cut short ({error}).") from error
    return with_index_as_columns(frame).reset_index(drop=True)


def with_index_as_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """Turn an index into columns, unless it merely counts rows."""
    if frame.index.names == [None] and frame.index.dtype.kind in "iu":
        return frame
    return frame.reset_index(allow_duplicates=True)


def read_statistics(content: bytes, kind: str) -> pd.DataFrame:
    """Read an SPSS or Stata file, with labels for codes and blanks for declared missing values."""
    try:
        import pyreadstat
    except ImportError as error:
        raise CoveyError(
            "SPSS and Stata files need an extra package: pip install 'covey[stats]'."
        ) from error
    read = pyreadstat.read_sav if kind == "spss" else pyreadstat.read_dta
    try:
        frame, about = read(io.BytesIO(content))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise CoveyError(f"The file is damaged, or is no {kind.upper()} file ({error}).") from error
    for name in frame.select_dtypes(float):  # SPSS stores even counts as floats.
        frame[name] = whole_if_possible(frame[name].to_numpy())
    styles = about.original_variable_types
    if timed := [name for name in frame if str(styles.get(name)).startswith(_SPSS_TIMES)]:
        seconds, _ = read(io.BytesIO(content), usecols=timed, disable_datetime_conversion=True)
        frame = frame.assign(**_as_durations(seconds))
    for name, labels in about.variable_value_labels.items():
        frame[name] = _labeled(frame[name], labels, about.variable_measure.get(name))
    return frame


def _as_durations(seconds: pd.DataFrame) -> dict[str, pd.Series]:
    """Return the columns of times that do not fit in a day, which pyreadstat wraps at midnight."""
    return {
        name: pd.to_timedelta(cells, unit="s")
        for name, cells in seconds.items()
        if cells.min() < 0 or cells.max() >= _DAY
    }


def _labeled(codes: pd.Series, labels: dict[Any, str], measure: str | None) -> pd.Series:
    """Replace codes with labels. A scale with labels at its ends only stays a number."""
    used = sorted(codes.dropna().unique())
    words = {code: labels.get(code) or as_text(code) for code in used}
    declined = {code for code, word in words.items() if is_no_answer(word)}
    answers = set(used) - declined
    n_bare = len(answers - labels.keys())
    # SPSS calls any column of a few values nominal, unless it is told otherwise.
    if n_bare > (len(answers) / 2 if measure == "nominal" else 0):
        return codes.astype(object).replace({c: words[c] for c in declined}) if declined else codes
    cells = codes.map(words).astype("str")
    if measure == "ordinal" and not declined:  # "Refused" is no step above "Strongly agree".
        return cells.astype(pd.CategoricalDtype(list(dict.fromkeys(words.values())), ordered=True))
    return cells

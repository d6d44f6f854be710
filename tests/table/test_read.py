import datetime
import decimal
import gzip
import io
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from pandas.testing import assert_frame_equal

from covey.errors import CoveyError
from covey.table.read import as_source, read_table


def test_standard_input_may_be_gzipped(monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(gzip.compress(b"a;b\n1;2,5\n3;4\n")))
    monkeypatch.setattr(sys, "stdin", stream)
    assert read_table("-").to_dict("list") == {"a": [1, 3], "b": [2.5, 4]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b"\n\n,,\n", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(100), "not text"),
        (gzip.compress(b"a,b\n1,2\n" * 50)[:-9], "cut short"),
        (b"PK\x03\x04 not really", "not a workbook"),
        (b"PAR1\x15 not really", "damaged"),
        (b"$FL2 not really", "damaged"),
    ],
)
def test_an_unusable_file_is_named_in_a_plain_refusal(content, message, read_text):
    with pytest.raises(CoveyError, match=f"table.csv: .*{message}"):
        read_text(content)


@pytest.mark.parametrize(
    "option",
    [
        {"sep": "ab"},
        {"decimal": ";"},
        {"encoding": "zip"},
        {"header": -1},
        {"header": 9},
        {"sheet": 0},
    ],
)
def test_a_bad_option_is_named(option, read_text):
    with pytest.raises(CoveyError, match=next(iter(option))):
        read_text("a,b\n1,2\n", **option)


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(CoveyError, match="Give the path"):
            read_table(path)


def test_text_in_memory_is_typed_and_the_callers_frame_is_untouched():
    frame = pd.DataFrame({"x": ["1,5", " 2", None], "y": ["a", "A ", "a"]}, index=[7, 7, 9])
    before = frame.copy()
    source = as_source(frame)
    assert_frame_equal(
        source.table, pd.DataFrame({"x": [1.5, 2, np.nan], "y": "a"}, index=[7, 7, 9])
    )
    assert_frame_equal(frame, before)
    assert_frame_equal(source.cells, before)


@pytest.mark.parametrize("make", [pl.DataFrame, pa.table, pd.DataFrame])
def test_every_library_gives_the_same_table(make):
    columns = {
        "n": [1, None, 3],
        "word": ["a", None, "b"],
        "flag": [True, None, False],
        "price": [decimal.Decimal("1.234"), None, decimal.Decimal("2.500")],
        "day": [datetime.date(2024, 1, 2), None, datetime.date(2024, 3, 4)],
    }
    table = as_source(make(columns)).table
    assert [dtype.kind for dtype in table.dtypes] == ["f", "O", "b", "f", "M"]
    assert table["price"].tolist()[::2] == [1.234, 2.5]
    assert table.iloc[1].isna().all()


def test_infinity_counts_as_blank():
    source = as_source(np.array([[1.0, 2.0], [np.inf, 3.0]]))
    assert source.table[0].isna().tolist() == [False, True]
    assert "row 1" in source.notes[0]


def test_the_notes_of_reading_travel_with_the_table(read_text):
    table = read_text("Title\n\na,b\n1,2\n3,4\n")
    assert as_source(table).notes == table.attrs["notes"] != []


def test_a_table_can_be_edited_without_touching_its_origin(read_text):
    table = read_text("a,b,c\n1,0.5,x\n3,1.5,y\n")
    typed = as_source(table).table
    table.iloc[0] = [7, 7.5, "z"]
    assert typed.iloc[0].tolist() == [1, 0.5, "x"]


@pytest.mark.parametrize("cell", ["-1.7e308", 1.7e308, 10**400])
def test_a_number_too_large_to_add_up_counts_as_blank(cell):
    source = as_source(pd.DataFrame({"x": pd.Series([1.5, 2.5, cell, 3.5], dtype=object)}))
    assert source.table["x"].count() == 3
    assert "row 2" in source.notes[0]


def test_text_that_is_not_unicode_is_refused():
    with pytest.raises(CoveyError, match="'x' holds broken text"):
        as_source(pd.DataFrame({"x": pd.Series(["\ud800", "a"], dtype=object)}))


def test_rows_of_a_file_have_the_numbers_that_an_editor_shows(file_of):
    source = as_source(file_of('Title\n\nMember No,remark\n11,"a\nb"\n12,c\n14,d\n'))
    assert (source.row_numbers.name, source.row_numbers.tolist()) == ("line", [4, 6, 7])
    assert source.name_row(1) == "line 6 (Member No 12)"


def test_a_table_in_memory_is_refused_as_a_path():
    with pytest.raises(CoveyError, match="path of a file, but got DataFrame"):
        read_table(pd.DataFrame({"x": [1]}))


def test_a_frames_names_are_joined_across_levels_and_made_distinct():
    names = pd.MultiIndex.from_tuples([("age", "min"), ("age", "min"), ("pay", "")])
    source = as_source(pd.DataFrame([[1, 2, 3]], columns=names))
    assert list(source.table) == ["age min", "age min_2", "pay"]
    assert "repeated: 'age min_2'" in source.notes[0]

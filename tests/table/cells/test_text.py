import unicodedata

import pandas as pd
import pytest

from covey.table.read import as_source


def test_the_commonest_spelling_of_a_level_wins(read_cells):
    decomposed = unicodedata.normalize("NFD", "São Paulo")
    values, notes = read_cells(
        ["SÃO PAULO", decomposed, " São\xa0 Paulo\u200b", "Lima", "Ｌima.", "Lima"]
    )
    assert values.tolist() == ["São Paulo"] * 3 + ["Lima"] * 3
    assert "'SÃO PAULO' as 'São Paulo'" in notes


@pytest.mark.parametrize(
    "cells",
    [
        ["DE", "NA", "FR"],
        ["EMEA", "NA", "APAC"],
        ["Low", "None", "High"],
        ["K", "Na", "Ca"],
        ["+", "-", "+"],
    ],
)
def test_a_level_that_looks_like_a_marker_is_kept(cells, read_cells):
    assert read_cells(cells)[0].tolist() == cells


@pytest.mark.parametrize(
    "cells", [["Plus", "NA", "Basic"], ["M", "NA", "F"], ["NO", "NA", "YES"], ["a", "-", "b"]]
)
def test_a_marker_among_words_is_blank(cells, read_cells):
    assert read_cells(cells)[0].isna().tolist() == [False, True, False]


def test_spreadsheet_wrappers_come_off(read_text):
    table = read_text('id,sign,city\n="007",\'+a, "Oslo"\n="008",\'=b, "Rome"\n', sep=",")
    assert table.to_numpy().tolist() == [["007", "+a", "Oslo"], ["008", "=b", "Rome"]]


def test_a_number_and_a_word_share_a_column():
    table = as_source(pd.DataFrame({"x": [1, "a", 1.0, "a", "1"]})).table
    assert table["x"].tolist() == ["1", "a", "1", "a", "1"]


def test_the_spellings_of_a_categorical_are_merged_too():
    table = as_source(pd.DataFrame({"x": pd.Categorical(["a", "A ", "a", "b"])})).table
    assert table["x"].tolist() == ["a", "a", "a", "b"]


def test_a_long_column_of_different_cells_is_still_read_cell_by_cell():
    codes = [f"{i:06}" for i in range(60_000)]
    frame = pd.DataFrame({"id": codes, "x": [f"${i}.5" for i in range(60_000)]})
    frame.iloc[-3:] = [[" 000001", "NA"], ["NA", "soon"], [None, "$1.5"]]
    source = as_source(frame)
    assert source.table["id"].dropna().tolist() == [*codes[:-3], "000001"]
    assert source.table["x"].fillna(0).tolist()[-4:] == [59_996.5, 0, 0, 1.5]
    assert "'soon' in row 59998" in source.notes[-1]


def test_y_is_yes_only_in_a_column_of_yes_and_no(read_cells):
    assert read_cells(["yes", "Y", "no", "yes", "n", "no"])[0].unique().tolist() == ["yes", "no"]
    assert read_cells(["x", "y", "yes"])[0].nunique() == 3

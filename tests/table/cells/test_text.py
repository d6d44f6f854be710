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

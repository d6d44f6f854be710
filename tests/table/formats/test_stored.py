import sys

import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow.parquet import write_table

from covey.errors import CoveyError
from covey.table.read import read_table


def test_labels_replace_codes_unless_they_mark_only_the_ends_of_a_scale(tmp_path):
    frame = pd.DataFrame({"size": [2.0, 1, 3], "liking": [1.0, 3, 5]})
    labels = {"size": {1: "wee", 2: "fair", 3: "big"}, "liking": {1: "hate", 5: "love"}}
    path = tmp_path / "survey.sav"
    pyreadstat.write_sav(
        frame, path, variable_value_labels=labels, variable_measure={"size": "ordinal"}
    )
    table = read_table(path)
    assert table["size"].sort_values().tolist() == ["wee", "fair", "big"]
    assert table["liking"].tolist() == [1, 3, 5]


def test_the_missing_extra_is_named(read_text, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(CoveyError, match=r"covey\[stats\]"):
        read_text(b"$FL2")


def test_parquet_keeps_its_index_and_its_long_numbers(tmp_path):
    index = pd.Index(["a", "b"], name="who")
    frame = pd.DataFrame({"n": pd.array([2**60 + 1, None], "Int64")}, index)
    frame.to_parquet(tmp_path / "table.parquet")
    assert read_table(tmp_path / "table.parquet").iloc[0].tolist() == ["a", 2**60 + 1]


def test_parquet_with_damaged_metadata_is_refused(tmp_path):
    table = pa.table({"x": [1, 2]}, metadata={"pandas": "{"})
    write_table(table, tmp_path / "table.parquet")
    with pytest.raises(CoveyError, match="damaged"):
        read_table(tmp_path / "table.parquet")


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_a_code_labelled_as_no_answer_is_no_number(tmp_path, write):
    frame = pd.DataFrame({"income": [310.5, -1, 420, 95]})
    write(frame, tmp_path / "survey", variable_value_labels={"income": {-1: "Refused"}})
    assert read_table(tmp_path / "survey")["income"].dropna().tolist() == [310.5, 420, 95]


def test_spss_measures_do_not_override_what_the_labels_show(tmp_path):
    frame = pd.DataFrame({"q": [1.0, 2, 9, 1, 2], "score": [0.0, 3, 5, 8, 10]})
    pyreadstat.write_sav(
        frame,
        tmp_path / "survey.sav",
        variable_value_labels={"q": {1: "bad", 2: "good", 9: "Refused"}, "score": {10: "best"}},
        variable_measure={"q": "ordinal", "score": "nominal"},
    )
    table = read_table(tmp_path / "survey.sav")
    assert table["q"].dtype == "str"
    assert table["score"].tolist() == [0, 3, 5, 8, 10]


def test_spss_times_do_not_wrap_at_midnight(tmp_path):
    frame = pd.DataFrame({"t": [5.0, 100_000, None]})
    pyreadstat.write_sav(frame, tmp_path / "times.sav", variable_format={"t": "TIME8"})
    assert read_table(tmp_path / "times.sav")["t"].dropna().tolist() == [5, 100_000]

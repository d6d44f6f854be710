import io
from pathlib import Path

import pandas as pd
import pytest

import covey
from tests.workflow.tables import mixed


@pytest.fixture
def predict(covey_command):
    covey.analyze("table.csv", k=3).model.save("model.json")
    return lambda *arguments: covey_command("predict", "model.json", *arguments)


def test_labelled_rows_go_to_standard_output(predict):
    labeled = pd.read_csv(io.StringIO(predict("table.csv").out), dtype={"id": str})
    assert labeled["cluster"].tolist() == mixed()[1].tolist()
    assert labeled["id"][7] == "00007"


def test_one_row_from_standard_input_with_an_unseen_level(predict, monkeypatch):
    row = b"plan;z;y;x;city\nBasic;0,5;0,1;9,9;Ely\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(row)))
    done = predict("-")
    assert pd.read_csv(io.StringIO(done.out))["cluster"].tolist() == [1]
    assert "'Ely'" in done.err


def test_a_file_is_replaced_only_on_request(predict):
    assert predict("table.csv", "-o", "new.xlsx").out == "Labelled 120 rows. Wrote new.xlsx\n"
    assert predict("table.csv", "-o", "new.xlsx").status == 2
    assert predict("table.csv", "-o", "new.xlsx", "--overwrite").status == 0


@pytest.mark.parametrize("name", ["table.csv", "model.json"])
def test_neither_input_is_ever_overwritten(predict, name):
    before = Path(name).read_bytes()
    assert predict("table.csv", "-o", name, "--overwrite").status == 2
    assert Path(name).read_bytes() == before


def test_an_absent_column_or_a_damaged_model_is_refused(predict):
    mixed()[0].drop(columns="city").to_csv("short.csv", index=False)
    done = predict("short.csv")
    assert (done.status, done.out) == (2, "")
    assert "'city'" in done.err
    Path("model.json").write_text("{")
    assert "damaged" in predict("table.csv").err

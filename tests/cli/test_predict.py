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


def test_one_row_from_standard_input_is_labelled_and_its_unseen_level_named(predict, monkeypatch):
    row = b"plan;z;y;x;city\nBasic;0,5;0,1;9,9;Ely\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(row)))
    done = predict("-")
    assert pd.read_csv(io.StringIO(done.out))["cluster"].tolist() == [1]
    assert "'Ely'" in done.err


def test_a_file_is_replaced_only_on_request(predict):
    assert predict("table.csv", "-o", "new.xlsx").status == 0
    assert predict("table.csv", "-o", "new.xlsx").status == 2
    assert predict("table.csv", "-o", "new.xlsx", "--overwrite").status == 0


def test_the_summary_counts_each_cluster_and_the_rows_that_need_a_look(predict):
    table = mixed()[0][:30]
    table.loc[0, "x"], table.loc[1, "city":] = 1e9, None
    table.to_csv("month.csv", index=False)
    lines = predict("month.csv", "-o", Path("scored", "month.csv")).out.splitlines()
    assert lines[0].startswith("Labelled 29 of 30 rows, and flagged 1 outlier. Wrote scored")
    sizes = pd.read_csv("scored/month.csv")["cluster"].value_counts().sort_index()
    assert [int(line.split()[1]) for line in lines[-3:]] == sizes.tolist()


def test_a_month_with_no_rows_gives_a_table_with_no_rows(predict):
    mixed()[0][:0].to_csv("month.csv", index=False)
    done = predict("month.csv", "-o", "scored.csv")
    assert (done.status, done.out) == (0, "Labelled 0 rows. Wrote scored.csv\n")
    assert list(pd.read_csv("scored.csv"))[-4:-2] == ["cluster", "cluster_name"]


def test_the_models_folder_will_do_for_the_model(predict, covey_command):
    assert covey_command("predict", ".", "table.csv").out == predict("table.csv").out != ""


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


def test_on_a_screen_a_cell_is_no_control_code(predict, monkeypatch):
    mixed()[0].assign(remark="\x1b[2J").to_csv("month.csv", index=False)
    assert "\x1b[2J" in predict("month.csv").out
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    shown = predict("month.csv").out
    assert "\x1b[2J" not in shown
    assert r"\x1b[2J" in shown

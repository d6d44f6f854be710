import errno
import json
import shlex
from pathlib import Path

import pandas as pd
import pytest

import covey
from covey.workflow.analysis import Analysis
from tests.folders import contents
from tests.reference import EXAMPLE_DATA, shared_path
from tests.workflow.tables import mixed

FOLDER = Path("table-clusters")


def test_it_writes_three_files_with_results_on_stdout_and_notes_on_stderr(covey_command):
    done = covey_command("analyze", "table.csv")
    assert done.status == 0
    assert set(contents(FOLDER)) == {"report.html", "labeled.csv", "model.json"}
    assert done.out.startswith("3 clusters in 120 rows, by k-prototypes. Verdict: strong.")
    assert len(done.out.splitlines()) < 20
    assert "Note: Used k-prototypes" in done.err
    assert "Note" not in done.out

    given, labeled = (
        pd.read_csv(path, dtype=str) for path in ("table.csv", FOLDER / "labeled.csv")
    )
    assert list(labeled) == [*given, "cluster", "cluster_name", "confidence", "outlier"]
    assert labeled[given.columns].equals(given)
    assert labeled["cluster"].astype(int).tolist() == mixed()[1].tolist()


def test_options_reach_the_analysis(covey_command):
    mixed()[0].assign(w=2, spend=lambda t: t.x.abs() + 1).to_csv("table.csv", index=False)
    options = """-k 2-4 --method fuzzy --option m=1.5 --ignore z --role 'plan=Basic<Plus'
        --log spend --column-weight x=2 --row-weight w --scale range --seed 5 --jobs 1
        --format parquet -o a/b"""
    done = covey_command("analyze", "table.csv", "--json", *shlex.split(options))
    expected = covey.analyze(
        "table.csv",
        k=range(2, 5),
        method=covey.FuzzyCMeans(m=1.5),
        ignore=["z"],
        roles={"plan": ["Basic", "Plus"]},
        log=["spend"],
        column_weights={"x": 2},
        sample_weight="w",
        scale="range",
        random_state=5,
    )
    printed = json.loads(done.out)
    assert (printed["k"], printed["verdict"]) == (expected.k, expected.verdict)
    assert printed["centers"] == expected.centers.to_dict("records")
    assert printed["notes"] == expected.notes
    labeled = pd.read_parquet(printed["files"]["labeled"])
    assert labeled["membership_0"].tolist() == expected.memberships[0].tolist()


def test_a_workbook_gets_a_workbook(covey_command):
    mixed()[0].to_excel("book.xlsx", index=False)
    assert covey_command("analyze", "book.xlsx", "-k", 3).status == 0
    assert covey.read_table("book-clusters/labeled.xlsx")["id"][0] == "00000"


def test_rows_can_be_left_out_of_the_report(covey_command):
    mixed()[0].assign(id=lambda table: "who" + table["id"]).to_csv("table.csv", index=False)
    for flags, has_rows in ([], True), (["--no-rows"], False):
        covey_command("analyze", "table.csv", "-k", 3, "--overwrite", *flags)
        assert (b"who000" in contents(FOLDER)["report.html"]) is has_rows


def test_earlier_results_are_replaced_only_on_request(covey_command):
    covey_command("analyze", "table.csv", "-k", 2)
    earlier = contents(FOLDER)
    refused = covey_command("analyze", "table.csv", "-k", 3)
    assert (refused.status, contents(FOLDER)) == (2, earlier)
    assert "--overwrite" in refused.err
    done = covey_command("analyze", "table.csv", "-k", 3, "--overwrite", "--format", "xlsx")
    assert "labeled.csv is left from an earlier run" in done.err
    assert covey.load(FOLDER / "model.json").k == 3


def test_the_input_is_never_overwritten(covey_command):
    given = Path("table.csv").rename("labeled.csv").read_bytes()
    done = covey_command("analyze", "labeled.csv", "-o", ".", "--overwrite")
    assert (done.status, Path("labeled.csv").read_bytes()) == (2, given)
    assert "never overwritten" in done.err


def test_a_full_disk_leaves_earlier_results_intact(covey_command, monkeypatch):
    covey_command("analyze", "table.csv", "-k", 2)
    earlier, write_text = contents(FOLDER), Path.write_text

    def fill_up(path, text, **options):
        write_text(path, text[:100], **options)
        if path.suffix == ".html":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fill_up)
    done = covey_command("analyze", "table.csv", "-k", 3, "--overwrite")
    assert (done.status, contents(FOLDER)) == (2, earlier)
    assert "report.html" in done.err
    assert "No space left" in done.err


def test_ctrl_c_while_writing_leaves_earlier_results_intact(covey_command, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    covey_command("analyze", "table.csv", "-k", 2)
    earlier = contents(FOLDER)
    monkeypatch.setattr(Analysis, "to_html", interrupt)
    monkeypatch.setattr("os._exit", lambda status: None)
    done = covey_command("analyze", "table.csv", "-k", 3, "--overwrite")
    assert (done.status, contents(FOLDER)) == (130, earlier)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("absent.csv", "absent.csv"),
        ("table.csv -k 0", "k=0"),
        ("table.csv -k 500", "120 distinct rows"),
        ("table.csv -k 8-3", "range such as"),
        ("table.csv --method kmean", "kmeans"),
        ("table.csv --ignore City", "Did you mean 'city'"),
        ("table.csv --role x", "NAME=VALUE"),
        ("table.csv --role x=colour", "category"),
        ("table.csv --column-weight x=heavy", "must be a number"),
        ("table.csv --row-weight city", "must hold numbers"),
        ("table.csv --option m=2", "--method"),
        ("table.csv --method fuzzy --option n=2", "m,"),
        ("table.csv --method fuzzy --option m=1", "m=1"),
        ("table.csv --method fuzzy --option n_clusters=3", "Use -k"),
        ("table.csv --jobs 0", "n_jobs=0"),
        ("table.csv --header first", "--header"),
        ("table.csv -o table.csv/inside", "Cannot make the folder"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(covey_command, arguments, message):
    done = covey_command("analyze", *arguments.split())
    *progress, error = done.err.splitlines()
    assert all(line.startswith(("Note: Compiling", "Loading", "Analysing")) for line in progress)
    assert (done.status, done.out) == (2, "")
    assert error.startswith("Error: ")
    assert message in error
    assert [path.name for path in Path().iterdir()] == ["table.csv"]


def test_users_text_stays_text_in_the_terminal(covey_command):
    names = {"x": "[bold]x[/bold]", "y": "\x1b]0;y\x07"}
    mixed()[0].rename(columns=names).to_parquet("table.parquet")
    for command in "analyze", "describe":
        done = covey_command(command, "table.parquet")
        assert "[bold]x[/bold]" in done.out
        assert not {"\x1b", "\x07"} & set(done.out + done.err)


@pytest.mark.parametrize("path", sorted(EXAMPLE_DATA.glob("*.csv")), ids=lambda path: path.name)
def test_every_example_table_needs_no_options(covey_command, path):
    assert json.loads(covey_command("analyze", path, "--json").out)["k"] >= 2


def test_a_messy_file_gives_the_clusters_of_the_clean_one(covey_command):
    clean, messy = (
        json.loads(covey_command("analyze", shared_path(f"messy/{name}"), "--json").out)
        for name in ("clean.csv", "cp1252_space_thousands.csv")
    )
    assert messy["clusters"] == clean["clusters"]

import json
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import adjusted_rand_score

import covey
from covey.workflow.distributed import cluster as clusters
from covey.workflow.distributed import sample as sampling
from tests.folders import contents
from tests.workflow.tables import SORTED_GROUPS, write_parts


@pytest.fixture
def table(covey_command, monkeypatch):
    """The table in parts/, of which a sample takes a fifth."""
    monkeypatch.setattr(sampling, "_SAMPLE_ROWS", 600)
    return write_parts(Path("parts"))


@pytest.mark.parametrize("method", ["auto", "kmeans", "fuzzy", "som"])
def test_a_folder_is_analysed_on_a_real_cluster(covey_command, table, cluster, method):
    result = covey_command(
        "analyze", "parts", "--scheduler", cluster.address, "--method", method, "--json"
    )
    found, labeled = json.loads(result.out), pd.read_parquet("parts-clusters/labeled.parquet")
    assert (found["k"], found["rows"], found["features"]) == (3, len(table), ["x", "y", "plan"])
    pd.testing.assert_frame_equal(labeled[table.columns], table)
    assert_array_equal(labeled["cluster"], SORTED_GROUPS)
    assert [each["rows"] for each in found["clusters"]] == np.bincount(SORTED_GROUPS).tolist()
    assert_array_equal(covey.load("parts-clusters/model.json").predict(table), SORTED_GROUPS)
    assert "use all 3,000 rows" in Path("parts-clusters/report.html").read_text(encoding="utf-8")


def test_a_glob_of_csv_files_gets_one_schema_and_predict_agrees(covey_command, table):
    table["note"] = np.where(table.index < 2000, "1", "one")
    table[:2000].to_csv("one.csv", index=False)
    table[2000:].iloc[:, ::-1].to_csv("two.csv", index=False, sep=";", decimal=",")
    Path("table.csv").unlink()
    assert covey_command("analyze", "*.csv", "-o", "out", "--ignore", "note").status == 0
    assert covey_command("predict", "out/model.json", "*.csv", "-o", "new.parquet").status == 0
    for folder in "out/labeled.parquet", "new.parquet":
        labeled = pd.read_parquet(folder)
        assert_array_equal(labeled["cluster"], SORTED_GROUPS)
        assert_array_equal(labeled["note"], table["note"])


def test_months_that_drift_are_labelled_together_and_lose_no_column(covey_command, table):
    covey.analyze(table, k=3).model.save("model.json")
    table[:1000].to_csv("m1.csv", index=False)
    table[:0].to_csv("m2.csv", index=False)
    table[1000:2000].assign(shop="Ely").to_csv("m3.csv", index=False)
    table[2000:].drop(columns="serial").to_csv("m4.csv", index=False)
    done = covey_command("predict", "model.json", "m?.csv", "-o", "new.parquet")
    assert done.out.startswith("Labelled 3,000 rows")
    labeled = pd.read_parquet("new.parquet")
    assert_array_equal(labeled["cluster"], SORTED_GROUPS)
    assert labeled[["serial", "shop"]].count().tolist() == [2000, 1000]


def test_folders_named_key_equals_value_give_a_column(covey_command, table):
    table.to_parquet("hive", partition_cols=["plan"], index=False)
    assert covey_command("analyze", "hive", "-k", "3").status == 0
    assert_array_equal(pd.read_parquet("hive-clusters/labeled.parquet")["plan"], table["plan"])


def test_ten_far_rows_survive_the_sample(covey_command, table):
    table[1400:1410].assign(x=table["x"] + 40).to_parquet("parts/c.parquet", index=False)
    covey_command("analyze", "parts", "--ignore", "plan")
    expected = np.where(table.index.isin(range(1400, 1410)), 3, SORTED_GROUPS)
    labels = pd.read_parquet("parts-clusters/labeled.parquet")["cluster"]
    assert adjusted_rand_score(expected, labels) > 0.97
    assert (labels == labels[1405]).sum() == 10


def test_earlier_results_and_the_input_are_safe(covey_command, table):
    covey_command("analyze", "parts", "-k", "2")
    before = contents(Path())
    model = "parts-clusters/model.json"
    for arguments, message in [
        (("analyze", "parts"), "--overwrite"),
        (("analyze", "parts", "--overwrite", "--ignore", "nope"), "no such column"),
        (("predict", model, "parts", "-o", "parts", "--overwrite"), "never overwritten"),
        (("predict", model, "parts", "-o", "parts-clusters", "--overwrite"), "did not write"),
    ]:
        result = covey_command(*arguments)
        assert result.status == 2
        assert message in result.err
    assert contents(Path()) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ("parts", "--method", "hierarchical"),
            "These methods can: kmeans, fuzzy, kprototypes, som",
        ),
        (("parts", "--format", "csv"), "written as Parquet"),
        (("none*.csv",), "No file matches"),
        (("parts/*.parquet", "--ignore", "plna"), "Did you mean 'plan'"),
    ],
)
def test_what_a_table_in_parts_cannot_do_is_refused_by_name(
    covey_command, table, arguments, message
):
    result = covey_command("analyze", *arguments)
    assert result.status == 2
    assert message in result.err


def test_files_with_other_columns_or_damage_are_named(covey_command, table):
    table.drop(columns="x").to_parquet("parts/e.parquet")
    assert "only one has 'x'" in covey_command("analyze", "parts").err
    Path("parts/e.parquet").write_text("not Parquet")
    assert "e.parquet" in covey_command("analyze", "parts").err


def test_an_unreachable_scheduler_is_named(covey_command, table, monkeypatch):
    monkeypatch.setattr(clusters, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:  # Bound, so nobody else has it, but not listening.
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = covey_command("analyze", "parts", "--scheduler", address)
    assert result.status == 2
    assert f"Cannot reach a Dask scheduler at {address}" in result.err


@pytest.mark.parametrize("package", ["dask", "distributed"])
def test_a_missing_extra_is_named(table, package):
    code = f"import sys; sys.modules['{package}'] = None; from covey.cli.main import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", code, "analyze", "parts"], capture_output=True, text=True
    )
    assert result.returncode == 2
    assert "pip install '.[dask]'" in result.stderr


def test_labels_for_a_table_in_parts_cannot_go_to_one_csv(covey_command, table):
    covey.analyze(table, k=3).model.save("model.json")
    done = covey_command("predict", "model.json", "parts", "-o", "new.csv")
    assert done.status == 2
    assert "End it with .parquet" in done.err

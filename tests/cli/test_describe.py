import json

import numpy as np
import pandas as pd


def test_it_shows_roles_with_reasons_and_levels(covey_command):
    out = covey_command("describe", "table.csv").out
    assert "identifier" in out
    assert "city: Zürich (50), 서울 (40), Huế (30)" in out
    assert "Pearson correlations" in out


def test_json_follows_the_options(covey_command):
    done = covey_command(
        "describe", "table.csv", "--json", "--role=x=text", "--correlation=kendall"
    )
    printed = json.loads(done.out)
    assert {column["name"]: column["role"] for column in printed["columns"]}["x"] == "text"
    expected = pd.read_csv("table.csv")[["y", "z"]].corr("kendall").loc["y", "z"]
    assert printed["correlations"]["y"]["z"] == expected


def test_a_folder_is_refused(covey_command):
    done = covey_command("describe", ".")
    assert done.status == 2
    assert "reads one file" in done.err


def test_a_wide_table_shows_only_its_strongest_correlations(covey_command):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 30))).add_prefix("c")
    table.assign(c29=-table["c3"]).to_csv("wide.csv", index=False)
    strongest = covey_command("describe", "wide.csv").out.split("Strongest")[1].splitlines()
    assert strongest[2].split() == ["c3", "c29", "-1"]

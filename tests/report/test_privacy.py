import re

import numpy as np
import pandas as pd
import pytest

import covey
from covey.methods.registry import METHODS
from covey.report.page import render
from tests.reference import EXAMPLE_DATA
from tests.report.pages import own_text


@pytest.fixture(scope="module")
def people():
    rng = np.random.default_rng(0)
    groups = np.arange(120) // 60
    table = pd.DataFrame(
        {
            "name": [f"Person{j:03}" for j in range(120)],
            "income": (rng.normal(30_000, 3_000, 120) + 50_000 * groups).round(2),
            "debt": (rng.normal(700_000, 9_000, 120) - 200_000 * groups).round(2),
            "town": np.where(groups, "Ely", "Rye"),
        }
    )
    table.loc[7, "town"] = "Hamlet"
    table.loc[9, "income"] = 987654321987.0
    return table


@pytest.mark.parametrize("method", METHODS)
def test_without_rows_no_name_or_value_remains(method, people):
    analysis = covey.analyze(people, k=2, method=method)
    full, bare = (own_text(render(analysis, include_rows=shown)) for shown in (True, False))
    values = {*people["income"], *people["debt"]}

    def values_in(text):
        return values & set(map(float, re.findall(r"\d+\.\d+", text)))

    assert values_in(full)
    assert not values_in(bare)
    for secret in ("Person", "Hamlet", "987654", "987,654"):
        assert secret not in bare
    assert all(secret in full for secret in ("Person", "Hamlet", "987654"))
    assert "contains individual rows" in full
    assert "contains no individual rows" in bare


def test_without_rows_a_tiny_cluster_is_not_described():
    table = pd.read_csv(EXAMPLE_DATA / "utilities.csv")
    analysis = covey.analyze(table, k=8)
    bare = render(analysis, include_rows=False)
    assert bare.count("would describe individuals") == (analysis.profile.sizes < 5).sum() > 0


def test_without_rows_no_arrow_or_rule_names_a_rare_level():
    table = {"town": ["Ely"] * 8 + ["Rye"] * 8 + ["Hamlet"] * 4, "x": np.arange(20) // 8 + 0.5}
    analysis = covey.analyze(table, k=2)
    assert "town=Hamlet" in render(analysis)
    assert "Hamlet" not in own_text(render(analysis, include_rows=False))


def test_without_rows_starting_centres_are_not_quoted():
    rows = np.random.default_rng(0).normal(size=(40, 2)).round(6)
    analysis = covey.analyze(rows, k=2, method=covey.KMeans(init=rows[:2]), scale="none")
    assert str(abs(rows[0, 0])) in render(analysis).partition("To reproduce")[2]
    assert str(abs(rows[0, 0])) not in own_text(render(analysis, include_rows=False))


def test_without_rows_a_name_does_not_quote_a_long_rare_level():
    level = "Lives alone in the lighthouse on the northern cape"
    table = {"home": ["Town"] * 33 + [level] * 4, "x": np.r_[np.zeros(30), np.ones(7)] * 9.5}
    analysis = covey.analyze(table, k=2)
    assert "Lives alone" in analysis.names[1]
    assert "Lives alone" not in own_text(render(analysis, include_rows=False))


def test_without_rows_no_date_is_shown():
    days = pd.to_datetime(["1999-03-01"] * 10 + ["2021-07-01"] * 10)
    analysis = covey.analyze({"joined": days, "x": np.arange(20) // 10 * 9.5}, k=2)
    assert "Mar 1999" in render(analysis)
    assert "Mar 1999" not in render(analysis, include_rows=False)

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN

import covey
from covey.methods.registry import METHODS
from covey.report import page
from covey.report.page import render
from tests.reference import EXAMPLE_DATA


def own_text(html):
    """Drop the scripts' code, and keep the page and its data."""
    return re.sub(r"<script>.*?</script>", "", html, flags=re.DOTALL)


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
    assert "Person" in full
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


@pytest.mark.parametrize("include_rows", [True, False])
@pytest.mark.parametrize(
    ("table", "options"),
    [
        (EXAMPLE_DATA / "abcd.csv", {}),
        (EXAMPLE_DATA / "abcdef.csv", {"k": 6}),
        ({"x": [1.5, 2, 2.2, 9, 9.5, 8, None]}, {"k": 2}),
        ({"a": [*"xxxyyy"] * 5, "b": [*"pppqqr"] * 5}, {"k": 2}),
        (EXAMPLE_DATA / "iris.csv", {"method": DBSCAN(0.6), "ignore": ["Species"]}),
    ],
)
def test_odd_analyses_have_a_card_for_each_cluster(table, options, include_rows):
    analysis = covey.analyze(table, **options)
    html = own_text(render(analysis, include_rows))
    assert html.count('<article class="card"') == analysis.k
    assert not re.search(r"\b(nan|NaN|NaT|None)\b", html)


def test_a_long_wide_table_with_long_names_stays_under_8_mb():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(4000, 120)) + 3 * rng.normal(size=(15, 120))[np.arange(4000) % 15]
    names = [f"{'소득 ' * 100}{j}" for j in range(120)]
    table = pd.DataFrame(values, [f"{'Nguyễn ' * 50}{j}" for j in range(4000)], names)
    html = render(covey.analyze(table, k=15))
    assert len(html.encode()) < 8_000_000
    assert "too large for the report" not in html


def test_figures_give_way_before_the_limit_does(monkeypatch, people):
    analysis = covey.analyze(people, k=2)
    monkeypatch.setattr(page, "LARGEST_PAGE", len(render(analysis).encode()))
    assert "too large for the report" in render(analysis)


def test_the_report_does_not_load_plotlys_classes():
    code = "import sys, covey.report.page; sys.exit('plotly.basedatatypes' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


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


def test_typical_rows_have_the_names_that_find_them_even_if_the_index_repeats():
    table = pd.DataFrame({"x": [1.25, 1.5, 1.75, 8.25, 8.5, 8.75]}, index=[*"abcabc"])
    assert '<th scope="row">b</th><td>8.5</td>' in render(covey.analyze(table, k=2))


def test_a_card_gives_enough_digits_to_tell_a_mean_from_the_tables():
    table = {"density": np.r_[np.linspace(0.99701, 0.99703, 9), np.linspace(0.99721, 0.99723, 9)]}
    assert "<td>0.9972</td><td>0.9971</td>" in render(covey.analyze(table, k=2))

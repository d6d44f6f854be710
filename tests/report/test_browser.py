import numpy as np
import pandas as pd
import pytest

import covey
from covey.methods.registry import METHODS
from tests.reference import EXAMPLE_DATA

UNDRAWN = """() => [...document.querySelectorAll('.plot')]
    .filter(plot => !plot.querySelector('.trace path, .hm image'))
    .map(plot => plot.closest('figure').querySelector('h3').textContent)"""
OVERFLOW = "document.documentElement.scrollWidth - innerWidth"


@pytest.fixture
def report(visit, tmp_path):
    def open_report(analysis, width=1200, **options):
        analysis.to_html(tmp_path / "report.html", **options)
        page = visit(tmp_path / "report.html", width)
        page.wait_for_selector("html[data-drawn]", timeout=120_000)
        return page

    return open_report


@pytest.mark.parametrize("method", METHODS)
def test_every_figure_is_drawn_and_fits_a_phone(method, report):
    columns = ["bill_len", "body_mass"]
    table = pd.read_csv(EXAMPLE_DATA / "penguins.csv", usecols=columns)
    page = report(covey.analyze(table, k=3, method=method), width=390)
    own = {"hierarchical": "Dendrogram", "som": "U-matrix", "fuzzy": "Memberships"}
    assert own.get(method, "Silhouette") in page.locator("figure h3").all_text_contents()
    assert page.locator(".plot").count() >= page.locator("figure").count() > 5
    assert page.evaluate(UNDRAWN) == []
    assert page.evaluate(OVERFLOW) == 0


def test_the_controls_work_and_figures_fit_the_paper(penguin_analysis, report):
    page = report(penguin_analysis)
    assert page.evaluate(UNDRAWN) == []
    explorer = page.locator("#explorer")
    explorer.locator("[name=x]").select_option("body_mass")
    explorer.locator("[name=y]").select_option("island")
    assert explorer.locator(".xtitle").text_content() == "body_mass"
    assert explorer.locator(".ytick").all_text_contents() == ["Biscoe", "Dream", "Torgersen"]
    shown = explorer.locator(".plot").evaluate("plot => plot.data[0].x")
    expected = penguin_analysis.table["body_mass"][penguin_analysis.labels == 0].astype(float)
    np.testing.assert_array_equal(np.array(shown, dtype=float), expected)

    explorer.locator(".legend button").first.click()
    assert explorer.locator(".scatterlayer .trace").count() == penguin_analysis.k - 1

    widest = "Math.max(...[...document.querySelectorAll('.main-svg')].map(s => s.clientWidth))"
    assert page.evaluate(f"dispatchEvent(new Event('beforeprint')), {widest}") <= 700
    assert page.evaluate(f"dispatchEvent(new Event('afterprint')), {widest}") > 1000


def test_a_report_without_rows_still_plots_any_two_columns(penguin_analysis, report):
    page = report(penguin_analysis, include_rows=False)
    page.locator("#explorer [name=x]").select_option("year")
    assert page.evaluate(UNDRAWN) == []
    assert page.locator("#explorer .point").count() == penguin_analysis.k
    assert page.locator("#explorer .errorbar").count() == penguin_analysis.k


def test_markup_shows_as_typed(report):
    x, y, level = "</script><b>x</b>", "a &amp; %{y} $z$", "<img src=x>"
    groups = np.arange(24) // 12
    values = np.random.default_rng(0).normal(size=(24, 2)) + 9 * groups[:, None]
    table = pd.DataFrame(values, columns=[x, y])
    table["소득 Thu nhập"] = np.where(groups, level, "<!--<script>")
    table["name"] = [f"<i>row</i> {j}" for j in range(24)]
    page = report(covey.analyze(table, k=2, roles={"name": "identifier"}))
    drawn = set(page.locator(".plot text").all_text_contents())
    assert {x, y, level, "소득 Thu nhập"} <= drawn
    assert any(text.startswith("<i>row</i> ") for text in drawn)
    assert {x, y} <= set(page.locator(".columns th").all_text_contents())
    assert page.locator("img, .card b, td i:not([style])").count() == 0

    page.locator("#explorer .plot").evaluate(
        "plot => Plotly.Fx.hover(plot, [{curveNumber: 0, pointNumber: 0}])"
    )
    hover = page.locator("#explorer .hovertext").text_content()
    assert all(text in hover for text in (x, y, "<i>row</i>"))

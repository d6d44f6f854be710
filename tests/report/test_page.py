import subprocess
import sys

import numpy as np
import pandas as pd

import covey
from covey.report import page
from covey.report.page import render


def test_a_long_wide_table_with_long_names_stays_under_8_mb():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(4000, 120)) + 3 * rng.normal(size=(15, 120))[np.arange(4000) % 15]
    names = [f"{'소득 ' * 100}{j}" for j in range(120)]
    table = pd.DataFrame(values, [f"{'Nguyễn ' * 50}{j}" for j in range(4000)], names)
    html = render(covey.analyze(table, k=15))
    assert len(html.encode()) < 8_000_000
    assert "too large for the report" not in html


def test_figures_give_way_before_the_limit_does(monkeypatch, penguin_analysis):
    monkeypatch.setattr(page, "LARGEST_PAGE", len(render(penguin_analysis).encode()))
    assert "too large for the report" in render(penguin_analysis)


def test_the_report_does_not_load_plotlys_classes():
    code = "import sys, covey.report.page; sys.exit('plotly.basedatatypes' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

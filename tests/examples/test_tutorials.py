import re
import runpy
import sys

import numpy as np
import pandas as pd
import pytest

from examples.data.make_customers import make_customers
from tests.reference import EXAMPLE_DATA, PROJECT, cases, data_path

# For each tutorial: its original table, and the figures that it prints from each of R's cases.
FUZZY = "objective sizes dunn_coefficient dunn_normalized within_ss between_percent rmsd mad"
KMEANS = "centers sizes within_ss between_percent"
ROUNDED = {"height": 5e-5, "first_scaled_money": 5e-4}
TUTORIALS = {
    "fuzzy_measurements": (
        "winequality-red.csv",
        {
            "wine-fcm": f"{FUZZY} center_squared_distances",
            "wine-fcm-local-optimum": "objective",
            "wine-correlation": "pearson",
        },
    ),
    "fuzzy_validity": (
        "anemia.csv",
        {"anemia-fcm": f"{FUZZY} pe pc mpc sil_f", "anemia-summary": "quantiles mean pearson"},
    ),
    "kmeans_and_trees": (
        "utilities.csv",
        {
            "abcd-kmeans": KMEANS,
            "abcd-kmeans-trace": "distances centers sse",
            "abcdef-kmeans": f"{KMEANS} new_point_distances",
            "abcd-distances": "condensed",
            "abcdef-distances": "condensed",
            "abcdef-distances-z": "condensed",
            "utilities-distances": "shown",
            "utilities-distances-z": "shown",
            "abcdef-z-single": "height",
            "utilities-z-average": "height",
        },
    ),
    "mixed_customers": (
        "mall-customers.csv",
        {
            "mall-kproto": "lambda sizes numeric_centers summary_age gender_shares silhouette",
            "mall-kproto-validation-3": "lambda silhouette",
        },
    ),
    "segments_and_map": (
        "customers.tsv",
        {
            "customers-kmeans-4": f"{KMEANS} total_ss between_ss",
            "customers-kmeans-3": KMEANS,
            "customers-scale": "mean sd first_scaled_money",
        },
    ),
}


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    def run_script(name, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(PROJECT / "examples" / f"{name}.py"))
        return capsys.readouterr().out

    return run_script


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_tutorial_runs_on_the_projects_own_data(run, name, tmp_path):
    assert "clusters" in run(name)
    assert list(tmp_path.glob("*.html"))


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_tutorial_prints_the_figures_of_its_r_original(run, name):
    file, wanted = TUTORIALS[name]
    text = run(name, data_path(file))
    printed = np.array(re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", text), dtype=float)
    methods = "fcm", "describe", "kmeans", "kmeans_trace", "dist", "hclust", "kproto"
    found = {case.id: case.values[0] for case in cases("tutorials", *methods)}
    for case, keys in wanted.items():
        expected = found[case]["expected"] | found[case].get("published", {})
        for key in keys.split():
            for value in np.ravel(expected[key]):
                assert np.isclose(printed, value, rtol=1e-6, atol=ROUNDED.get(key, 1e-6)).any(), (
                    case,
                    key,
                    value,
                )


def test_the_example_table_is_what_its_script_makes():
    kept = pd.read_csv(EXAMPLE_DATA / "customers.csv", dtype=str).to_csv(index=False)
    assert make_customers().to_csv(index=False) == kept

import contextlib
import io
import re
import runpy
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tests.reference import PROJECT, cases, data_path

# Each tutorial's original table, and how the names of R's cases for it begin.
TUTORIALS = {
    "fuzzy_measurements": ("winequality-red.csv", ("wine",)),
    "fuzzy_validity": ("anemia.csv", ("anemia",)),
    "kmeans_and_trees": ("utilities.csv", ("abcd", "utilities")),
    "mixed_customers": ("mall-customers.csv", ("mall", "prototype")),
    "segments_and_map": ("customers.tsv", ("customers",)),
}
COMPARED = "fcm", "describe", "kmeans", "kmeans_trace", "dist", "hclust", "kproto"
ROUNDED = {"height": 5e-5, "first_scaled_money": 5e-4}


def run(name, folder, *arguments):
    argv, out = [name, *map(str, arguments)], io.StringIO()
    with pytest.MonkeyPatch.context() as patch, contextlib.redirect_stdout(out):
        patch.chdir(folder)
        patch.setattr(sys, "argv", argv)
        runpy.run_path(str(PROJECT / "examples" / f"{name}.py"))
    return out.getvalue()


def numbers_in(text):
    return np.array(re.findall(r"-?\d+\.?\d*(?:e[-+]\d+)?", text), dtype=float)


@pytest.fixture(scope="module")
def printed_for(tmp_path_factory):
    """Give what a case's tutorial prints on its original table."""
    texts = {}

    def text_of(case):
        (name,) = [name for name, (_, ids) in TUTORIALS.items() if case["id"].startswith(ids)]
        if name not in texts:
            texts[name] = run(name, tmp_path_factory.mktemp(name), data_path(TUTORIALS[name][0]))
        return texts[name]

    return text_of


@pytest.mark.parametrize("name", TUTORIALS)
def test_a_tutorial_runs_on_the_projects_own_data(name, tmp_path):
    assert "clusters" in run(name, tmp_path)
    assert list(tmp_path.glob("*.html"))


@pytest.mark.parametrize("case", cases("tutorials", *COMPARED))
def test_a_tutorial_prints_every_figure_that_its_r_original_does(case, printed_for):
    text, expected = printed_for(case), case["expected"] | case.get("published", {})
    printed = numbers_in(text)
    for key in set(case.get("printed", ["height"])) - {"iterations", "labels"}:
        for value in np.ravel(expected[key]):
            is_close = np.isclose(printed, value, rtol=1e-6, atol=ROUNDED.get(key, 1e-6))
            assert is_close.any(), (key, value)
    if "labels" in case.get("printed", ()):
        assert f"Labels {pd.factorize(np.array(expected['labels']))[0]}" in text


@pytest.mark.parametrize("case", cases("tutorials", "fcm_center_shift"))
def test_the_shift_of_five_starts_leads_from_the_best_start_to_rs_centres(case, printed_for):
    _, initial, change, rmsd, mean_change = printed_for(case).split("Best start: ")
    expected = np.array(case["params"]["centers"])
    initial, change = (
        numbers_in(table.partition("\ncluster")[2]).reshape(len(expected), -1)[:, 1:]
        for table in (initial, change)
    )
    assert_allclose(np.sort(initial + change, axis=0), np.sort(expected, axis=0), rtol=1e-4)
    assert_allclose(numbers_in(rmsd), np.sqrt(np.sum(change**2) / len(change)), rtol=1e-5)
    assert_allclose(numbers_in(mean_change)[0], np.abs(change).mean(), rtol=1e-5)


@pytest.mark.parametrize("case", cases("tutorials", "kproto_prototype"))
def test_the_prototype_of_four_customers_is_the_one_worked_by_hand(case, tmp_path):
    line = " +".join(map(str, case["expected"]["prototype"]))
    assert re.search(line, run("mixed_customers", tmp_path))

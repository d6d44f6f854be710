import re

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN

import covey
from covey.report.page import render
from tests.reference import EXAMPLE_DATA
from tests.report.pages import own_text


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


def test_typical_rows_have_the_names_that_find_them_even_if_the_index_repeats():
    table = pd.DataFrame({"x": [1.25, 1.5, 1.75, 8.25, 8.5, 8.75]}, index=[*"abcabc"])
    assert '<th scope="row">b</th><td>8.5</td>' in render(covey.analyze(table, k=2))


def test_a_card_gives_enough_digits_to_tell_a_mean_from_the_tables():
    table = {"density": np.r_[np.linspace(0.99701, 0.99703, 9), np.linspace(0.99721, 0.99723, 9)]}
    assert "<td>0.9972</td><td>0.9971</td>" in render(covey.analyze(table, k=2))

from itertools import product

import numpy as np
import pytest

import covey
from covey.methods.registry import METHODS
from tests.workflow.tables import agreement, numbers


@pytest.mark.parametrize(
    ("method", "sides"), [*product(METHODS, [[0, 1]]), ("auto", ["heads", "tails"])]
)
def test_a_coin_flip_column_makes_no_clusters(method, sides):
    table, groups = numbers()
    table["coin"] = np.random.default_rng(1).choice(sides, len(table))
    found = covey.analyze(table, k=range(2, 8), method=method)
    assert agreement(found.labels, groups) == 1
    assert any("'coin'" in note for note in found.notes)


@pytest.mark.parametrize(
    "options",
    [{"columns": ["x", "coin"]}, {"column_weights": {"coin": 1}}, {"roles": {"coin": "category"}}],
)
def test_an_unrelated_category_is_clustered_when_asked_for(options):
    table = numbers()[0].assign(coin=np.random.default_rng(1).choice(["heads", "tails"], 120))
    assert "coin" in covey.analyze(table, k=3, **options).features


def test_a_row_that_has_only_an_unrelated_category_gets_no_label():
    table = numbers()[0].assign(coin=np.random.default_rng(1).choice(["heads", "tails"], 120))
    table.loc[5, ["x", "y", "z"]] = np.nan
    found = covey.analyze(table, k=3)
    assert np.flatnonzero(found.labels.isna()).tolist() == [5]
    assert any("no cluster" in note for note in found.notes)


def test_one_row_is_refused_and_two_are_enough():
    table, _ = numbers()
    with pytest.raises(covey.CoveyError, match="only one row"):
        covey.analyze(table[:1])
    assert sorted(covey.analyze(table[:2]).labels) == [0, 1]

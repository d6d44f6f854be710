import numpy as np
import pandas as pd
import pytest

import covey


def rules(table, labels):
    return covey.profile(table, labels).rules


@pytest.mark.parametrize("n_rows", [300, 20_000])
def test_precision_and_recall_are_those_of_the_rule_as_printed_on_all_rows(n_rows):
    rng = np.random.default_rng(0)
    labels = rng.choice(4, n_rows, p=[0.6, 0.25, 0.1, 0.05])
    values = 2 * rng.normal(size=(4, 5))[labels] + rng.normal(size=(n_rows, 5))
    table = pd.DataFrame(values, columns=list("abcde")).mask(rng.random(values.shape) < 0.03)
    for cluster, (rule, precision, recall) in rules(table, labels).iterrows():
        matches, members = table.eval(rule), labels == cluster
        assert rule.count(" and ") <= 2
        assert precision == pytest.approx(members[matches].mean())
        assert recall == pytest.approx(matches[members].mean())
        assert precision + recall > 1.5


def test_the_middle_of_a_grid_is_bounded_on_every_side_by_round_numbers():
    rng = np.random.default_rng(0)
    labels = np.arange(450) % 9
    values = 20 * np.column_stack(np.divmod(labels, 3)) + rng.uniform(15, 25, (450, 2))
    found = rules(pd.DataFrame(values, columns=["x", "y"]), labels)
    assert set(found.loc[4, "rule"].split(" and ")) == {"30 <= x < 50", "30 <= y < 50"}
    assert (found[["precision", "recall"]] == 1).all(axis=None)


def test_categories_are_listed_or_excluded_whichever_is_shorter():
    table = pd.DataFrame({"city": list("abcdefg") * 10})
    found = rules(table, table["city"] > "b")
    assert found["rule"].tolist() == ["city is a or b", "city is not a or b"]


def test_an_order_is_given_by_its_levels():
    size = pd.Categorical(["S", "M", "L", "XL"] * 10, ["S", "M", "L", "XL"], ordered=True)
    found = rules({"size": size}, size > "S")
    assert found["rule"].tolist() == ["size is S", "size is M to XL"]


@pytest.mark.parametrize(("offset", "unit"), [(1e9, 1), (0, 1e-12)])
def test_a_bound_keeps_the_digits_that_it_needs(offset, unit):
    table = pd.DataFrame({"x": offset + unit * np.array([0.11, 0.22, 0.13, 1.12, 1.21, 1.17])})
    found = rules(table, [0, 0, 0, 1, 1, 1])
    assert table.eval(found.loc[1, "rule"]).tolist() == [False] * 3 + [True] * 3

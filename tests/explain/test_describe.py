import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import covey
from tests.reference import assert_matches, case_table, cases, data_path

CASES = cases("projection", "describe") + cases("tutorials", "describe")


@pytest.mark.parametrize("case", CASES)
def test_figures_equal_those_of_r(case):
    table, expected = case_table(case), case["expected"]
    numbers = covey.describe(table).numbers
    found = {
        "mean": lambda: numbers["mean"],
        "sd": lambda: numbers["sd"],
        "quantiles": lambda: numbers.loc[:, "min":"max"],
        "pearson": lambda: covey.describe(table).correlations,
        "spearman": lambda: covey.describe(table, "spearman").correlations,
        "kendall": lambda: covey.describe(table, "kendall").correlations,
    }
    assert found.keys() & expected.keys()
    for name in found.keys() & expected.keys():
        assert_matches(found[name](), expected[name], case)


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
def test_correlations_use_the_rows_where_both_columns_have_a_value(method):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(200, 4)).cumsum(axis=1), columns=list("abcd"))
    table = table.mask(rng.random(table.shape) < 0.2)
    assert_allclose(covey.describe(table, method).correlations, table.corr(method), atol=1e-12)


def test_a_large_offset_costs_no_digits():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 2)), columns=["a", "b"])
    plain, shifted = covey.describe(table), covey.describe(table + 1e9)
    assert_allclose(shifted.numbers["sd"], plain.numbers["sd"], rtol=1e-6)
    assert_allclose(shifted.correlations, plain.correlations, atol=1e-6)


def test_a_constant_column_has_no_correlation():
    found = covey.describe({"a": [1.5, 2.5, 7.0], "same": [0.1] * 3})
    assert found.correlations["same"].isna().all()
    assert found.numbers.loc["same", "sd"] == 0


def test_every_column_has_its_role_and_blanks_and_every_level_its_count():
    found = covey.describe(data_path("customers.csv"))
    assert found.columns.loc["customer_id", "role"] == "identifier"
    assert found.columns["blanks"].sum() == 28
    assert found.levels.loc["channel", "count"].sum() == 595
    assert "customer_id" not in found.numbers.index


def test_a_table_of_only_text_has_levels_and_no_numbers():
    found = covey.describe({"<b>": list("xxyxy")})
    assert found.numbers.empty
    assert found.levels["share"].tolist() == [0.6, 0.4]
    assert "&lt;b&gt;" in found._repr_html_()
    assert "<b>" in repr(found)


def test_an_unknown_correlation_is_refused():
    with pytest.raises(covey.CoveyError, match="pearson, spearman, kendall"):
        covey.describe({"a": [1.5, 2.5]}, "person")


def test_a_code_for_missing_is_pointed_out_and_still_counted():
    found = covey.describe({"age": [*np.linspace(20, 60, 49), 999]})
    assert found.numbers.at["age", "max"] == 999
    assert "999 in row 49" in found.notes[-1]

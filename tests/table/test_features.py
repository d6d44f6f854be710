import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from covey.errors import CoveyError
from covey.table.features import prepare
from covey.table.read import as_source


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(30),
            "plan": rng.choice(["a", "b"], 30),
            "spend": rng.lognormal(5, 1, 30),
            "risk": rng.choice(["low", "medium", "high"], 30),
            "visits": rng.poisson(2, 30),
        }
    )


@pytest.mark.parametrize("scale", ["standard", "robust", "range", "none"])
@pytest.mark.parametrize("log", [None, ["spend", "visits"]])
def test_decoding_restores_names_order_units_and_levels(table, scale, log):
    prepared = prepare(table, scale=scale, log=log)
    decoded = prepared.encoder.decode(prepared.matrix).astype({"plan": "str", "risk": "str"})
    assert_frame_equal(decoded, table.drop(columns="id"), check_dtype=False, check_exact=False)


def test_numbers_and_orders_are_standardised_after_any_logarithm(table):
    values = prepare(table, log="spend").matrix.values
    ranks = table["risk"].map({"low": 0, "medium": 1, "high": 2})
    for j, plain in ((1, np.log(table["spend"])), (2, ranks)):
        assert_allclose(values[:, j], (plain - plain.mean()) / plain.std())


@pytest.mark.parametrize("scale", ["standard", "robust", "range"])
def test_weights_equal_repeated_or_absent_rows(table, scale):
    table["w"] = np.resize([0, 3, 1], 30)
    table.loc[0, ["spend", "plan"]] = [3000.0, "only here"]
    weighted = prepare(table, sample_weight="w", scale=scale)
    repeated = prepare(table.loc[table.index.repeat(table["w"])], ignore="w", scale=scale)
    assert_allclose(weighted.matrix.values.repeat(table["w"], axis=0), repeated.matrix.values)
    assert weighted.fit_rows.tolist() == (table["w"] > 0).tolist()


@pytest.mark.parametrize(("factor", "shift"), [(1e-12, 0), (1e200, 0), (1e-200, 0), (1, 1e9)])
def test_units_and_offsets_change_nothing(table, factor, shift):
    moved = table.assign(spend=table["spend"] * factor + shift)
    assert_allclose(prepare(moved).matrix.values, prepare(table).matrix.values, atol=1e-7)


def test_options_choose_and_weigh_columns(table):
    prepared = prepare(
        table, columns=["visits", "id", "plan", "risk"], column_weights={"visits": 2, "risk": 0}
    )
    assert prepared.encoder.features == ["id", "plan", "visits"]
    assert prepared.matrix.column_weights.tolist() == [1, 1, 2]
    assert "'risk' (weight 0)" in " ".join(prepared.notes)


def test_rows_stay_aligned_around_blanks_and_notes_count_them(table):
    table = table.astype({"visits": float}).assign(empty=np.nan)
    table.iloc[3, 1:] = np.nan
    table.loc[5, "plan"] = None
    prepared = prepare(table)
    assert np.flatnonzero(~prepared.fit_rows).tolist() == [3]
    assert np.isnan(prepared.matrix.values).sum(axis=1)[[3, 5]].tolist() == [4, 1]
    notes = " ".join(prepared.notes)
    for expected in ("5 blank cells in 2 rows", "row 3 (id 3)", "'empty' (constant: every cell"):
        assert expected in notes
    assert "id 3" not in " ".join(prepared.general_notes)


@pytest.mark.parametrize(
    "cells",
    [
        pd.array([1, 5, None, 5] * 3, "Int8"),
        pd.array([1.5, 5, None, 5] * 3, "float32[pyarrow]"),
        pd.array([False, True, None, True] * 3, "boolean"),
        pd.array(["a", "b", None, "b"] * 3, "string[python]"),
        pd.Categorical([7, 9, None, 9] * 3),
        pd.cut([1, 5, np.nan, 5] * 3, [0, 2, 9]),
        np.array([1, "a", None, "a"] * 3, dtype=object),
    ],
)
def test_every_column_type_is_encoded(cells):
    values = prepare(as_source(pd.DataFrame({"x": cells})).table).matrix.values[:, 0]
    assert values[0] < values[1] == values[3]
    assert np.isnan(values[2])


def test_seventy_thousand_levels_do_not_wrap():
    table = pd.DataFrame({"x": np.arange(70_000) - 1})
    assert prepare(table, roles={"x": "category"}).matrix.values[-1, 0] == 69_999


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ignore": ["spnd"]}, "Did you mean 'spend'"),
        ({"columns": []}, "No column is left"),
        ({"scale": "z"}, "Use one of: standard"),
        ({"log": ["plan"]}, "not a clustered column of numbers"),
        ({"log": ["debt"]}, "negative"),
        ({"column_weights": {"spend": -1}}, "0 or more"),
        ({"column_weights": [1, 2]}, "must map"),
        ({"sample_weight": "plan"}, "must hold numbers"),
        ({"sample_weight": "debt"}, "0 or more"),
    ],
)
def test_a_bad_option_is_explained(table, options, message):
    with pytest.raises(CoveyError, match=message):
        prepare(table.assign(debt=-table["spend"]), **options)


def test_rows_of_weight_zero_do_not_disguise_a_running_number(table):
    prepared = prepare(table.assign(n=np.arange(30)), sample_weight=np.resize([0, 1, 1], 30))
    assert "n" not in prepared.encoder.features

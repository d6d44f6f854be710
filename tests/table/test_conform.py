import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from covey.table.features import prepare
from covey.table.read import as_source
from covey.table.roles import assign_roles

STEPS = ["Very dissatisfied", "Neither satisfied nor dissatisfied", "Satisfied"]


def ticks(tick, n_options=4):
    is_ticked = np.random.default_rng(0).random((60, n_options)) < 0.4
    return pd.DataFrame(np.where(is_ticked, tick, None)).add_prefix("option "), is_ticked


@pytest.mark.parametrize("tick", ["x", 1, "Online shop"])
def test_a_blank_tick_box_is_an_answer(tick):
    table, is_ticked = ticks(tick)
    prepared = prepare(as_source(table).table)
    assert_array_equal(prepared.matrix.values, is_ticked)
    new_rows = as_source(table.head(2).assign(**{"option 0": None}), prepared.encoder.expected)
    encoded = prepared.encoder.encode(new_rows.table)
    assert encoded.matrix.values[:, 0].tolist() == [0, 0]
    assert encoded.notes == []


def test_one_column_of_ticks_is_a_constant_until_it_is_made_a_category():
    table, is_ticked = ticks("x", n_options=1)
    assert assign_roles(table)["option 0"].kind == "constant"
    assert_array_equal(prepare(table, roles={"option 0": "category"}).matrix.values, is_ticked)


def test_constants_that_are_blank_in_the_same_rows_are_no_tick_boxes():
    table = pd.DataFrame({name: [name, None] * 20 for name in ("US", "USD", "en")})
    assert {role.kind for role in assign_roles(table).values()} == {"constant"}


@pytest.mark.parametrize(
    ("dtype", "role"),
    [
        ("str", None),
        ("str", "ordered"),
        ("str", STEPS),
        ("category", None),
    ],
)
def test_no_answer_is_a_blank_in_a_scale(dtype, role):
    table = pd.DataFrame({"q": pd.Series([*STEPS, "Don't know"] * 5, dtype=dtype)})
    prepared = prepare(table, roles=role and {"q": role}, scale="none")
    assert_array_equal(prepared.matrix.values[:4, 0], [0, 1, 2, np.nan])
    assert prepared.table["q"].count() == 15
    assert "not seen" not in " ".join(prepared.encoder.encode(table).notes)


def test_a_types_own_order_keeps_every_level():
    steps = ["Declined", "Pending", "Approved"]
    table = pd.DataFrame({"loan": pd.Categorical(steps * 5, steps, ordered=True)})
    assert prepare(table, scale="none").matrix.values[:3, 0].tolist() == [0, 1, 2]


def test_an_option_that_nearly_all_tick_is_a_tick_box_beside_others():
    table, _ = ticks("x")
    assert assign_roles(table.assign(popular=[None] * 6 + ["x"] * 54))["popular"].is_ticks

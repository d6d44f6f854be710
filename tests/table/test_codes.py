import numpy as np
import pandas as pd
import pytest

from covey.table.codes import without_codes
from covey.table.features import prepare
from tests.saving import reloaded

SCORES = [1, 2, 3, 4, 5] * 20


def small_codes(values):
    return without_codes(np.sort(np.array(values, dtype=float)))[1]


@pytest.mark.parametrize("codes", [(-1,), (-7,), (-8, -7), (-9, -2), (9,), (7, 8, 9)])
def test_small_codes_beside_scores_are_found(codes):
    assert small_codes([*SCORES, *codes * 6]) == codes


@pytest.mark.parametrize(
    "values",
    [
        [-1] * 4 + SCORES,
        [-1, 0, 1, 2, 3] * 20,
        [-2, -1, 1, 2] * 20,
        [-5, 0, 5, 10] * 20,
        [-7, -6, -5, -4, -3, 3, 4, 5, 6] * 20,
        [-3, -2, -1, 3, 4, 5] * 20,
        [1, 2, 3] * 60 + [7, 8, 9] * 10,
        [-5, 0, 1, 2] * 20,
        [0, 1, 2, 9] * 20,
        [-3, -2, -1] * 4 + SCORES,
        [-1.5, 3, 4, 5] * 20,
        list(range(1, 10)) * 20,
        [1, 2, 3, 6, 9] * 20,
        [3, 4, 5, 6, 9] * 20,
    ],
)
def test_honest_small_numbers_are_no_codes(values):
    assert small_codes(values) == ()


def test_a_saved_model_flags_a_columns_own_code():
    prepared = prepare(pd.DataFrame({"age": [-1] * 6 + list(range(18, 80))}))
    encoded = reloaded(prepared.encoder).encode(pd.DataFrame({"age": [-1, 17]}))
    assert prepared.outliers.sum() == 6
    assert encoded.outliers.tolist() == [True, False]


def test_the_dearest_plan_beside_a_free_one_is_no_code():
    assert prepare(pd.DataFrame({"fee": [0, 29, 99] * 50})).table["fee"].max() == 99


def test_a_column_that_is_given_the_role_of_a_number_has_no_codes():
    floors = pd.DataFrame({"floor": [-1, 1, 2, 3, 4, 5, 6, 4, 3, 2] * 20})
    assert prepare(floors).outliers.sum() == 20
    assert not prepare(floors, roles={"floor": "number"}).outliers.any()


def test_a_code_with_a_decimal_is_known_in_single_precision():
    readings = np.r_[[99.9] * 3, np.linspace(10, 30, 200)].astype(np.float32)
    assert prepare(pd.DataFrame({"x": readings})).outliers.sum() == 3


@pytest.mark.parametrize("small", [[-2], [-3, -2, -1], [8, 9]])
def test_a_group_of_small_whole_numbers_keeps_its_values(small):
    rng = np.random.default_rng(0)
    values = np.vstack(
        [rng.integers(1, 5, (240, 3)) + 2 * (small[0] < 0), rng.choice(small, (60, 3))]
    )
    prepared = prepare(pd.DataFrame(values))
    assert prepared.fit_rows.all()
    assert not prepared.matrix.has_blanks

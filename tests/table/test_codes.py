import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from covey.table.codes import without_codes
from covey.table.features import prepare
from tests.saving import reloaded

SCORES = [1, 2, 3, 4, 5] * 20


def small_codes(values):
    return without_codes(np.sort(np.array(values, dtype=float)))[1]


@pytest.mark.parametrize("codes", [(-1,), (-7,), (-8, -7), (-3, -2, -1), (9,), (7, 8, 9)])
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


@pytest.mark.parametrize("code", [99, -1, 9])
def test_codes_in_many_rows_are_blanks_and_their_rows_stay(code):
    rng = np.random.default_rng(0)
    scores = pd.DataFrame(rng.integers(1, 6, (300, 12)))
    is_skipped = rng.random(scores.shape) < 0.1
    coded, blank = (prepare(scores.mask(is_skipped, cell)) for cell in (code, np.nan))
    assert coded.fit_rows.all()
    assert coded.table.equals(blank.table)
    assert f"Read '{code}' as no answer" in " ".join(coded.notes)
    again = reloaded(coded.encoder).encode(scores.mask(is_skipped, code))
    assert_array_equal(again.matrix.values, blank.matrix.values)


def test_a_slip_among_routine_codes_is_still_an_outlier():
    days = np.r_[1e7, np.full(200, 999), np.arange(100) % 20]
    prepared = prepare(pd.DataFrame({"days": days, "x": np.linspace(0, 1, len(days))}))
    assert np.flatnonzero(prepared.outliers).tolist() == [0]

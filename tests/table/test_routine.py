import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import covey
from covey.table.encoder import Encoder
from covey.table.features import prepare
from covey.table.routine import routine_codes
from covey.table.saved import Saved


@pytest.mark.parametrize("code", [99, -1, 9])
def test_codes_in_many_rows_are_blanks_and_their_rows_stay(code):
    rng = np.random.default_rng(0)
    scores = pd.DataFrame(rng.integers(1, 6, (300, 12)))
    is_skipped = rng.random(scores.shape) < 0.1
    coded, blank = (prepare(scores.mask(is_skipped, cell)) for cell in (code, np.nan))
    assert coded.fit_rows.all()
    assert coded.table.equals(blank.table)
    assert f"Read {code} as no answer" in " ".join(coded.notes)
    again = Encoder.import_state(Saved(coded.encoder.export_state())).encode(
        scores.mask(is_skipped, code)
    )
    assert_array_equal(again.matrix.values, blank.matrix.values)


def test_a_slip_among_routine_codes_is_still_an_outlier():
    days = np.r_[1e7, np.full(200, 999), np.arange(100) % 20]
    prepared = prepare(pd.DataFrame({"days": days, "x": np.linspace(0, 1, len(days))}))
    assert np.flatnonzero(prepared.outliers).tolist() == [0]


def test_a_few_equal_far_values_are_no_code_because_another_column_has_one():
    rng = np.random.default_rng(0)
    spend, income = rng.normal(50, 5, (2, 600))
    spend[:6], income[::4] = 2500, -99
    assert routine_codes(pd.DataFrame({"spend": spend, "income": income})) == {"income": (-99,)}


def test_a_rare_code_is_known_from_other_columns_on_the_same_scale():
    scores = pd.DataFrame(np.random.default_rng(0).integers(1, 6, (300, 2)))
    scores.loc[:59, 0] = scores.loc[:1, 1] = 9
    scores[2] = np.r_[9, np.arange(299) % 7]
    assert routine_codes(scores) == {0: (9,), 1: (9,)}


def test_codes_stay_out_of_a_profile_and_a_description():
    table = pd.DataFrame({"score": [1, 2, 3, 4, 5, 99] * 30})
    assert covey.describe(table).numbers.loc["score", "max"] == 5
    assert covey.profile(table, np.arange(180) // 90).numbers["mean"].tolist() == [3, 3, 3]

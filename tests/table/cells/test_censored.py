import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from covey.table.read import as_source
from covey.table.typed import Expected

MEASURED = [0.7, 1.5, 2.25, 3.5, 8.0]


def test_many_limits_are_read_as_their_numbers(read_cells):
    values, notes = read_cells([*MEASURED, *["<0.5"] * 40, "> 20"])
    assert_allclose(values, [*MEASURED, *[0.5] * 40, 20])
    assert "read as its limit" in notes


def test_a_single_limit_is_a_stray(read_cells):
    values, notes = read_cells([*MEASURED, "<0.5"])
    assert_allclose(values, [*MEASURED, np.nan])
    assert "'<0.5' in line 7" in notes


def test_the_end_steps_of_a_short_scale_stay_words(read_cells):
    assert set(read_cells(["<1", "1", "2", ">2"] * 10)[0]) == {"<1", "1", "2", ">2"}


def test_limits_may_have_units(read_cells):
    values, _ = read_cells([f"{cell} mg" for cell in [*MEASURED, *["<0.5"] * 5]])
    assert_allclose(values, [*MEASURED, *[0.5] * 5])


def test_one_new_row_with_a_limit_is_read_as_many_are():
    source = as_source(pd.DataFrame({"lead": ["<0.5"]}), Expected(numbers={"lead"}))
    assert source.table["lead"].tolist() == [0.5]

import numpy as np
import pandas as pd

from covey import analyze
from covey.selection.derived import are_constant_within, find_bands


def test_only_a_column_cut_from_another_is_a_band(rng):
    age, spend = rng.normal(45, 12, 400).round(), rng.lognormal(5, 2, 400)
    bands = [np.digitize(age, [35, 45, 55]), -np.digitize(spend, [100, 1000])]
    related = np.digitize(age + rng.normal(0, 3, 400), [35, 45, 55])
    numbers = np.column_stack([age, spend, *bands, related])
    numbers[::20, 0] = np.nan
    assert find_bands(numbers).tolist() == [False, False, True, True, False]


def test_a_band_beside_its_number_does_not_part_one_lump(rng):
    table = pd.DataFrame(rng.normal(45, 12, (500, 2)).round(), columns=["age", "spend"])
    labels = ["18-35", "36-45", "46-55", "56+"]
    table["band"] = pd.cut(table["age"], [-99, 35, 45, 55, 199], labels=labels)
    assert analyze(table).verdict == "none"


def test_a_column_is_constant_within_keys_only_if_it_varies_between_them(rng):
    keys = rng.permutation(np.arange(300) % 30).astype(float)
    values = np.column_stack([keys % 7, rng.integers(7, size=300), np.arange(300) == 5])
    assert are_constant_within(keys, values).tolist() == [True, False, False]

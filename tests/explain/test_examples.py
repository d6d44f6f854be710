import numpy as np
import pandas as pd

import covey


def test_typical_rows_are_central_and_complete_and_borderline_ones_face_the_other_cluster():
    x = np.r_[np.arange(21.0), np.arange(30.0, 51)] + 0.5
    table = pd.DataFrame({"x": x, "y": x * 2}, index=[f"r{value:.0f}.{value}" for value in x])
    table.iloc[9, 1] = np.nan
    found = covey.profile(table, x > 25, roles={"x": "number", "y": "number"})
    assert found.typical["x"].tolist()[::5] == [10.5, 40.5]
    assert found.typical.notna().all(axis=None)
    assert found.borderline["x"].tolist()[::5] == [20.5, 30.5]
    assert found.typical.index[0] == (False, table.index[10])


def test_typical_rows_are_not_copies_of_one_another():
    table = pd.DataFrame({"x": np.repeat([1, 2, 3.5, 4, 6, 7.5, 50, 51, 53, 56, 57, 59], 4)})
    typical = covey.profile(table, table["x"] > 10).typical
    assert not typical.duplicated().any()

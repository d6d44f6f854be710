"""`analyze` on rows that are repeated, weighted, blank or few."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import covey
from covey.methods.registry import METHODS
from tests.workflow.tables import agreement, mixed, numbers


@pytest.mark.parametrize("method", METHODS)
def test_repeated_rows_change_neither_k_nor_the_verdict(method):
    table, _ = numbers((25, 20, 15))
    once, thrice = (
        covey.analyze(rows, k=range(2, 7), method=method)
        for rows in (table, pd.concat([table] * 3))
    )
    assert (thrice.k, thrice.verdict) == (once.k, once.verdict)


@pytest.mark.parametrize("method", ["kmeans", "fuzzy", "kprototypes", "kmedoids", "hierarchical"])
def test_weights_equal_copies_and_a_row_of_weight_zero_is_no_row(method):
    table, _ = numbers()
    table.loc[120] = 40.0
    weights = np.r_[np.tile([1, 3], 60), 0]
    weighted = covey.analyze(table.assign(w=weights), k=3, method=method, sample_weight="w")
    copied = covey.analyze(table.loc[table.index.repeat(weights)], k=3, method=method)
    assert_allclose(weighted.centers, copied.centers, atol=1e-3)
    assert_frame_equal(
        weighted.profile.numbers.drop("w").sort_index(), copied.profile.numbers.sort_index()
    )
    assert weighted.labels.notna().all()


@pytest.mark.parametrize("method", METHODS)
def test_blanks_keep_rows_aligned_and_form_no_cluster(method):
    table, groups = mixed((100, 80, 60))
    table = table.drop(columns="id")
    table = table.mask(np.random.default_rng(1).random(table.shape) < 0.1).assign(nothing=np.nan)
    table.iloc[7] = np.nan
    found = covey.analyze(table, k=range(2, 6), method=method)
    assert np.flatnonzero(found.labels.isna()).tolist() == [7]
    assert np.flatnonzero(found.confidence.isna()).tolist() == [7]
    assert agreement(found.labels.drop(7), np.delete(groups, 7)) >= 0.9
    assert found.centers.notna().all(axis=None)
    assert f"{table[found.features].isna().sum().sum()} blank cells" in " ".join(found.notes)


@pytest.mark.parametrize("method", METHODS)
def test_k_may_equal_the_distinct_rows_but_not_pass_them(method):
    table = pd.DataFrame({"x": [0.5, 5.5, 9.5] * 5, "y": [1.5, 0.5, 7.5] * 5})
    assert covey.analyze(table, k=3, method=method).labels.nunique() == 3
    with pytest.raises(covey.CoveyError, match="3 distinct rows"):
        covey.analyze(table, k=4, method=method)


def test_a_map_fits_a_k_above_the_units_that_skewed_rows_fall_on():
    skewed = np.random.default_rng(0).lognormal(0, 1, (15, 1))
    assert covey.analyze(skewed, k=14, method="som").labels.nunique() == 14

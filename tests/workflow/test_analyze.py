import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_series_equal
from sklearn.cluster import DBSCAN

import covey
from covey.methods.registry import METHODS
from tests.reference import data_path
from tests.workflow.tables import CENTERS, mixed, numbers


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_and_explains_the_groups_of_a_mixed_table(method):
    table, groups = mixed()
    table.index = [f"row {row // 2}" for row in range(len(table))]
    found = covey.analyze(table, method=method)
    assert (found.k, found.verdict) == (3, "strong")
    assert_series_equal(found.labels, pd.Series(groups, table.index, "Int64", "cluster"))
    assert found.confidence.between(0.3, 1).all()
    assert not found.outliers.any()
    assert found.clusters["rows"].tolist() == [50, 40, 30]
    assert found.names.is_unique

    assert found.features == list(found.centers) == ["city", "x", "y", "z", "plan"]
    assert found.centers["city"].tolist() == ["Zürich", "서울", "Huế"]
    assert_allclose(found.centers[["x", "y", "z"]], CENTERS[:3], atol=1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "k=0"),
        ({"k": 2.5}, "k=2.5"),
        ({"k": "many"}, "k='many'"),
        ({"k": range(0)}, "empty"),
        ({"k": 121}, "120 distinct rows"),
        ({"k": range(2, 10**12)}, "limit of 1,000"),
        ({"method": "k-means"}, "kmeans"),
        ({"method": len}, "clusterer or a mixture"),
        ({"method": DBSCAN(metric="precomputed")}, "precomputed.*model file"),
        ({"ignore": ["X"]}, "Did you mean 'x'"),
        ({"random_state": -1}, "random_state=-1"),
        ({"n_jobs": 0}, "n_jobs=0"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.analyze(numbers()[0], **options)


def test_a_seed_that_was_drawn_is_kept():
    table, _ = numbers()
    first = covey.analyze(table, k=6, random_state=None)
    again = covey.analyze(table, k=6, random_state=first.model.random_state)
    assert_frame_equal(again.clusters, first.clusters)


def test_the_callers_table_is_untouched():
    table, _ = mixed()
    covey.analyze(table, k=3)
    assert_frame_equal(table, mixed()[0])


def test_the_example_table_has_four_segments_and_an_unrelated_region():
    found = covey.analyze(data_path("customers.csv"))
    assert (found.k, found.verdict) == (4, "strong")
    assert "region" not in found.features
    assert found.row_names[0] == "C00008"


@pytest.mark.parametrize("method", METHODS)
def test_the_thread_count_changes_no_bit_and_numpys_generator_is_untouched(method):
    table, _ = mixed()
    before = np.random.get_state()[1].copy()  # noqa: NPY002
    one, seven = (covey.analyze(table, k=4, method=method, n_jobs=n) for n in (1, 7))
    assert_series_equal(one.confidence, seven.confidence, check_exact=True)
    assert_frame_equal(one.clusters, seven.clusters, check_exact=True)
    assert (np.random.get_state()[1] == before).all()  # noqa: NPY002

import numpy as np
import pytest

import covey
from tests.workflow.tables import CENTERS, mixed, numbers


def test_the_method_follows_the_columns_and_a_note_says_so():
    for table, method in (numbers()[0], "k-means"), (mixed()[0], "k-prototypes"):
        found = covey.analyze(table, k=3)
        assert found.method == method
        assert any(note.startswith(f"Used {method}") for note in found.notes)
        assert found.memberships is None


def test_an_estimator_keeps_its_own_options_and_is_left_unfitted():
    given = covey.Hierarchical(linkage="average", metric="gower")
    found = covey.analyze(mixed()[0], method=given)
    assert (found.k, found.estimator.linkage, found.estimator.metric) == (3, "average", "gower")
    assert not hasattr(given, "labels_")


def test_columns_that_an_estimator_calls_categorical_are_categories():
    table, groups = numbers()
    method = covey.KPrototypes(categorical=["shop"])
    found = covey.analyze(table.assign(shop=groups + 10), k=3, method=method)
    assert found.centers["shop"].tolist() == [10, 11, 12]
    assert found.roles["shop"].kind == "category"


@pytest.mark.parametrize("kind", ["KMeans", "FuzzyCMeans", "KPrototypes"])
def test_starting_centres_are_in_the_tables_units_and_fix_the_numbering(kind):
    table, groups = mixed()
    table["x"] = 1000 * table["x"] + 5e4
    starts = covey.analyze(table, k=3).centers[::-1]
    found = covey.analyze(table, method=getattr(covey, kind)(init=starts))
    assert found.labels.tolist() == (2 - groups).tolist()


@pytest.mark.parametrize(("k", "expected"), [(1, 1), (np.int64(5), 5), (range(2, 6), 3)])
def test_k_is_a_number_or_a_range(k, expected):
    assert covey.analyze(numbers()[0], k=k).k == expected


def test_a_k_set_on_the_estimator_is_not_dropped_in_silence():
    for method, is_noted in (covey.KMeans(5), True), (covey.KMeans(), False):
        found = covey.analyze(numbers()[0], method=method)
        assert found.k == 3
        assert any("despite n_clusters" in note for note in found.notes) is is_noted


@pytest.mark.parametrize(
    ("starts", "k", "message"),
    [
        (CENTERS[:3], 4, "init gives 3 centres"),
        (CENTERS[:3, :2], 3, r"each clustered column: \['x'"),
    ],
)
def test_starting_centres_that_do_not_suit_k_or_the_columns_are_refused(starts, k, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.analyze(numbers()[0], k=k, method=covey.KMeans(init=starts))

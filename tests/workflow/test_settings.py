import numpy as np
import pytest
from pandas.testing import assert_series_equal
from sklearn.mixture import GaussianMixture

import covey
from tests.workflow.tables import mixed, numbers


@pytest.mark.parametrize("method", ["som", covey.FuzzyCMeans(m=1.5), GaussianMixture(n_init=2)])
def test_the_code_given_to_reproduce_a_run_does_so(method):
    table, _ = mixed()
    found = covey.analyze(table, method=method, k=range(2, 5), ignore=["z"], random_state=3)
    scope = {"table": table}
    exec(found.reproduce, scope)
    assert_series_equal(scope["analysis"].confidence, found.confidence)


def test_weights_given_in_memory_are_named_in_the_code_and_not_spelled_out():
    found = covey.analyze(mixed()[0], k=3, sample_weight=np.arange(120) % 3)
    assert "sample_weight=weights" in found.reproduce


def test_names_given_by_an_iterator_hold_when_the_table_is_prepared_again():
    table, _ = numbers()
    table = table.assign(coin=list("ab") * 60, skipped=table["y"] * 2)
    table.loc[0, "x"] = 1e7
    analysis = covey.analyze(table, k=3, ignore=iter(["skipped"]))
    assert analysis.features == ["x", "y", "z"]
    assert "ignore=['skipped']" in analysis.reproduce

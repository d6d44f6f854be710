import numpy as np
import pytest

import covey
from covey.methods.registry import METHODS
from tests.workflow.tables import agreement, mixed, numbers


@pytest.mark.parametrize("method", METHODS)
def test_one_column_does_not_swamp_the_rest(method):
    table, groups = mixed()
    table["salary"] = np.random.default_rng(1).normal(30_000, 5000, len(table))
    found = covey.analyze(table, k=3, method=method)
    assert agreement(found.labels, groups) == 1
    assert found.shares.between(0.05, 0.3).all()
    assert found.shares.sum() == pytest.approx(1)
    assert any("share of the distance" in note for note in found.notes)


def test_shares_show_a_column_that_does_swamp_the_rest():
    table = numbers()[0].assign(x=lambda table: 1000 * table["x"])
    assert covey.analyze(table, k=2, scale="none").shares["x"] > 0.99

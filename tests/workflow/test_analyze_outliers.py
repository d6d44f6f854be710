"""`analyze` on tables with absurd values, and with far rows that are real."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import covey
from covey.methods.registry import METHODS
from tests.reference import shared_path
from tests.workflow.tables import agreement, numbers


@pytest.mark.parametrize("method", METHODS)
def test_a_far_row_takes_no_cluster(method):
    table, groups = numbers((50, 40))
    table.loc[90] = 1e7
    found = covey.analyze(table, k=2, method=method)
    assert agreement(found.labels[:90], groups) == 1
    assert found.outliers.tolist() == [False] * 90 + [True]
    assert found.labels.notna().all()
    assert found.profile.numbers["max"].max() < 20


@pytest.mark.parametrize(("method", "code"), [*product(METHODS, [999999]), ("auto", -9999)])
def test_codes_for_missing_are_flagged_and_form_no_cluster(method, code):
    table, groups = numbers()
    table["age"] = (40 + 2 * table.pop("z")).round()
    table.loc[:9, "age"] = code
    found = covey.analyze(table, k=range(2, 6), method=method)
    assert np.flatnonzero(found.outliers).tolist() == list(range(10))
    assert agreement(found.labels, groups) == 1


def test_a_small_cluster_is_found_beside_a_huge_one():
    rng = np.random.default_rng(0)
    values = np.r_[rng.normal(size=(50_000, 2)), rng.normal(60, size=(10, 2))]
    found = covey.analyze(values)
    small = found.labels.iloc[-1]
    assert np.flatnonzero(found.labels == small).tolist() == list(range(50_000, 50_010))
    assert not found.outliers.any()
    assert found.clusters.loc[small, ["precision", "recall"]].tolist() == [1, 1]
    assert found.clusters.loc[small, "jaccard"] > 0.75


def test_lost_decimal_points_are_named_and_leave_the_clusters_nearly_as_they_were():
    sound = pd.read_csv(shared_path("data/winequality-red.csv"))
    damaged, rows = sound.copy(), [142, 144, 467, 588, 821, 1114]
    damaged.loc[rows, "alcohol"] = 956666666666667
    found = covey.analyze(damaged, k=3)
    assert found.outliers[rows].all()
    assert "956666666666667 in row 142" in " ".join(found.notes)
    assert agreement(found.labels, covey.analyze(sound, k=3).labels.astype(int)) > 0.9

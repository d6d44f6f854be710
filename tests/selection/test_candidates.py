import numpy as np
import pytest

import covey
from covey import choose_k


def test_automatic_ks_go_on_while_the_table_holds_more_groups(blobs, quick):
    X, _ = blobs([25] * 25, [(8 * i, 8 * j) for i in range(5) for j in range(5)])
    assert quick(X, ks=None).best_k == 25
    assert "25 distinct groups" in quick(X).reason


def test_one_m_serves_a_whole_fuzzy_scan(rng, quick):
    X = rng.normal(scale=4, size=(6, 30)).repeat(20, axis=0) + rng.standard_normal((120, 30))
    selection = quick(X, covey.FuzzyCMeans(), range(2, 9))
    assert selection.best_k == 6
    assert selection.estimator.m == selection.estimator.m_
    assert selection.table[["pc", "pe", "mpc", "sil_f", "xb"]].notna().all(axis=None)


def test_a_scan_of_eight_rows_marks_what_is_undefined(rng):
    selection = choose_k(rng.standard_normal((8, 2)), ks=range(1, 11))
    assert selection.table.index.tolist() == list(range(1, 11))
    assert selection.table["silhouette"].loc[2:7].notna().all()
    assert selection.table["silhouette"].loc[[1, 9, 10]].isna().all()
    assert 2 <= selection.best_k < 8
    assert "k=1" in selection.undefined["silhouette"]
    assert selection.elbow[8] == pytest.approx(0)
    assert "8 distinct rows" in selection.notes[0]


def test_a_few_rows_seen_often_are_a_cluster_each():
    selection = choose_k(np.repeat([[0, 0], [5, 1], [2, 9]], 50, axis=0))
    assert selection.best_k == 3
    assert selection.labels.columns.tolist() == [2, 3]


def test_a_k_that_the_method_refuses_is_noted_and_the_others_are_tried(blobs, quick):
    selection = quick(blobs()[0], covey.SelfOrganizingMap(shape=(2, 2)))
    assert selection.best_k == 3
    assert "failed at k=5, 6" in " ".join(selection.notes)

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_circles

from benchmarks.quality.tables import UNCLUSTERED, unclustered
from covey import analyze, choose_k
from tests.reference import data_path


@pytest.mark.parametrize("family", UNCLUSTERED)
def test_a_table_without_clusters_gets_none(family, quick):
    assert [quick(unclustered(family, seed)).verdict for seed in range(2)] == ["none", "none"]


def test_a_fixed_k_does_not_make_noise_real(rng):
    selection = choose_k(rng.random((400, 2)), ks=4)
    assert selection.verdict == "none"
    assert "continuum" in selection.verdict_reason


def test_the_tail_of_a_large_skewed_lump_is_not_made_into_a_cluster(rng, quick):
    assert quick(rng.lognormal(size=(100_000, 2))).verdict == "none"


def test_copies_of_a_few_random_rows_are_no_evidence(rng, quick):
    assert (
        quick(rng.standard_normal((40, 3)).repeat(rng.integers(5, 30, 40), axis=0)).verdict
        == "none"
    )


def test_a_grid_is_real_though_its_columns_are_independent(blobs, quick):
    assert quick(blobs([60] * 4, [(0, 0), (0, 7), (7, 0), (7, 7)])[0]).verdict == "strong"


@pytest.mark.parametrize("n_noise_columns", [0, 3, 40])
def test_a_single_two_humped_column_is_real(n_noise_columns, blobs, quick):
    X, _ = blobs((150, 150), np.pad([[0], [6]], [(0, 0), (0, n_noise_columns)]))
    assert quick(X / X.std(axis=0)).verdict != "none"


def test_categories_that_agree_are_real():
    table = pd.DataFrame({"plan": list("aabc") * 40, "town": list("xxyz") * 40})
    selection = choose_k(table)
    assert (selection.best_k, selection.verdict) == (3, "strong")


@pytest.mark.parametrize(("distance", "grade"), [(8, "strong"), (3.6, "fair"), (1.5, "none")])
def test_the_grade_falls_as_groups_overlap(distance, grade, blobs, quick):
    assert quick(blobs((400, 400), [(0, 0), (distance, 0)])[0]).verdict == grade


def test_the_wrong_k_for_clear_groups_is_not_strong(blobs):
    selection = choose_k(blobs()[0], ks=8)
    assert selection.verdict == "weak"
    assert "3 distinct groups" in selection.verdict_reason


def test_k_means_on_two_rings_is_not_trusted(quick):
    assert (
        quick(make_circles(600, noise=0.03, factor=0.4, random_state=0)[0], ks=2).verdict == "weak"
    )


@pytest.mark.parametrize(
    ("name", "ks"), [("iris.csv", [3]), ("penguins.csv", [3]), ("mall-customers.csv", [5, 6])]
)
def test_well_known_tables_have_real_clusters(name, ks):
    analysis = analyze(data_path(name))
    assert analysis.k in ks
    assert analysis.verdict in ("strong", "fair")


def test_the_anemia_table_is_not_split_by_gender():
    analysis = analyze(data_path("anemia.csv"))
    assert analysis.table["Gender"].groupby(analysis.labels).nunique().eq(2).all()
    assert analysis.verdict in ("weak", "none")


def test_many_rows_show_two_gaussian_groups_whose_valley_is_shallow(blobs, quick):
    assert quick(blobs((2600, 1400), [(0, 0), (3, 0)])[0]).verdict in ("fair", "weak")


def test_clusters_that_leave_most_rows_out_are_not_strong(blobs):
    selection = choose_k(blobs((500, 500), [(0, 0), (12, 0)])[0], DBSCAN(0.5, min_samples=45))
    assert selection.best_k == 2
    assert selection.verdict == "weak"


@pytest.mark.parametrize("n_parts", [3, 4, 6])
def test_shares_that_add_up_to_one_are_one_lump(n_parts, rng, quick):
    assert quick(rng.dirichlet(np.ones(n_parts), 600)).verdict == "none"


@pytest.mark.parametrize("n_bands", [2, 4])
def test_bands_cut_from_a_number_do_not_make_its_lump_real(n_bands, rng, quick):
    age = rng.standard_normal(500)
    band = pd.qcut(age, n_bands, labels=False).astype(str)
    assert quick(pd.DataFrame({"age": age, "band": band})).verdict == "none"


def test_a_pile_of_zeros_at_the_end_of_a_slope_is_one_lump(rng, quick):
    assert quick(rng.exponential(size=(600, 3)) * (rng.random((600, 3)) < 0.6)).verdict == "none"


def test_few_evenly_spread_rows_seldom_pass_for_groups(rng, quick):
    tables = [rng.random((n, p)) for n in range(20, 140, 10) for p in (1, 1, 2, 4)]
    assert np.mean([quick(X, ks=range(2, 5)).verdict == "none" for X in tables]) >= 0.95

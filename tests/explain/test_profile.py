import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import covey
from covey.explain.profile import profile_typed
from covey.table.roles import assign_roles
from tests.reference import data_path


@pytest.fixture(scope="module")
def penguins():
    table = pd.read_csv(data_path("penguins.csv"))
    return table.drop(columns="species"), table["species"]


def test_figures_are_those_of_the_observed_values(penguins):
    table, species = penguins
    found = covey.profile(table, species)
    by_species = table.groupby(species)
    assert_allclose(found.numbers.loc["body_mass"][:3], by_species["body_mass"].describe())
    assert_allclose(found.numbers.loc[("body_mass", "all")], table["body_mass"].describe())
    shares = pd.crosstab(table["sex"], species, normalize="columns")
    assert_allclose(found.levels.loc["sex"].iloc[:, :3], shares)
    assert found.sizes.to_dict() == {"Adelie": 152, "Chinstrap": 68, "Gentoo": 124}


def test_importance_is_the_share_of_variance_between_clusters(penguins):
    table, species = penguins
    found = covey.profile(table, species)

    def between(cells):
        cells = cells.dropna().astype(float)
        means = cells.groupby(species).transform("mean")
        return np.sum(means.var()) / np.sum(cells.var())

    assert found.importance["bill_len"] == pytest.approx(between(table["bill_len"]))
    assert found.importance["island"] == pytest.approx(between(pd.get_dummies(table["island"])))
    assert found.importance.is_monotonic_decreasing
    assert found.importance.index[-1] == "sex"
    mass = table["body_mass"]
    gaps = (mass.groupby(species).mean() - mass.mean()) / mass.std(ddof=0)
    assert_allclose(found.contrasts["body_mass"], gaps)


def test_rows_without_a_label_count_nowhere():
    table = {"x": [1.5, 2.5, 1000.0, 9.5, 10.5, 2000.0]}
    found = covey.profile(table, pd.array([0, 0, -1, 1, 1, None], dtype="Int64"))
    assert found.numbers.loc["x", "mean"].to_dict() == {0: 2, 1: 10, "all": 6}


def test_weights_equal_repeated_rows(penguins):
    table, species = penguins
    labels, clusters = species.factorize()
    weights = np.random.default_rng(0).integers(4, size=len(table))
    rows, roles = np.repeat(np.arange(len(table)), weights), assign_roles(table)
    weighted = profile_typed(table, roles, labels, clusters, weights=weights.astype(float))
    repeated = profile_typed(table.iloc[rows], roles, labels[rows], clusters)
    for part in "numbers", "levels", "contrasts":
        assert_frame_equal(getattr(weighted, part), getattr(repeated, part))


def test_dates_are_profiled_and_identifiers_are_not():
    table = covey.read_table(data_path("customers.csv"))
    found = covey.profile(table, np.arange(600) // 300)
    assert found.dates.loc[("joined", 0), "max"] == table["joined"][299]
    assert "customer_id" not in found.importance
    assert "joined" not in " ".join(found.names)


def test_rare_levels_are_pooled_and_nothing_wraps():
    codes = np.arange(140_000) // 2
    table = pd.DataFrame({"code": pd.Categorical(codes), "x": codes % 300 + 0.5})
    found = covey.profile(table, codes % 300, roles={"code": "category"})
    assert len(found.levels) == 200
    assert_allclose(found.levels.sum(), 1)
    assert found.names.is_unique
    assert (found.rules["precision"] == 1).all()


def test_a_column_that_is_blank_in_one_cluster_is_profiled_in_the_others():
    table = {"x": [1.5, 2.5, 7.5, 8.5], "y": [1.5, 3.5, None, None], "c": ["a", "b", None, None]}
    found = covey.profile(table, [0, 0, 1, 1], roles={"c": "category"})
    assert found.numbers.loc["y", "count"].tolist() == [2, 0, 2]
    assert found.names.tolist() == ["Low x", "High x"]


def test_a_column_with_no_value_is_not_profiled():
    table = {"x": [1.5, 2.5, 7.5, 8.5], "c": [None] * 4}
    found = covey.profile(table, [0, 0, 1, 1], roles={"c": "category"})
    assert found.importance.index.tolist() == ["x"]


def test_one_cluster_explains_nothing_and_a_lone_row_is_typical():
    table = {"x": [1.5, 2.5, 7.5]}
    assert covey.profile(table, [0, 0, 0]).importance.tolist() == [0]
    assert len(covey.profile(table, [0, 1, 2]).typical) == 3
    assert "Profile of 3 clusters" in repr(covey.profile(table, [0, 1, 2]))


@pytest.mark.parametrize(("labels", "message"), [([0, 1], "3 rows"), ([-1] * 3, "no cluster")])
def test_unusable_labels_are_refused(labels, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.profile({"x": [1.5, 2.5, 7.5]}, labels)


def test_a_series_of_labels_is_matched_by_its_index():
    table = pd.DataFrame({"x": [1.5, 2.5, 9.5, 10.5]}, index=[*"abcd"])
    found = covey.profile(table, pd.Series({"d": 1, "a": 0, "c": 1, "b": 0}))
    assert found.numbers.loc["x", "mean"].to_dict() == {0: 2, 1: 10, "all": 6}


def test_dates_can_be_profiled_as_levels():
    table = {"day": pd.to_datetime(["2024-01-02", "2024-01-01"] * 3)}
    found = covey.profile(table, [0, 1] * 3, roles={"day": "category"})
    assert found.levels[0].tolist() == [0, 1]


def test_a_cluster_cannot_pass_for_the_whole_table():
    with pytest.raises(covey.CoveyError, match="'all' stands for the whole table"):
        covey.profile({"x": [1.5, 2.5, 9.5]}, ["all", "all", "some"])

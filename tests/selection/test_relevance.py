import numpy as np
import pandas as pd
import pytest

from covey import analyze
from covey.selection.relevance import unrelated_categories
from covey.table.matrix import as_matrix


def unrelated(table, **options):
    return unrelated_categories(as_matrix(pd.DataFrame(table)), **options)


def test_only_the_coin_flip_is_unrelated(blobs, rng):
    X, groups = blobs()
    table = pd.DataFrame(X).assign(plan=groups.astype(str), coin=rng.random(len(X)) < 0.5)
    assert unrelated(table.mask(rng.random(table.shape) < 0.1)) == ["coin"]


def test_a_category_tied_to_the_spread_of_a_number_is_related(rng):
    wide = rng.random(400) < 0.5
    assert unrelated({"x": rng.normal(scale=1 + 4 * wide), "wide": wide}) == []


def test_a_significant_but_slight_tie_is_not_enough(rng):
    coin = rng.random(20_000) < 0.5
    assert unrelated({"x": rng.normal(0.3 * coin), "coin": coin}) == ["coin"]


def test_copies_do_not_turn_chance_into_a_tie(rng):
    table = pd.DataFrame(rng.random((40, 3))).assign(coin=rng.choice(list("abcd"), 40))
    assert unrelated(pd.concat([table] * 25)) == ["coin"]


def test_a_perfect_tie_in_a_tiny_table_is_kept():
    assert unrelated({"income": [21, 24, 22, 25, 81, 86, 83], "plan": list("aaaabbb")}) == []


def test_rows_of_no_weight_make_no_tie(rng):
    coin, counts = rng.random(600) < 0.5, np.arange(600) < 300
    table = {"x": rng.normal(9 * (coin & ~counts)), "coin": coin}
    assert unrelated(table) == []
    assert unrelated(table, sample_weight=counts) == ["coin"]


@pytest.mark.parametrize("n_columns", [1, 3])
def test_something_is_always_left_to_cluster(n_columns, rng):
    assert unrelated(rng.choice(list("abc"), (300, n_columns))) == []


@pytest.mark.parametrize("follows_the_groups", [False, True])
def test_the_dummies_of_one_category_do_not_bear_each_other_out(follows_the_groups, blobs, rng):
    X, groups = blobs()
    dummies = pd.get_dummies(groups if follows_the_groups else rng.permutation(groups), "is")
    analysis = analyze(pd.DataFrame(X, columns=["x", "y"]).join(dummies.astype(int)))
    assert analysis.k == 3
    assert len(analysis.features) == (5 if follows_the_groups else 2)


@pytest.mark.parametrize("n_cities", [2, 6, 90])
def test_a_city_and_its_state_do_not_bear_each_other_out(n_cities, blobs, rng):
    X, _ = blobs()
    cities = rng.integers(n_cities, size=len(X))
    places = {"city": cities.astype(str), "state": (cities % 4).astype(str)}
    assert unrelated(pd.DataFrame(X).assign(**places)) == ["city", "state"]


def test_a_code_beside_its_label_is_no_second_witness(rng):
    male = rng.integers(2, size=400)
    table = pd.DataFrame(rng.normal(size=(400, 3)) + np.outer(male, [1, 0, 0]))
    analysis = analyze(table.assign(sex=np.array(["F", "M"])[male], sex_code=male + 1))
    assert {"sex", "sex_code"} < set(analysis.features)
    assert analysis.verdict == "none"


def test_categories_that_agree_exactly_are_the_finding_if_there_is_little_else(rng):
    groups = rng.integers(3, size=300)
    table = {name: np.array(list(name))[groups] for name in ("abc", "xyz", "uuv")}
    analysis = analyze(pd.DataFrame(table))
    assert (analysis.k, analysis.verdict) == (3, "strong")


@pytest.mark.parametrize(
    ("values", "expected"), [([12, 24, 60], ["term"]), ([36, 60], ["term"]), ([1, 2, 4, 5], [])]
)
def test_a_number_in_a_few_lumps_is_tested_as_a_category_is(values, expected, blobs, rng):
    X, groups = blobs()
    table = pd.DataFrame(X).assign(term=rng.choice(values, len(X)), fee=np.take([5, 9, 50], groups))
    assert unrelated(table) == expected


@pytest.mark.parametrize("values", [[0, 10], [1, 2, 3, 7, 8, 9]])
def test_a_number_in_lumps_stays_if_nothing_else_shows_groups(values, rng):
    assert unrelated({"noise": rng.normal(size=300), "score": rng.choice(values, 300)}) == []


@pytest.mark.parametrize(("yes", "no"), [("x", None), ("Yes", "No")])
def test_the_options_of_a_single_choice_do_not_bear_each_other_out(yes, no, blobs, rng):
    X, _ = blobs()
    choices = rng.integers(3, size=len(X))
    options = {f"option {j}": np.where(choices == j, yes, no) for j in range(3)}
    assert analyze(pd.DataFrame(X, columns=["x", "y"]).assign(**options)).features == ["x", "y"]


def test_four_columns_about_a_place_do_not_outvote_two_that_show_groups(blobs, rng):
    X, _ = blobs()
    cities = rng.integers(8, size=len(X))
    places = {f"place {n}": (cities // n).astype(str) for n in (1, 2, 3, 4)}
    assert unrelated(pd.DataFrame(X).assign(**places)) == list(places)


def test_a_column_that_is_left_out_flags_no_outlier(blobs, rng):
    X, _ = blobs()
    smoker = np.r_[[9] * 10, rng.integers(1, 3, len(X) - 10)]
    analysis = analyze(pd.DataFrame(X, columns=["x", "y"]).assign(smoker=smoker))
    assert (analysis.features, analysis.outliers.sum()) == (["x", "y"], 0)


@pytest.mark.parametrize("n_cities", [6, 20])
def test_numbers_looked_up_by_an_unrelated_category_go_with_it(n_cities, rng):
    cities = rng.integers(n_cities, size=300)
    population, rent = rng.lognormal(size=(2, n_cities))[:, cities]
    table = pd.DataFrame(rng.normal(size=(300, 3)))
    table = table.assign(city=cities.astype(str), population=population, rent=rent)
    assert unrelated(table) == ["city", "population", "rent"]


def test_a_count_stays_when_a_flag_made_from_it_goes(blobs, rng):
    X, _ = blobs()
    children = rng.poisson(1, len(X))
    assert unrelated(pd.DataFrame(X).assign(children=children, parent=children > 0)) == ["parent"]


def test_two_categories_that_only_agree_with_each_other_yield_to_groups_in_numbers(blobs, rng):
    X, _ = blobs()
    married = rng.random(len(X)) < 0.5
    pair = {"married": married, "owner": married ^ (rng.random(len(X)) < 0.2)}
    assert unrelated(pd.DataFrame(X).assign(**pair)) == ["married", "owner"]
    assert unrelated(pd.DataFrame(rng.normal(size=X.shape)).assign(**pair)) == []


def test_three_exact_markers_are_the_finding_beside_noise(rng):
    markers = {name: np.array(list(name))[np.arange(300) % 3] for name in ("abc", "xyz", "uvw")}
    analysis = analyze(pd.DataFrame(rng.normal(size=(300, 2))).assign(**markers))
    assert (analysis.k, analysis.verdict) == (3, "strong")


def test_a_rounded_number_with_several_humps_stays(blobs, rng):
    X, _ = blobs()
    assert unrelated(pd.DataFrame(X).assign(t=rng.choice([0, 1, 10, 11, 20, 21], len(X)))) == []

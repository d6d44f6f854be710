import numpy as np
import pandas as pd

import covey


def names(centers, columns, sizes=40):
    labels = np.repeat(np.arange(len(centers)), sizes)
    noise = np.random.default_rng(0).normal(scale=0.1, size=(len(labels), len(columns)))
    table = pd.DataFrame(np.array(centers)[labels] + noise, columns=columns)
    return covey.profile(table, labels).names.tolist()


def test_a_name_gives_the_traits_that_stand_out_and_leaves_out_noise():
    found = names([[9, -3, 0], [-3, 9, 0], [0, 0, 0]], ["annual_income", "spending", "noise"])
    assert found[:2] == ["High annual income, low spending", "High spending, low annual income"]


def test_clusters_along_one_column_are_told_apart_by_degree():
    found = names([[-8], [-4], [0], [4], [8]], ["x"])
    assert found == ["Very low x", "Low x", "Average x", "High x", "Very high x"]


def test_a_unit_is_left_out_unless_it_tells_two_columns_apart():
    assert names([[0], [5]], ["Income (k$)"]) == ["Low Income", "High Income"]
    assert names([[0, 0], [5, 0]], ["arm (left)", "arm (right)"])[0] == "Low arm (left)"


def test_a_large_cluster_is_compared_with_the_other_rows():
    assert names([[0], [5]], ["spend"], sizes=[950, 50]) == ["Low spend", "High spend"]


def test_a_category_is_named_by_the_level_that_most_of_the_cluster_holds():
    found = covey.profile({"plan": ["Plus"] * 9 + ["Basic"] * 11}, [0] * 10 + [1] * 10)
    assert found.names.tolist() == ["Plan: Plus", "Plan: Basic"]


def test_names_are_short_and_different_even_when_clusters_are_alike():
    found = names([[0, 0]] * 12, ["a very long\nname " * 9, "y"])
    assert len(set(found)) == 12
    assert max(map(len, found)) < 70


def test_long_names_that_begin_alike_stay_apart():
    question = "How satisfied were you, all in all, with the "
    rng, groups = np.random.default_rng(0), np.repeat([0, 1, 2], 20)
    answers = rng.normal(size=(60, 2)) + 9 * np.eye(3)[groups, :2]
    table = pd.DataFrame(answers, columns=[question + "price", question + "delivery"])
    first, second, _ = covey.profile(table, groups).names
    assert first.split(",")[0].endswith("price")
    assert second.split(",")[0].endswith("delivery")


def test_a_few_filled_cells_do_not_name_a_cluster():
    table = pd.DataFrame(
        {
            "age": [20] * 50 + [60] * 50,
            "loan": [900, 950, *[None] * 48, *range(50)],
            "reason": ["fraud", "fraud", *[None] * 48, *["price"] * 50],
        }
    )
    assert covey.profile(table, np.repeat([0, 1], 50)).names[0] == "Low age"

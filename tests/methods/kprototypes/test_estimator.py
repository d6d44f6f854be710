import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.tables import mixed, overlapping
from covey import CoveyError, KMeans, KPrototypes
from tests.reference import assert_matches, case_table, cases

pytestmark = pytest.mark.kernels


def skips_blanks(case):
    return not case["params"].get("missing", "").startswith("imp.")


def fit_case(case):
    params, table = case["params"], case_table(case)
    if "extra_column" in params:
        table["extra"] = pd.Categorical(params["extra_column"])
    if params.get("missing") == "yes":
        table = table.dropna()
    start = pd.DataFrame(params["init"], columns=table.columns)
    for name, cells in table.select_dtypes("category").items():  # R's levels are all text.
        start[name] = start[name].astype(cells.cat.categories.dtype)
    model = KPrototypes(params["k"], gamma=params.get("lambda"), metric=params["type"], init=start)
    return model.fit(table), table


@pytest.mark.parametrize(
    "case", cases("kprototypes", "kproto", where=skips_blanks) + cases("tutorials", "kproto")
)
def test_a_fit_from_given_prototypes_matches_r(case):
    (model, table), expected = fit_case(case), case["expected"]
    assert_array_equal(model.labels_, np.array(expected["labels"])[table.index])
    assert_array_equal(model.sizes_, expected["sizes"])
    assert_matches(model.within_, expected["within"], case)
    assert_matches(model.inertia_, expected["total_within"], case)
    if "lambda" in expected:
        assert_matches(model.gamma_, expected["lambda"], case)
    for (_, ours), theirs in zip(
        model.prototypes_.items(), zip(*expected["prototypes"], strict=True), strict=True
    ):
        if ours.dtype == "category":
            assert list(map(str, ours)) == list(map(str, theirs))
        else:
            assert_matches(ours, theirs, case)
    if "distances" in expected and case["params"]["missing"] == "no":
        distances = model.transform(table.iloc[expected["sample_rows"]])
        shown = ~np.isnan(distances)
        power = 2 if case["params"]["type"] == "huang" else 1
        assert_matches(distances[shown] ** power, np.array(expected["distances"])[shown], case)


@pytest.mark.parametrize("case", cases("kprototypes", "lambdaest"))
def test_gamma_is_clustmixtypes_lambda(case):
    model = KPrototypes(2, n_init=1, random_state=0).fit(case_table(case))
    assert_matches(model.gamma_, case["expected"]["variants"][0]["lambda"], case)


@pytest.mark.parametrize(
    "case", cases("tutorials", "kproto", where=lambda c: c["id"] == "mall-kproto")
)
def test_summary_matches_the_tutorial(case):
    summary = fit_case(case)[0].summary()
    assert_matches(summary["Column Age"], case["expected"]["summary_age"], case)
    assert_matches(summary["Column Genre"], case["expected"]["gender_shares"], case)


@pytest.mark.parametrize("case", cases("tutorials", "kproto_prototype"))
def test_one_prototype_holds_means_and_modes(case):
    prototypes = KPrototypes(1, random_state=0).fit(case["params"]["rows"]).prototypes_
    assert prototypes.iloc[0].tolist() == case["expected"]["prototype"]


def test_with_only_numbers_it_is_k_means():
    X = overlapping(300, 3, 4)
    assert_array_equal(
        KPrototypes(4, init=X[:4]).fit(X).labels_, KMeans(4, init=X[:4]).fit(X).labels_
    )


@pytest.mark.parametrize("algorithm", ["batch", "online"])
def test_with_only_categories_it_is_k_modes(algorithm):
    table = mixed(400, 1, 5, 3).iloc[:, 1:]
    model = KPrototypes(3, algorithm=algorithm, random_state=0).fit(table)
    modes = table.groupby(model.labels_).agg(lambda cells: cells.mode()[0])
    assert_array_equal(model.prototypes_, modes)
    assert model.inertia_ == (table.to_numpy() != modes.to_numpy()[model.labels_]).sum()


def test_gamma_by_name_leaves_the_other_columns_at_their_defaults():
    table = mixed(100, 1, 2, 2)
    estimate = KPrototypes(random_state=0).fit(table).gamma_
    model = KPrototypes(gamma={"category 1": 9}, random_state=0).fit(table)
    assert_allclose(model.gamma_, [1, estimate, 9])
    with pytest.raises(CoveyError, match="Did you mean 'category 1'"):
        KPrototypes(gamma={"catgory 1": 9}).fit(table)


def test_every_kind_of_column_works_and_keeps_its_levels():
    table = pd.DataFrame(
        {
            "both": [1, "a", 1, "a"],
            "count": pd.array([1, 9, None, 8], dtype="Int64"),
            "flag": [True, False, True, False],
            "code": [-1, 1, -1, 1],
            "arrow": pd.array(["x", "y", "x", None], dtype="string[pyarrow]"),
        }
    )
    model = KPrototypes(categorical=["code"], init=table[:2]).fit(table)
    assert model.prototypes_.to_numpy().tolist() == [
        [1, 1.0, True, -1, "x"],
        ["a", 8.5, False, 1, "y"],
    ]


def test_seventy_thousand_levels_do_not_wrap():
    table = pd.DataFrame({"code": [*range(70_000), 69_999], "x": np.arange(70_001.0)})
    model = KPrototypes(categorical=["code"], n_init=1, random_state=0).fit(table)
    assert model.prototypes_["code"][model.labels_[-1]] == 69_999


def test_an_unseen_level_matches_no_prototype():
    table = pd.DataFrame({"plan": list("aabb"), "x": [0, 0, 3, 3]})
    model = KPrototypes(gamma=16, init=table[1:3]).fit(table)
    assert_allclose(model.transform(pd.DataFrame({"plan": ["z"], "x": [0]})), [[4, 5]])


@pytest.mark.parametrize("metric", ["huang", "gower"])
def test_thirty_rows_with_one_skewed_number_fill_every_cluster_at_every_k(metric):
    table = mixed(30, 1, 2, 2).assign(**{"number 0": np.exp(np.arange(30) / 2)})
    for k in range(2, 13):
        assert len(set(KPrototypes(k, metric=metric, random_state=0).fit_predict(table))) == k


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metric": "gower", "algorithm": "online"}, "Use algorithm='batch'"),
        ({"gamma": [1, 2]}, "2 weights, but there are 3 columns"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(CoveyError, match=message):
        KPrototypes(**options).fit(mixed(30, 1, 2, 2))

import numpy as np
import pandas as pd
import pytest

from covey.errors import CoveyError
from covey.table.conform import conform
from covey.table.read import read_table
from covey.table.roles import assign_roles
from tests.reference import data_path
from tests.table.columns import N, role_of


@pytest.mark.parametrize(
    ("file", "not_numbers"),
    [
        ("abcd.csv", {"Titik": "identifier"}),
        ("abcdef.csv", {"Titik": "identifier"}),
        ("anemia.csv", {"Gender": "category", "Result": "category"}),
        ("customers.tsv", {"ID": "identifier"}),
        ("iris.csv", {"Species": "category"}),
        ("mall-customers.csv", {"CustomerID": "identifier", "Genre": "category"}),
        ("penguins.csv", dict.fromkeys(["species", "island", "sex"], "category")),
        ("utilities.csv", {"Company": "identifier"}),
        ("winequality-red.csv", {}),
    ],
)
def test_real_tables_need_no_options(file, not_numbers):
    roles = assign_roles(read_table(data_path(file)))
    assert {name: role.kind for name, role in roles.items() if role.kind != "number"} == not_numbers


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", [0, 1], "category"),
        ("x", [0, 1, np.nan], "category"),
        ("sex", [1, 2], "category"),
        ("visits", [1, 2], "number"),
        ("x", [True, False], "category"),
        ("x", ["007", "012"], "category"),
        ("x", ["Basic", "Plus", "Premium"], "category"),
        ("region code", [11, 12, 40], "category"),
        ("x", ["High", "low", "Medium"], "ordered"),
        ("Store", [1, 2, 3, 7], "category"),
        ("x", ["Jan-24", "Feb-24", "03/2024"], "date"),
        ("ts", 1_700_000_000 + 60 * np.arange(N), "date"),
        ("x", [5], "constant"),
        ("x", [np.nan], "constant"),
        ("x", ["9:30", "14:05"], "date"),
        ("x", 20240101 + np.arange(20), "date"),
        ("x", 202301 + np.arange(20) % 12, "date"),
        ("joined", [45116, 45478], "date"),
        ("x", [f"It was quite good, visit {i}" for i in range(N)], "text"),
    ],
)
def test_each_kind_is_recognised(name, cells, kind):
    assert role_of(name, cells).kind == kind


def test_an_almost_empty_column_is_set_aside():
    assert not role_of("remark", ["check", "odd", *[None] * (N - 2)]).is_feature
    sparse = role_of("x", [1.5, 7.25, *[np.nan] * (N - 2)])
    assert (sparse.is_feature, sparse.reason) == (False, "it is blank in all but 2 rows")


def test_earlier_results_are_set_aside_but_a_users_own_confidence_is_not():
    names = [
        "confidence",
        "cluster",
        "cluster_name",
        "confidence_2",
        "outlier",
        "membership_0",
        "x",
    ]
    roles = assign_roles(pd.DataFrame({name: [0, 2, 1, 2] for name in names}))
    assert [name for name, role in roles.items() if role.is_feature] == ["confidence", "x"]


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"Plna": "text"}, "Did you mean 'plan'"),
        ({"plan": "numeric"}, "Use one of: number"),
        ({"plan": ["a"]}, "must also list 'b'"),
        ({"plan": ["a", "b", "A"]}, "repeats"),
        ({"plan": "number"}, "holds no numbers"),
        (["plan"], "must map"),
    ],
)
def test_a_bad_role_is_explained(roles, message):
    table = pd.DataFrame({"plan": ["a", "b"]})
    with pytest.raises(CoveyError, match=message):
        conform(table, assign_roles(table, roles))


def test_codes_and_dates_can_be_made_numbers():
    table = pd.DataFrame({"n": ["007", "010"], "day": pd.to_datetime(["1970-01-02", "1970-01-04"])})
    numbers, _ = conform(table, assign_roles(table, {"n": "number", "day": "number"}))
    assert numbers.to_dict("list") == {"n": [7, 10], "day": [1, 3]}


@pytest.mark.parametrize(
    "style", ["%Y/%m/%d %I:%M:%S %p GMT+1", "%a %b %d %H:%M:%S %Y", "%Y-%m-%d 오후 %I:%M"]
)
def test_a_time_stamp_in_any_style_is_a_date(style):
    moments = pd.date_range("2024-01-01", periods=4).repeat(5)
    assert role_of("q", moments.strftime(style)).kind == "date"


def test_dates_of_doubtful_order_cannot_be_made_numbers():
    table = pd.DataFrame({"day": ["01/02/2024", "03/04/2024"]})
    with pytest.raises(CoveyError, match="dayfirst"):
        conform(table, assign_roles(table, {"day": "number"}))

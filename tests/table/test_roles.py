import numpy as np
import pandas as pd
import pytest

from covey.errors import CoveyError
from covey.table.conform import conform
from covey.table.read import read_table
from covey.table.roles import assign_roles
from tests.reference import data_path

N = 120
RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=N)


def role_of(name, cells, *, first=True, copies=1):
    columns = {name: np.resize(cells, N) if len(cells) < N else cells, "noise": NOISE}
    table = pd.DataFrame(columns).iloc[:, :: 1 if first else -1]
    return assign_roles(pd.concat([table] * copies))[name]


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


IDENTIFIERS = {
    "running": np.arange(1, N + 1),
    "shuffled": RNG.permutation(N) + 1000,
    "gappy": np.sort(RNG.choice(N + 20, N, replace=False)),
    "account": RNG.integers(10**9, 10**10, N),
    "storeId": RNG.integers(9, size=N),
    "Invoice No.": RNG.choice(10**6, N, replace=False),
    "zip code": RNG.integers(10_000, 10_010, N),
    **{
        name: np.resize(RNG.integers(10_000, 99_999, N // 3), N)
        for name in ("Kundennr", "InvoiceNo", "empid", "Customer", "zip_code_prefix", "CEP")
    },
    "Unnamed: 0": np.arange(N) % 50,
    "postcode": ["SW1A 1AA", "M1 1AE", "B33 8TH"],
    "padded": [f"{i % 40:05}" for i in range(N)],
    "who": [f"Ann Lee{i % 110}" for i in range(N)],
    "contact": [f"u{i % 9}@example.org" for i in range(N)],
}


@pytest.mark.parametrize("name", IDENTIFIERS)
@pytest.mark.parametrize(("first", "copies"), [(True, 1), (False, 1), (True, 3)])
def test_an_identifier_is_recognised_anywhere_and_in_repeated_rows(name, first, copies):
    assert role_of(name, IDENTIFIERS[name], first=first, copies=copies).kind == "identifier"


MEASUREMENTS = {
    "sorted": np.sort(RNG.normal(size=N)),
    "different": np.sort(RNG.choice(90_000, N, replace=False)) + 10_000,
    "steps": np.arange(N) * 5,
    "age": np.arange(N),
    "revenue": RNG.integers(10**9, 10**10, N),
    "vast": RNG.uniform(1, 9, N) * 1e17,
    "number of children": [0, 1, 2, 3],
    "phone": [0, 4, 9],
    "paid": [10, 25, 70],
    "price index": RNG.choice(9000, N, replace=False),
    **dict.fromkeys(
        ["lipid", "lines of code", "Reynolds number", "clicks_at_launch", "time", "items_per_id"],
        np.arange(N) ** 2 + 20_000,
    ),
    "grid": np.arange(N) // 6,
}


@pytest.mark.parametrize("name", MEASUREMENTS)
def test_a_measurement_stays_though_sorted_or_all_different(name):
    assert role_of(name, MEASUREMENTS[name]).kind == "number"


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


def test_a_numbering_that_starts_again_identifies_only_as_the_first_column():
    assert role_of("index", np.arange(50)).kind == "identifier"
    assert role_of("week number", np.arange(50), first=False).kind == "number"


def test_an_almost_empty_column_is_set_aside():
    assert not role_of("remark", ["check", "odd", *[None] * (N - 2)]).is_feature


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
    ("cells", "role", "levels"),
    [
        (["b", "a", "c"], ["c", "a", "b", "d"], ("c", "a", "b", "d")),
        (["13-20", "9-12", "<9", "21+"], "ordered", ("<9", "9-12", "13-20", "21+")),
        (["agree", "disagree"], "ordered", ("disagree", "agree")),
        ([10, 2, 5], "ordered", (2, 5, 10)),
        (pd.Categorical(["a", "z"], ["z", "m", "a"], ordered=True), "ordered", ("z", "m", "a")),
    ],
)
def test_an_order_is_given_or_worked_out(cells, role, levels):
    assert assign_roles(pd.DataFrame({"x": cells}), {"x": role})["x"].levels == levels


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
    ("name", "step"), [("year", 1), ("Jahr", 1), ("n_order", 3), ("Número de habitantes", 3)]
)
def test_years_and_counts_are_numbers_though_all_different(name, step):
    assert role_of(name, 1900 + step * np.arange(N)).kind == "number"


@pytest.mark.parametrize("name", ["N° client", "Número de cliente", "고객번호", "会员编号", "Bib"])
def test_numberings_in_other_words_are_identifiers(name):
    assert role_of(name, [i * i + 10 for i in range(N)]).kind == "identifier"


@pytest.mark.parametrize(
    "levels",
    [
        ("Under 18", "18-24", "25 to 34", "65+"),
        ("$0-$9,999", "$10,000-$49,999", "Over $50,000"),
        ("0", "1", "2", "3+"),
        ("1 - Poor", "2", "3", "4 - Excellent"),
    ],
)
def test_bands_and_numbered_steps_are_ordered(levels):
    assert role_of("q", levels[::-1] * 5).levels == levels


@pytest.mark.parametrize(
    "levels", [("1-0", "2-1", "0-0"), ("1 - North", "2 - East", "3 - West"), ("01", "02", "03")]
)
def test_scores_and_codes_are_not_ordered(levels):
    assert role_of("q", levels * 5).kind == "category"


@pytest.mark.parametrize(
    "style", ["%Y/%m/%d %I:%M:%S %p GMT+1", "%a %b %d %H:%M:%S %Y", "%Y-%m-%d 오후 %I:%M"]
)
def test_a_time_stamp_in_any_style_is_a_date(style):
    moments = pd.date_range("2024-01-01", periods=4).repeat(5)
    assert role_of("q", moments.strftime(style)).kind == "date"


def test_amounts_in_an_unknown_currency_are_not_called_identifiers():
    assert "unknown signs" in role_of("q", [f"S/ {i}.50" for i in range(N)]).reason

import numpy as np
import pytest

from tests.table.columns import N, role_of

RNG = np.random.default_rng(0)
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


def test_a_numbering_that_starts_again_identifies_only_as_the_first_column():
    assert role_of("index", np.arange(50)).kind == "identifier"
    assert role_of("week number", np.arange(50), first=False).kind == "number"


@pytest.mark.parametrize(
    ("name", "step"), [("year", 1), ("Jahr", 1), ("n_order", 3), ("Número de habitantes", 3)]
)
def test_years_and_counts_are_numbers_though_all_different(name, step):
    assert role_of(name, 1900 + step * np.arange(N)).kind == "number"


@pytest.mark.parametrize("name", ["N° client", "Número de cliente", "고객번호", "会员编号", "Bib"])
def test_numberings_in_other_words_are_identifiers(name):
    assert role_of(name, [i * i + 10 for i in range(N)]).kind == "identifier"


def test_amounts_in_an_unknown_currency_are_not_called_identifiers():
    assert "unknown signs" in role_of("q", [f"S/ {i}.50" for i in range(N)]).reason


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("q", 10**11 + 7 * np.arange(N) ** 4, "long codes of one length"),
        ("q", [f"Ann{i % 70}" for i in range(N)], "most rows have a value of their own"),
        ("customer name", [f"Ann{i % 59}" for i in range(N)], "many different names"),
    ],
)
def test_an_identifier_known_by_its_cells_says_how(name, cells, reason):
    role = role_of(name, cells, first=False)
    assert role.kind == "identifier"
    assert reason in role.reason


def test_takings_of_one_length_are_no_codes():
    takings = np.random.default_rng(0).integers(10**8, 10**9, N)
    assert role_of("gross_us", takings, first=False).kind == "number"

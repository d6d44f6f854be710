"""`analyze` on columns of every type and role."""

from itertools import product

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import covey
from covey.methods.registry import METHODS
from tests.workflow.tables import agreement, mixed

TYPES = {
    "integers": lambda table: (table[["x", "y"]] * 10).astype(int),
    "text": lambda table: table[["city", "plan"]],
    "booleans": lambda table: table[["x", "y", "z"]] > 5,
    "nullable": lambda table: table.convert_dtypes(),
    "arrow": lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
    "mixed cells": lambda table: table.assign(plan=[1 if p == "Plus" else "a" for p in table.plan]),
    "ordered": lambda table: table.astype({"plan": pd.CategoricalDtype(["Basic", "Plus"], True)}),
    "tiny": lambda table: table[["x", "y", "z"]] * 1e-12,
    "offset": lambda table: table[["x", "y", "z"]] / 10 + 1e9,
}


# Methods see only the encoded table, which differs in kind only when no number is left.
@pytest.mark.parametrize(
    ("kind", "method"), [*product(TYPES, ["auto"]), *product(["text", "integers"], METHODS)]
)
def test_columns_of_any_type_give_the_same_groups(kind, method):
    table, groups = mixed()
    assert agreement(covey.analyze(TYPES[kind](table), k=3, method=method).labels, groups) == 1


def test_identifiers_stay_out_of_the_distance_and_intact_in_the_output(tmp_path):
    table, _ = mixed()
    table["number"] = range(1, 121)
    table["name"] = [
        f"Ana {chr(65 + row % 26)}{'ao'[row % 2] * (1 + row // 26)}" for row in range(120)
    ]
    table["mail"] = table["id"] + "@example.org"
    found = covey.analyze(table, k=3)
    found.write_labeled(tmp_path / "out.csv")
    assert found.features == ["city", "x", "y", "z", "plan"]
    kept = ["id", "number", "name", "mail"]
    assert_frame_equal(pd.read_csv(tmp_path / "out.csv", dtype=str)[kept], table[kept].astype(str))


def test_columns_that_are_not_clustered_are_still_profiled():
    found = covey.analyze(mixed()[0], k=3, ignore=["z", "plan"])
    assert found.features == ["city", "x", "y"]
    assert {"z", "plan"} < set(found.profile.importance.index)
    assert "z" not in " ".join(found.profile.rules["rule"]).split()

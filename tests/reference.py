"""R's answers and the tables they were computed on.

Cases and tables that may be redistributed live in the project. The others are read from a
`shared` folder beside it, and their tests skip when it is absent.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.tables import SHARED

PROJECT = Path(__file__).parents[1]
EXAMPLE_DATA = PROJECT / "examples" / "data"


def shared_path(relative):
    """Return a path under the shared folder, or skip the test."""
    if not (SHARED / relative).exists():
        pytest.skip(f"needs ../shared/{relative}")
    return SHARED / relative


def data_path(name):
    return EXAMPLE_DATA / name if (EXAMPLE_DATA / name).exists() else shared_path(f"data/{name}")


def cases(file, *methods, where=lambda case: True):
    """List a reference file's cases for some methods, as pytest parameters."""
    found = _read(Path(__file__).with_name("reference_cases") / f"{file}.json")
    outside = SHARED / "reference" / f"{file}.json"
    if outside.exists():
        found += [case for case in _read(outside) if not case["copyable"]]
    chosen = [pytest.param(c, id=c["id"]) for c in found if c["method"] in methods and where(c)]
    if not outside.exists():
        skip = pytest.mark.skip(reason=f"more cases need ../shared/reference/{file}.json")
        chosen.append(pytest.param(None, id="shared", marks=skip))
    return chosen


def case_table(case):
    """Return a case's table: its rows and columns, typed and scaled as R had them."""
    spec = case["data"]
    path = data_path(spec["file"])
    table = pd.read_csv(path, sep="\t" if path.suffix == ".tsv" else ",")[spec["columns"]]
    if spec["rows"] == "complete":
        table = table.dropna()
    elif spec["rows"] != "all":
        table = table.iloc[spec["rows"]]
    for name in spec.get("categorical", []):
        table[name] = table[name].astype("category")
    for name, levels in spec.get("ordered", {}).items():
        table[name] = pd.Categorical(table[name], levels, ordered=True)
    if spec["scaling"] == "zscore":
        numbers = table.select_dtypes("number")
        table[numbers.columns] = (numbers - numbers.mean()) / numbers.std()
    return table.reset_index(drop=True)


def assert_matches(actual, expected, case):
    """Compare numbers at the case's own tolerance; null is NaN."""
    expected = np.array(expected, dtype=float)
    np.testing.assert_allclose(np.asarray(actual, dtype=float), expected, **case["tolerance"])


def _read(path):
    return json.loads(path.read_text(encoding="utf-8"))["cases"]

"""Small tables with known groups, for the tests of the workflow and the command."""

from itertools import pairwise

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

CENTERS = np.array([[0, 0, 10], [10, 0, 0], [0, 10, 0], [10, 10, 10]])
SORTED_GROUPS = np.repeat([0, 1, 2], [1500, 900, 600])


def numbers(sizes=(50, 40, 30), seed=0):
    """Return well-separated groups in random order, and each row's group."""
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    values = CENTERS[groups] + rng.normal(size=(len(groups), 3))
    return pd.DataFrame(values, columns=["x", "y", "z"]), groups


def mixed(sizes=(50, 40, 30), seed=0):
    """Return the same with an identifier, and a category on each side of the numbers."""
    table, groups = numbers(sizes, seed)
    table.insert(0, "city", np.array(["Zürich", "서울", "Huế", "Ely"])[groups])
    table.insert(0, "id", [f"{row:05}" for row in range(len(table))])
    table["plan"] = np.where(groups == 0, "Plus", "Basic")
    return table, groups


def write_parts(folder):
    """Write a table sorted by `SORTED_GROUPS` as uneven Parquet files, one empty; return it."""
    noise = np.random.default_rng(0).normal(size=(len(SORTED_GROUPS), 2))
    table = pd.DataFrame(noise + 9 * np.eye(3)[SORTED_GROUPS, :2], columns=["x", "y"])
    table.insert(0, "serial", np.arange(len(table)))
    table["plan"] = np.array(["a", "b", "c"])[SORTED_GROUPS]
    table.loc[::100, "y"] = np.nan
    folder.mkdir()
    for name, (start, stop) in zip("abcd", pairwise([0, 1400, 1400, 1410, None]), strict=True):
        table[start:stop].to_parquet(folder / f"{name}.parquet", index=False)
    return table


def agreement(labels, groups):
    return adjusted_rand_score(pd.Series(labels).fillna(-1).to_numpy(int), groups)

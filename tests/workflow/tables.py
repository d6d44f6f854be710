"""Small tables with known groups, for the tests of the workflow and the command."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

CENTERS = np.array([[0, 0, 10], [10, 0, 0], [0, 10, 0], [10, 10, 10]])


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


def agreement(labels, groups):
    return adjusted_rand_score(pd.Series(labels).fillna(-1).to_numpy(int), groups)

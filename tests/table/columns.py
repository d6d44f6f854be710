"""Finds the role that a column gets in a table of `N` rows."""

import numpy as np
import pandas as pd

from covey.table.roles import assign_roles

N = 120
NOISE = np.random.default_rng(0).normal(size=N)


def role_of(name, cells, *, first=True, copies=1):
    columns = {name: np.resize(cells, N) if len(cells) < N else cells, "noise": NOISE}
    table = pd.DataFrame(columns).iloc[:, :: 1 if first else -1]
    return assign_roles(pd.concat([table] * copies))[name]

import numpy as np
import pytest
from numpy.testing import assert_allclose

import covey
from covey.compute.rows import LocalRows
from covey.methods.som.grid import Grid
from covey.methods.som.online import train_online
from tests.methods.som.cases import layout
from tests.reference import assert_matches, case_table, cases

pytestmark = pytest.mark.kernels


@pytest.mark.parametrize("case", cases("som", "som_online"))
def test_online_training_matches_kohonen(case):
    params, rows = case["params"], LocalRows(case_table(case).to_numpy())
    draws = iter(np.reshape(params["draws"], (params["epochs"], -1)))
    schedule = params["epochs"], params["radius"], params["alpha"]
    gaussian = params["neighborhood"] == "gaussian"
    codes, errors = train_online(
        rows, np.array(params["init"]), Grid(**layout(case)), draws.__next__, *schedule, gaussian
    )
    assert_matches(codes, case["expected"]["codes"], case)
    assert_matches(
        np.sqrt(errors / rows.n_columns) / rows.n_rows, case["expected"]["changes"], case
    )


def test_rows_are_drawn_in_proportion_to_their_weights():
    X, weights = np.repeat([[0.0], [1], [50]], 500, axis=0), np.repeat([1, 3, 0], 500)
    model = covey.SelfOrganizingMap(
        shape=(1, 1), mode="online", learning_rate=0.002, random_state=0
    )
    assert_allclose(model.fit(X, sample_weight=weights).codebook_, 0.75, atol=0.05)

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import covey
from covey.explain.projection import project
from covey.table.matrix import as_matrix
from tests.reference import assert_matches, case_table, cases


@pytest.mark.parametrize("case", cases("projection", "describe"))
def test_components_equal_those_of_r(case):
    table, expected = case_table(case), case["expected"]
    rows = expected["sample_rows"]
    scaled = covey.Scaler().fit_transform(table)
    assert_matches(np.asarray(scaled)[rows], expected["scaled"], case)
    for name, data in {"pca_unscaled": table, "pca_scaled": scaled}.items():
        found = project(data, table.shape[1])
        assert_matches(found.sdev, expected[name]["sdev"], case)
        assert_matches(found.explained, expected[name]["explained"], case)
    found = project(scaled)
    assert_matches(found.loadings, expected["pca_scaled"]["loadings"], case)
    assert_matches(found.transform(as_matrix(scaled))[rows], expected["pca_scaled"]["scores"], case)
    assert_matches(100 * found.explained.sum(), expected["clusplot_percent"], case)


def test_all_components_of_a_mixed_table_keep_its_weighted_distances():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=30), "kind": rng.choice(list("abc"), 30)})
    matrix = as_matrix(table).weighted({"kind": 0.5})
    mismatches = pdist(matrix.values[:, [1]], "hamming")
    expected = np.sqrt(pdist(table[["x"]], "sqeuclidean") + mismatches)
    found = project(matrix, 4)
    assert_allclose(pdist(found.transform(matrix)), expected, atol=1e-9)


def test_one_column_with_a_blank_still_gives_two_axes():
    matrix = as_matrix([[1.0], [np.nan], [3.0]])
    found = project(matrix)
    assert_allclose(found.transform(matrix), [[-1, 0], [0, 0], [1, 0]])
    assert_allclose(found.explained, [1, 0])


def test_a_very_wide_table_gets_its_leading_components():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(60, 2)) * [9, 4] @ rng.normal(size=(2, 1100))
    values += rng.normal(size=values.shape)
    spreads = np.linalg.svd(values - values.mean(axis=0), compute_uv=False)
    assert_allclose(project(values).explained, spreads[:2] ** 2 / np.sum(spreads**2))

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import covey
from tests.saving import reloaded

TABLE = pd.DataFrame({"x": [0, 1, 9, 10], "y": [50, 51, 20, 21]})


def test_a_column_of_text_is_refused_with_the_methods_that_take_it():
    with pytest.raises(covey.CoveyError, match=r"'plan' holds .*KPrototypes or covey\.analyze"):
        covey.KMeans().fit(TABLE.assign(plan=list("aabb")))


def test_starting_centres_in_a_dataframe_are_matched_by_name():
    model = covey.KMeans(init=TABLE.loc[[2, 0], ["y", "x"]], max_iter=1).fit(TABLE)
    assert_array_equal(model.cluster_centers_, [[9.5, 20.5], [0.5, 50.5]])


def test_a_starting_centre_with_a_blank_is_refused():
    with pytest.raises(covey.CoveyError, match="a centre needs every value"):
        covey.KMeans(init=[[0, np.nan], [9, 20]]).fit(TABLE)


def test_a_loaded_fit_says_why_it_has_no_summary():
    with pytest.raises(covey.CoveyError, match="Refit for a summary"):
        reloaded(covey.KMeans(random_state=0).fit(TABLE)).summary()


@pytest.mark.parametrize("method", [covey.KMeans, covey.KMedoids])
def test_distances_as_a_dataframe_have_a_column_for_each_cluster(method):
    model = method(3, random_state=0).set_output(transform="pandas")
    assert list(model.fit_transform(TABLE)) == [f"{method.__name__.lower()}{j}" for j in range(3)]

import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn import preprocessing
from sklearn.utils.estimator_checks import parametrize_with_checks

from covey.errors import CoveyError
from covey.table.scaler import Scaler

VALUES = np.random.default_rng(0).lognormal(size=(25, 3))


@parametrize_with_checks([Scaler(), Scaler("robust")])
def test_scikit_learns_contract_holds(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("standard", (VALUES - VALUES.mean(axis=0)) / VALUES.std(axis=0, ddof=1)),
        ("robust", preprocessing.robust_scale(VALUES)),
        ("range", preprocessing.minmax_scale(VALUES)),
        ("none", VALUES),
    ],
)
def test_each_method_follows_its_definition(method, expected):
    assert_allclose(Scaler(method).fit_transform(VALUES), expected, atol=1e-12)


def test_a_frame_keeps_its_names_index_blanks_and_words_and_inverts():
    frame = pd.DataFrame({"x": [1, np.nan, 3], "same": 0.1, "word": list("abc")}, index=[9, 5, 7])
    scaler = Scaler().fit(frame)
    scaled = scaler.transform(frame)
    assert_frame_equal(scaled, frame.assign(x=[-(0.5**0.5), np.nan, 0.5**0.5], same=0.0))
    assert_frame_equal(scaler.inverse_transform(scaled), frame)


def test_polars_stays_polars():
    assert Scaler().fit_transform(pl.DataFrame({"x": [1, 2, 3]}))["x"].to_list() == [-1, 0, 1]


def test_robust_scaling_survives_a_column_that_is_mostly_one_value():
    assert Scaler("robust").fit([[0]] * 8 + [[3]]).scale_[0] == pytest.approx(1)


def test_infinity_is_refused():
    with pytest.raises(CoveyError, match="'x' holds infinity"):
        Scaler().fit(pd.DataFrame({"x": [1, np.inf]}))


def test_without_the_mean_columns_are_only_divided():
    assert_allclose(
        Scaler(with_mean=False).fit_transform(VALUES), VALUES / VALUES.std(axis=0, ddof=1)
    )


@pytest.mark.parametrize("weights", [np.full(25, 1 / 25), 0.04], ids=["each", "one for all"])
def test_equal_shares_as_weights_change_nothing(weights):
    assert_allclose(Scaler().fit(VALUES, sample_weight=weights).scale_, VALUES.std(axis=0, ddof=1))


def test_centres_of_another_width_cannot_be_inverted():
    with pytest.raises(CoveyError, match="2 columns, not the 3 fitted"):
        Scaler().fit(VALUES).inverse_transform(VALUES[:, :2])

import pandas as pd
import pytest

from tests.reference import EXAMPLE_DATA


@pytest.fixture(scope="module")
def iris():
    return pd.read_csv(EXAMPLE_DATA / "iris.csv")

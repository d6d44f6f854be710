import pandas as pd

from examples.data.make_customers import make_customers
from tests.reference import EXAMPLE_DATA


def test_the_example_table_is_what_its_script_makes():
    kept = pd.read_csv(EXAMPLE_DATA / "customers.csv", dtype=str).to_csv(index=False)
    assert make_customers().to_csv(index=False) == kept

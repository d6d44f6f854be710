import numpy as np
import pytest
from numpy.testing import assert_array_equal


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["850", "1.1k", "15K", "3M", "1.5bn"], [850, 1100, 15e3, 3e6, 1.5e9]),
        (["$1.2M", "$5m", "-$3B", "$900"], [1.2e6, 5e6, -3e9, 900]),
        (["850k", "1.2m", "3m"], [850e3, 1.2e6, 3e6]),
        (["1,2k €", "300 €"], [1200, 300]),
        (["300 K", "285 K"], [300, 285]),
        (["5 m", "7 m"], [5, 7]),
        (["1", "2", "12B", "3"], [1, 2, np.nan, 3]),
    ],
)
def test_a_letter_multiplies_unless_it_is_a_unit_or_a_code(cells, expected, read_cells):
    assert_array_equal(read_cells(cells)[0], expected)

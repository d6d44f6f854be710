import pandas as pd

import covey
from covey import plot


def test_a_column_that_was_not_mapped_shades_each_unit_by_the_mean_of_its_rows():
    table = pd.DataFrame({"x": [0.5, 1.5, 20.5, 21.5], "pay": [100.5, 300.5, 700.5, 900.5]})
    som = covey.SelfOrganizingMap(shape=(1, 2), random_state=0).fit(table[["x"]])
    shades = plot.map_column(table, som, column="pay").data[-1].marker.color
    assert sorted(shades) == [200.5, 800.5]

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy

import covey
from covey import plot
from tests.reference import EXAMPLE_DATA


def test_leaves_come_in_scipys_order_with_a_box_for_each_cluster():
    table = pd.read_csv(EXAMPLE_DATA / "utilities.csv", index_col=0)
    tree = covey.Hierarchical(3).fit(table)
    layout = plot.dendrogram(tree).layout
    expected = table.index[hierarchy.leaves_list(tree.linkage_matrix_)]
    assert [name[:12] for name in layout.yaxis.ticktext] == [name[:12] for name in expected]
    assert sorted(round(b.y1 - b.y0) for b in layout.shapes) == sorted(np.bincount(tree.labels_))


def test_a_blank_row_does_not_shift_the_leaves():
    table = pd.DataFrame({"x": [None, 1, 2.5, 20, 22]}, index=[*"abcde"])
    tree = covey.Hierarchical(2).fit(table)
    for figure in (plot.dendrogram(tree), plot.dendrogram(table, tree, k=2)):
        assert figure.layout.yaxis.ticktext == ("b", "c", "d", "e")
        assert len(figure.layout.shapes) == 2


def test_a_deep_tree_is_truncated():
    tree = covey.Hierarchical(2, linkage="single").fit(np.arange(3000.0)[:, None] ** 2)
    ticks = plot.dendrogram(tree).layout.yaxis.ticktext
    assert len(ticks) == 40
    assert "(2,961 rows)" in ticks

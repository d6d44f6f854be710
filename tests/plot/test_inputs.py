import numpy as np
import pandas as pd
from sklearn.mixture import GaussianMixture

import covey
from covey import plot
from covey.plot.theme import NO_CLUSTER, cluster_color
from tests.reference import EXAMPLE_DATA
from tests.workflow.tables import numbers


def test_labels_follow_the_index_and_blanks_are_grey():
    table = pd.DataFrame({"x": [1.5, 2.5, 9.5], "y": [1.5, 3.5, 8.5]}, index=[*"abc"])
    figure = plot.scatter(table, pd.Series({"c": 1, "b": None, "a": 0}))
    traces = [trace for trace in figure.data if trace.showlegend]
    expected = [("a", cluster_color(0)), ("c", cluster_color(1)), ("b", NO_CLUSTER)]
    assert [(trace.text[0], trace.marker.color) for trace in traces] == expected


def test_a_row_is_named_by_its_line_in_a_file_and_by_its_label_in_memory(iris):
    assert plot.scatter(EXAMPLE_DATA / "iris.csv").data[0].text[0] == "line 2"
    assert plot.scatter(iris[7:]).data[0].text[0] == "row 7"


def test_remarks_that_repeat_do_not_name_rows():
    remarks = [f"The parcel number {j} came late, and its box was badly torn" for j in range(60)]
    table = pd.DataFrame({"remark": remarks + [None] * 5, "x": np.arange(65) ** 0.5})
    assert plot.scatter(table).data[0].text[0] == "row 0"


def test_a_selection_a_mixture_or_other_labels_for_an_analysis_give_the_clusters():
    table, groups = numbers()
    selection = covey.choose_k(table, ks=3, n_references=0)
    for arguments in [
        (selection,),
        (table, selection),
        (table, GaussianMixture(3, random_state=0).fit(table)),
        (covey.analyze(table, k=2), groups),
    ]:
        sizes = [len(trace.x) for trace in plot.scatter(*arguments).data if trace.showlegend]
        assert sorted(sizes) == [30, 40, 50]

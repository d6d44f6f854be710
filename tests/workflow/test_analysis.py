import pickle

import pandas as pd
from pandas.testing import assert_series_equal

import covey
from tests.reference import data_path
from tests.workflow.tables import numbers


def test_a_row_has_the_same_name_in_notes_and_figures(tmp_path):
    table, _ = numbers()
    table.loc[7, "x"] = 1e9
    table.to_csv(tmp_path / "table.csv", index=False)
    for data, word, number in (table, "row", 7), (tmp_path / "table.csv", "line", 9):
        found = covey.analyze(data, k=3)
        assert f"in {word} {number}." in " ".join(found.notes)
        assert found.row_names[7] == number


def test_the_summary_shows_as_text_and_keeps_markup_as_text_in_a_notebook():
    found = covey.analyze(numbers()[0].rename(columns={"x": "<script>"}), k=3)
    assert repr(found).startswith("3 clusters")
    assert "<script>" in repr(found)
    assert "<script>" not in found._repr_html_()


def test_a_pickled_analysis_keeps_its_labels_and_its_model():
    table = pd.read_csv(data_path("penguins.csv"))
    analysis = covey.analyze(data_path("penguins.csv"), k=3)
    twin = pickle.loads(pickle.dumps(analysis))
    assert_series_equal(twin.labels, analysis.labels)
    assert_series_equal(twin.model.predict(table), analysis.labels)

import dask.dataframe as dd
import pandas as pd
import pytest

import covey
from covey.table.typed import Expected
from covey.workflow.inputs import record_as_row, without_spare_columns
from tests.workflow.tables import numbers


def test_reading_options_reach_the_file_in_analyze_and_predict(tmp_path):
    table, groups = numbers()
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        numbers((90, 90))[0].to_excel(book, sheet_name="Old", index=False)
        table.to_excel(book, sheet_name="New", index=False)
    found = covey.analyze(path, k=3, sheet="New")
    assert found.labels.tolist() == groups.tolist()
    assert found.model.predict(path, sheet="New").equals(found.labels)
    assert "sheet='New'" in found.reproduce


def test_a_reading_option_is_refused_for_a_table_in_memory():
    with pytest.raises(covey.CoveyError, match="decimal says how to read a file"):
        covey.analyze(numbers()[0], decimal=",")


def test_a_methods_option_is_sent_to_its_estimator():
    with pytest.raises(TypeError, match=r"'n_init'.*estimator"):
        covey.analyze(numbers()[0], n_init=3)


@pytest.mark.parametrize(
    ("table", "kept"),
    [
        ({"note": ["a"], "AGE": [21]}, ["AGE"]),
        ({"rate": ["0,5"], "age": ["1,234"]}, ["rate", "age"]),
        ({"note": ["a"], "years": [21]}, ["note", "years"]),
    ],
)
def test_spare_columns_are_dropped_unless_they_may_matter(table, kept):
    assert list(without_spare_columns(pd.DataFrame(table), Expected(numbers={"age"}))) == kept


def test_a_series_is_a_column_or_a_record_by_its_index():
    column, record = pd.Series([21, 60], name="age"), pd.Series({"name": "Bo", "age": 21})
    assert record_as_row(column, ["age"]) is column
    assert record_as_row(record, ["age"]).to_dict("records") == [record.to_dict()]


def test_any_kind_of_table_gives_the_same_labels(tmp_path):
    import polars
    import pyarrow

    table, groups = numbers()
    table.to_csv(tmp_path / "table.csv", index=False)
    kinds = table.to_numpy(), polars.from_pandas(table), pyarrow.table(table)
    for data in *kinds, tmp_path / "table.csv":
        assert covey.analyze(data, k=3).labels.tolist() == groups.tolist()


def test_a_dask_table_is_refused_with_the_ways_to_go_on():
    with pytest.raises(covey.CoveyError, match=r"sample.*predict.*covey analyze"):
        covey.analyze(dd.from_pandas(numbers()[0]))

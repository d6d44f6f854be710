import datetime

import pandas as pd
import pytest
import xlsxwriter

from covey.table.formats.number_formats import read_number_formats
from covey.table.read import read_source
from covey.table.write import write_labeled

COLUMNS = {
    "zip": ("00000", [1067, 20095, 4109]),
    "share": ("0.0%", [0.15, 0.5, 0.25]),
    "price": (4, [1200.5, 7.0, 30.25]),
    "opens": ("hh:mm", [datetime.time(hour, 30) for hour in (7, 8, 9)]),
    "worked": ("[h]:mm", [datetime.timedelta(hours=hours) for hours in (3, 40, 2000)]),
    "seen": ("d/m/yy hh:mm", [datetime.datetime(2024, 1, 31, hour) for hour in (0, 6, 12)]),
}


@pytest.fixture
def source(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes")
        sheet = book.add_worksheet("Data")
        for j, (name, (code, cells)) in enumerate(COLUMNS.items(), 26):
            sheet.write_column(1, j, [name, *cells], book.add_format({"num_format": code}))
    return read_source(tmp_path / "book.xlsx")


def test_a_code_has_the_zeros_that_its_format_shows(source):
    assert source.cells["zip"].tolist() == ["01067", "20095", "04109"]


def test_a_labelled_workbook_keeps_formats_times_and_durations(source, tmp_path):
    write_labeled(source, pd.DataFrame({"cluster": [0, 1, 0]}), tmp_path / "labeled.xlsx")
    written = read_source(tmp_path / "labeled.xlsx")
    assert [written.number_formats[j] for j in (1, 2)] == ["0.0%", 4]
    assert written.cells[list(COLUMNS)].equals(source.cells)


def test_moments_stay_moments_in_parquet_though_one_is_midnight(source, tmp_path):
    write_labeled(source, pd.DataFrame({"cluster": [0, 1, 0]}), tmp_path / "labeled.parquet")
    assert pd.read_parquet(tmp_path / "labeled.parquet")["seen"].tolist() == COLUMNS["seen"][1]


def test_a_column_of_several_currencies_has_no_format(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        for i, sign in enumerate("$$$€€"):
            sheet.write(i, 0, 5, book.add_format({"num_format": f"{sign}0.00"}))
    assert read_number_formats((tmp_path / "book.xlsx").read_bytes(), "Sheet1") == {}

import pytest
import xlsxwriter

from covey.errors import CoveyError
from covey.table.formats import workbook
from covey.table.limits import WORKBOOK_BYTES
from covey.table.read import read_source, read_table


@pytest.fixture
def book_of(tmp_path):
    def save(**sheets):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for i, row in enumerate(rows, 2):
                    sheet.write_row(i, 1, row)
                if name == "Hidden":
                    sheet.hide()
        return path

    return save


def rows(n):
    return [["x", "y"], *([i, i % 3] for i in range(n))]


def test_the_table_is_preferred_to_notes_summaries_and_hidden_sheets(book_of):
    path = book_of(
        Notes=[["Read me"]] * 50, Empty=[], Summary=rows(2), Hidden=rows(90), Data=rows(9)
    )
    assert len(read_table(path)) == 9
    assert len(read_table(path, sheet="summary")) == len(read_table(path, sheet=2)) == 2
    with pytest.raises(CoveyError, match=r"no sheet 'Dta'.*'Data'"):
        read_table(path, sheet="Dta")


def test_stored_numbers_ignore_the_marks_of_text_beside_them(book_of):
    table = read_table(
        book_of(Data=[["x", "y"], [1.234, 1], ["2,5", 2], ["1.500", 3], ["soon", 4]])
    )
    assert table["x"].tolist()[:3] == [1.234, 2.5, 1500]
    assert "'soon' in row 7" in table.attrs["notes"][-1]


def test_an_error_cell_is_blank_but_is_kept_for_the_output(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 1, 2])
        sheet.write_formula(3, 0, "=1/0", None, "#DIV/0!")
    source = read_source(tmp_path / "book.xlsx")
    assert (source.table["x"].count(), source.cells["x"][2]) == (2, "#DIV/0!")


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(CoveyError, match="limit"):
        read_table(tmp_path / "book.xlsx")


def test_a_workbook_that_unpacks_too_large_is_refused(book_of, monkeypatch):
    monkeypatch.setattr(workbook, "WORKBOOK_BYTES", WORKBOOK_BYTES._replace(most=1000))
    with pytest.raises(CoveyError, match="when unpacked"):
        read_table(book_of(Data=rows(3)))


def test_a_cell_merged_down_a_column_holds_for_each_row(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:B3", "team")
        sheet.merge_range("C2:D2", "Results")
        sheet.write_row("C3", ["x", "y"])
        sheet.merge_range("B4:B6", "a")
        sheet.write_column("B7", ["b", None])
        sheet.write_column("C4", [1, 5, 2, 7, 3])
        sheet.write_column("D4", [8, 1, 9, 4, 2])
    table = read_table(tmp_path / "book.xlsx")
    assert list(table) == ["team", "x", "y"]
    assert table["team"].fillna("").tolist() == ["a", "a", "a", "b", ""]

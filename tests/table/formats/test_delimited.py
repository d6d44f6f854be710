import pytest

from covey.errors import CoveyError
from covey.table.limits import CELL_BYTES, COLUMNS
from covey.table.read import read_table


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_any_line_ending_will_do(ending, read_text):
    assert read_text(ending.join(["a,b", "1,2", "3,4"])).shape == (2, 2)


def test_a_sep_line_names_the_separator_and_lines_keep_their_numbers(read_text):
    table = read_text("sep=;\na;b\n1;2\n3;4\nx;5\n")
    assert "'x' in line 5" in table.attrs["notes"][-1]


def test_text_named_like_a_workbook_is_read(file_of):
    assert read_table(file_of("a\tb\n1\t2\n", "export.xls")).shape == (1, 2)


def test_too_many_columns_are_refused(read_text):
    with pytest.raises(CoveyError, match="limit of 20,000 columns"):
        read_text(("1," * COLUMNS.most + "1\n") * 2, sep=",")


@pytest.mark.parametrize("n_above", [1, 1000])
def test_an_enormous_cell_is_refused(n_above, read_text):
    with pytest.raises(CoveyError, match="never closed"):
        read_text("a,b\n" + "1,x\n" * n_above + "2," + "y" * (CELL_BYTES.most + 1), sep=",")


def test_one_column_of_decimal_commas_is_not_silently_split(read_text):
    text = "x\n" + "".join(f"{i},{i}5\n" for i in range(30))
    with pytest.raises(CoveyError, match="could separate cells or mark decimals"):
        read_text(text)
    assert read_text(text, sep=";")["x"][1] == 1.15
    assert read_text(text, sep=",").shape == (30, 2)

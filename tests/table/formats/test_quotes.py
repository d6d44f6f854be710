import pytest

from covey.errors import CoveyError


def test_line_breaks_in_cells_count_towards_line_numbers(read_text):
    table = read_text('a,b\n1,"Flat 1,\nHigh St, York"\n2,y\nx,z\n')
    assert "'x' in line 5" in table.attrs["notes"][-1]


@pytest.mark.parametrize("row", ['2,"oops,5\n', '2,b,"5\n'])
def test_a_quote_that_swallows_rows_is_refused(row, read_text):
    with pytest.raises(CoveyError, match="line 3 is never closed"):
        read_text(f"x,y,z\n1,a,4\n{row}3,c,6\n4,d,7\n", sep=",")


def test_records_quoted_whole_are_refused_unless_each_is_said_to_be_one_cell(read_text):
    text = '"a,b"\n"1,2"\n"3,4"\n'
    with pytest.raises(CoveyError, match="Each whole line is in quotes"):
        read_text(text)
    assert read_text(text, sep="|").shape == (2, 1)

import pytest

from covey.errors import CoveyError

FROM_R = '"kind" "x" "y"\n"1" "red oak" 1.5 20\n"2" "elm" NA 31\n"3" "ash" 3.5 44\n'
LINED_UP = "   x    y\n 1.5   20  \r\n22.5  310\n 3.5    4 "


@pytest.mark.parametrize("text", [FROM_R, LINED_UP, "a b\n10 100\n11 107\n", "1 2.5\n3 4.5\n"])
def test_spaces_between_cells_are_named_with_the_option(text, read_text):
    with pytest.raises(CoveyError, match=r"separated by spaces\. Set sep to ' '"):
        read_text(text)


@pytest.mark.parametrize("sep", [" ", "whitespace"])
def test_the_option_reads_what_r_wrote(sep, read_text):
    first = read_text(FROM_R, sep=sep).iloc[0].to_dict()
    assert first == {"row_id": 1, "kind": "red oak", "x": 1.5, "y": 20}


def test_whitespace_reads_columns_that_are_lined_up(read_text):
    table = read_text(LINED_UP.replace("  310", "\t 310"), sep="whitespace")
    assert table.to_dict("list") == {"x": [1.5, 22.5, 3.5], "y": [20, 310, 4]}


@pytest.mark.parametrize("text", ["mass\n5 kg\n6 kg\n", "full name\nAnn Lee\nBo Day\n"])
def test_one_column_may_hold_spaces(text, read_text):
    assert read_text(text).shape == (2, 1)

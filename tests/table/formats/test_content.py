import pytest

from covey.errors import CoveyError


@pytest.mark.parametrize(
    "text", ["\ufeff<HTML><table>", '<?xml version="1.0"?>\n<Workbook>', '[\n {"a": 1}]']
)
def test_markup_saved_as_a_table_is_named(read_text, text):
    with pytest.raises(CoveyError, match="web page, XML or JSON"):
        read_text(text)


def test_names_in_angle_brackets_are_no_markup(read_text):
    assert list(read_text("<OPEN>,<CLOSE>\n1,2\n3,4\n")) == ["<OPEN>", "<CLOSE>"]

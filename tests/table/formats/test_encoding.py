import pytest

from covey.errors import CoveyError

ROWS = "x,city\n" + "1,Oslo\n" * 60_000


def test_an_accent_that_comes_late_is_read(read_text):
    assert read_text(ROWS + "2,Zürich\n")["city"].iloc[-1] == "Zürich"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_byte_order_mark_hides_no_sep_line(encoding, read_text):
    content = ("\ufeff" * encoding.endswith("le") + "sep=;\na;b\n1;é\n3;ü\n").encode(encoding)
    assert read_text(content, encoding=encoding).to_dict("list") == {"a": [1, 3], "b": ["é", "ü"]}


@pytest.mark.parametrize("end", [b"2,Z\xfcrich\n", b"Z\xfcrich\n", b"2,Z\xc3"])
def test_a_bad_byte_far_down_is_refused(end, read_text):
    with pytest.raises(CoveyError, match="cannot be read as utf-8"):
        read_text(ROWS.encode() * 8 + end, encoding="utf-8")

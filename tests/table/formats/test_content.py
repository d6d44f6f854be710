import gzip
import os
import threading

import pytest

from covey.errors import CoveyError
from covey.table.formats import content
from covey.table.limits import FILE_BYTES
from covey.table.read import read_table


@pytest.mark.parametrize(
    "text", ["\ufeff<HTML><table>", '<?xml version="1.0"?>\n<Workbook>', '[\n {"a": 1}]']
)
def test_markup_saved_as_a_table_is_named(read_text, text):
    with pytest.raises(CoveyError, match="web page, XML or JSON"):
        read_text(text)


def test_names_in_angle_brackets_are_no_markup(read_text):
    assert list(read_text("<OPEN>,<CLOSE>\n1,2\n3,4\n")) == ["<OPEN>", "<CLOSE>"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_too_many_bytes_are_refused_packed_or_not(pack, read_text, monkeypatch):
    monkeypatch.setattr(content, "FILE_BYTES", FILE_BYTES._replace(most=1000))
    with pytest.raises(CoveyError, match="limit of 1,000 bytes"):
        read_text(pack(b"1,2\n" * 1000))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["a,b\n1,2\n3,5\n"], daemon=True).start()
    assert read_table(pipe).to_dict("list") == {"a": [1, 3], "b": [2, 5]}

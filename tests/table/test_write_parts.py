import errno
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

from covey.errors import CoveyError
from covey.table.write_parts import common_schema, part_path, recast, replacing_folder


def write(folder, text, failure=None, inputs=()):
    with replacing_folder(folder, inputs) as draft:
        part_path(draft, 0).write_text(text)
        if failure:
            raise failure


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    folder = tmp_path / "labeled.parquet"
    write(folder, "first")
    write(folder, "second")
    with pytest.raises(KeyboardInterrupt):
        write(folder, "third", KeyboardInterrupt)
    assert list(tmp_path.iterdir()) == [folder]
    assert part_path(folder, 0).read_text() == "second"


def test_a_folder_with_the_input_or_other_files_is_refused(tmp_path):
    with pytest.raises(CoveyError, match="holds the input"):
        write(tmp_path, "new", inputs=[part_path(tmp_path, 0)])
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(CoveyError, match="did not write"):
        write(tmp_path, "new")


def test_parts_agree_on_columns_and_types_that_hold_every_cell(tmp_path):
    parts = [
        pa.table({"x": [1], "y": [2], "old": [3]}),
        pa.table({"new": [4], "y": ["b"], "x": [0.5]}),
    ]
    schema = common_schema([part.schema for part in parts])
    for number, part in enumerate(parts):
        parquet.write_table(part, part_path(tmp_path, number))
        recast(schema, part_path(tmp_path, number))
    expected = {"x": [1, 0.5], "y": ["2", "b"], "old": [3, None], "new": [None, 4]}
    assert parquet.read_table(tmp_path).to_pydict() == expected


def test_a_failure_to_move_the_new_folder_in_puts_the_earlier_one_back(tmp_path, monkeypatch):
    folder, replace = tmp_path / "labeled.parquet", Path.replace
    write(folder, "first")

    def refuse_the_draft(source, target):
        if source.name == "draft":
            raise OSError(errno.EIO, "Input/output error")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse_the_draft)
    with pytest.raises(CoveyError, match="Earlier files are unchanged"):
        write(folder, "second")
    assert list(tmp_path.iterdir()) == [folder]
    assert part_path(folder, 0).read_text() == "first"

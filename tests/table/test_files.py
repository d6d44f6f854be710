import errno
import os
import signal
from pathlib import Path

import pytest

from covey.errors import CoveyError
from covey.table.files import replacing
from tests.folders import contents


@pytest.fixture
def paths(tmp_path):
    """Two earlier results, and between them one that does not exist yet."""
    for name in ("a.csv", "c.json"):
        (tmp_path / name).write_text("earlier")
    return [tmp_path / name for name in ("a.csv", "b.html", "c.json")]


EARLIER = {"a.csv": b"earlier", "c.json": b"earlier"}
NEW = dict.fromkeys(["a.csv", "b.html", "c.json"], b"new")


def write_all(paths, failure=None):
    with replacing(*paths) as drafts:
        for draft in drafts:
            draft.write_text("new")
        if failure:
            raise failure


def test_all_files_arrive_and_keep_their_permissions(paths):
    paths[0].chmod(0o600)
    mode = paths[0].stat().st_mode
    write_all(paths)
    assert (contents(paths[0].parent), paths[0].stat().st_mode) == (NEW, mode)


@pytest.mark.parametrize(
    ("failure", "raised"),
    [
        (OSError(errno.ENOSPC, "No space left"), CoveyError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_a_full_disk_or_ctrl_c_leaves_earlier_results(paths, failure, raised):
    with pytest.raises(raised):
        write_all(paths, failure)
    assert contents(paths[0].parent) == EARLIER


def test_a_read_only_folder_leaves_earlier_results(paths, monkeypatch):
    def refuse(*args, **options):  # Real permissions would not stop the superuser.
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(os, "open", refuse)
    with pytest.raises(CoveyError, match=r"a\.csv.*Read-only"):
        write_all(paths)
    assert contents(paths[0].parent) == EARLIER


def test_a_file_that_is_open_elsewhere_undoes_the_other_moves(paths, monkeypatch):
    replace = Path.replace

    def locked(draft, target):
        if target.name == "c.json":
            raise PermissionError(errno.EACCES, "In use")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(CoveyError, match="In use"):
        write_all(paths)
    assert contents(paths[0].parent) == EARLIER


@pytest.mark.usefixtures("_ctrl_c")
def test_ctrl_c_between_moves_waits_for_the_last(paths, monkeypatch):
    replace = Path.replace

    def interrupted(draft, target):
        signal.raise_signal(signal.SIGINT)
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_all(paths)
    assert contents(paths[0].parent) == NEW


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(CoveyError, match="folder"):
        write_all([tmp_path])


def test_a_read_only_file_is_not_replaced(paths, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: path.name != "c.json")
    with pytest.raises(CoveyError, match=r"c\.json is read-only"):
        write_all(paths)
    assert contents(paths[0].parent) == EARLIER

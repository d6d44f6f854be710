import pytest

from covey.compute import progress
from covey.compute.progress import logged_progress, stage


def work():
    with stage("Choosing k", 4) as outer, stage("Moving"):
        outer.advance()


@pytest.fixture
def _slow(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_REDRAW_SECONDS", {True: 0, False: 0})


@pytest.mark.usefixtures("_slow")
def test_long_work_shows_in_a_terminal_and_is_erased(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_is_watched", lambda: True)
    work()
    shown = capsys.readouterr().err
    assert "\rChoosing k 25%: Moving" in shown
    assert shown.endswith(" \r")


@pytest.mark.usefixtures("_slow")
def test_a_log_gets_progress_only_on_request(capsys):
    work()
    assert capsys.readouterr().err == ""
    with logged_progress():
        work()
    assert "Choosing k 25%: Moving\n" in capsys.readouterr().err


def test_short_work_is_silent(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 3600)
    with logged_progress():
        work()
    assert capsys.readouterr().err == ""

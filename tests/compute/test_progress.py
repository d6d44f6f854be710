import threading

import pytest

from covey.compute import progress
from covey.compute.progress import constant_progress, stage


def work():
    with stage("Choosing k", 4) as outer, stage("Moving"):
        outer.advance()


@pytest.fixture
def _slow(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_SCREEN_SECONDS", 0)
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0)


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
    with constant_progress():
        work()
    assert "Choosing k 25%: Moving\n" in capsys.readouterr().err


@pytest.mark.usefixtures("_slow")
def test_the_command_shows_a_stage_that_takes_no_steps(monkeypatch):
    shown = threading.Event()
    with constant_progress(), stage("Reading"):
        monkeypatch.setattr(progress, "_write", lambda text: text == "Reading\n" and shown.set())
        assert shown.wait(timeout=60)


def test_short_work_is_silent(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 3600)
    with constant_progress():
        work()
    assert capsys.readouterr().err == ""

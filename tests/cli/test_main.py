import errno
import os
import signal
import subprocess
import sys
import warnings
from unittest.mock import Mock

import pytest

import covey
from tests.reference import data_path

COMMAND = [sys.executable, "-m", "covey"]


def test_the_command_gives_its_version_and_help_and_refuses_a_typo(covey_command):
    assert covey_command("--version").out == f"covey {covey.__version__}\n"
    assert "choose-k" in covey_command("--help").out
    assert covey_command("analyse").status == 2


def test_help_loads_no_heavy_library():
    profiled = [sys.executable, "-X", "importtime", *COMMAND[1:], "analyze", "--help"]
    lines = subprocess.run(profiled, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.rpartition("|")[2].strip() for line in lines}
    assert "typer" in loaded
    assert not loaded & {"numpy", "pandas", "numba", "sklearn", "plotly"}


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_a_first_run_says_why_it_is_slow_and_ctrl_c_stops_it_cleanly(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    with subprocess.Popen(
        [*COMMAND, "analyze", data_path("iris.csv"), "-o", tmp_path / "out"],
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any("Compiling" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert process.returncode == 130
    assert "Traceback" not in rest
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (MemoryError(), "not enough memory"),
        (OSError(errno.ENOSPC, "No space left"), "Cannot use standard output: No space left"),
    ],
)
def test_running_out_of_memory_or_space_ends_in_one_message(
    covey_command, monkeypatch, failure, message
):
    monkeypatch.setattr("covey.cli.main.app", Mock(side_effect=failure))
    done = covey_command()
    assert done.status == 2
    assert message in done.err


def test_a_warning_is_one_line_that_names_no_source_file(covey_command, monkeypatch):
    def warn(**_):
        warnings.warn("Mind the gap.", stacklevel=1)
        sys.exit(0)

    monkeypatch.setattr("covey.cli.main.app", warn)
    assert covey_command().err == "Warning: Mind the gap.\n"

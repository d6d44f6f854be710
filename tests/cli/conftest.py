import gc
import signal
import sys
import warnings
from types import SimpleNamespace

import pytest

from covey.cli.main import main
from tests.workflow.tables import mixed


@pytest.fixture
def covey_command(capsys, monkeypatch, tmp_path):
    """Run the command in this process, in a folder that holds table.csv."""
    monkeypatch.chdir(tmp_path)
    mixed()[0].to_csv("table.csv", index=False)
    # These would outlive the run.
    for owner, setter in (gc, "set_threshold"), (gc, "freeze"), (signal, "signal"):
        monkeypatch.setattr(owner, setter, lambda *_: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["covey", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending, warnings.catch_warnings():
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=ending.value.code, out=out, err=err)

    return run

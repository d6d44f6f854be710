"""The `covey` program: its process-wide settings, and how it ends."""

import gc
import io
import os
import signal
import sys
import warnings
from typing import Any

from covey.cli.app import app
from covey.cli.terminal import tell
from covey.compute.progress import constant_progress
from covey.errors import CoveyError

BAD_INPUT = 2
INTERRUPTED = 130


def main() -> None:
    """Run the command. Bad input ends it with one message and status 2."""
    # A run makes few reference cycles, and looking for them is a tenth of the imports' time.
    gc.set_threshold(200_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    warnings.showwarning = _show_warning
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with constant_progress():
            app(prog_name="covey")
    except CoveyError as error:
        _refuse(str(error))
    except OSError as error:
        _refuse(f"Cannot use {error.filename or 'standard output'}: {error.strerror}.")
    except MemoryError:
        _refuse("There is not enough memory. Use fewer rows or columns, or another method.")
    except SystemExit as ending:
        if ending.code == INTERRUPTED:
            tell("Stopped", ["no file is left half written."])
            os._exit(INTERRUPTED)  # A plain exit would wait for threads that are still compiling.
        raise
    finally:
        gc.freeze()  # Spares the interpreter's last search for cycles.


def _refuse(message: str) -> None:
    tell("Error", [message])
    sys.exit(BAD_INPUT)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    tell("Warning", [str(message)])

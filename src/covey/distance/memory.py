"""Refuses work that would not fit in memory, before any of it is done."""

from contextlib import suppress
from pathlib import Path

import psutil

from covey.errors import CoveyError

_USABLE_SHARE = 0.8
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def usable_bytes() -> int:
    """Return the memory that one job may take."""
    available = psutil.virtual_memory().available
    # psutil reports the host's memory, even inside a container that may use less of it.
    with suppress(OSError, ValueError):
        available = min(available, int(_CONTAINER_LIMIT.read_text()))
    return int(available * _USABLE_SHARE)


def check_fits(n_bytes: int, what: str, way_out: str) -> None:
    """Refuse `what`, the subject of a sentence, if it needs too much. `way_out` is a sentence."""
    if n_bytes > (usable := usable_bytes()):
        raise CoveyError(
            f"{what} needs {n_bytes / 1e9:,.1f} GB of memory, but only {usable / 1e9:,.1f} GB "
            f"can be spared. {way_out}"
        )

"""Progress on standard error, for work that has lasted long enough to seem hung."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

QUIET_SECONDS = 2.0
_REDRAW_SECONDS = {True: 0.2, False: 5.0}  # In place on a screen; as new lines in a log.


@dataclass
class Stage:
    """A named piece of work, and how many of its steps are done."""

    label: str
    total: int | None = None
    done: int = 0

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        if (line := _line.get()) is not None:
            line.draw()

    def __str__(self) -> str:
        if self.total:
            return f"{self.label} {min(self.done / self.total, 1):.0%}"
        return f"{self.label} (step {self.done})" if self.done else self.label


class _Line:
    """The one line that shows the stages under way in the thread that began the work."""

    def __init__(self) -> None:
        self.stages: list[Stage] = []
        self.thread = threading.current_thread()
        self.in_place = _is_watched()
        self.due = time.monotonic() + QUIET_SECONDS
        self.width = 0

    def draw(self) -> None:
        if time.monotonic() < self.due or not (self.in_place or _logged.get()):
            return
        self.due = time.monotonic() + _REDRAW_SECONDS[self.in_place]
        text = ": ".join(map(str, self.stages[:2]))
        if self.in_place:
            self.width = max(self.width, len(text))
            print(f"\r{text:{self.width}}", end="", file=sys.stderr, flush=True)
        else:
            print(text, file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)


_line: ContextVar[_Line | None] = ContextVar("line", default=None)
_logged: ContextVar[bool] = ContextVar("logged", default=False)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def stage(label: str, total: int | None = None) -> Iterator[Stage]:
    """Name the work inside the block. Stages nest, and show in a terminal or a notebook."""
    current = Stage(label, total)
    line = _line.get() or _Line()
    if line.thread is not threading.current_thread():
        yield current
        return
    token = _line.set(line)
    line.stages.append(current)
    try:
        line.draw()
        yield current
    finally:
        line.stages.pop()
        _line.reset(token)
        if not line.stages:
            line.erase()


@contextmanager
def logged_progress() -> Iterator[None]:
    """Show progress even when standard error is a file or a pipe, as the command does."""
    token = _logged.set(True)
    try:
        yield
    finally:
        _logged.reset(token)

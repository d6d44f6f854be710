"""Progress on standard error, for work that has lasted long enough to seem hung."""

import math
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

QUIET_SECONDS = 2.0
_SCREEN_SECONDS = 0.2
_LOG_SECONDS = 5.0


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
    """The one line that shows the stages under way in the thread that began the work.

    On a screen it is redrawn in place. In a log, if `is_logged`, each drawing is a new line.
    """

    def __init__(self, *, is_logged: bool = False) -> None:
        self.stages: list[Stage] = []
        self.thread = threading.current_thread()
        self._in_place = _is_watched()
        self._due = time.monotonic() + QUIET_SECONDS if self._in_place or is_logged else math.inf
        self._width = 0
        self._writing = threading.Lock()

    def draw(self) -> None:
        if time.monotonic() < self._due:
            return
        with self._writing:
            if not (text := ": ".join(map(str, self.stages[:2]))):
                return
            self._due = time.monotonic() + (_SCREEN_SECONDS if self._in_place else _LOG_SECONDS)
            if self._in_place:
                self._width = max(self._width, len(text))
            _write(f"\r{text:{self._width}}" if self._in_place else f"{text}\n")

    def erase(self) -> None:
        with self._writing:
            if self._width:
                _write(f"\r{'':{self._width}}\r")
            self._width = 0


_line: ContextVar[_Line | None] = ContextVar("line", default=None)


def _write(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)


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
def constant_progress() -> Iterator[None]:
    """Show progress as the command does: in a file or a pipe too, and during a long step."""
    line, finished = _Line(is_logged=True), threading.Event()

    def keep_drawing() -> None:
        while not finished.wait(_SCREEN_SECONDS):
            line.draw()

    token = _line.set(line)
    threading.Thread(target=keep_drawing, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
        _line.reset(token)

"""Says why a first run is slow."""

from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event

from covey.cli.terminal import tell


class _FirstCompile(event.Listener):
    def __init__(self) -> None:
        self.has_spoken = False

    def on_start(self, _: event.Event) -> None:
        if not self.has_spoken:
            self.has_spoken = True
            tell("Note", ["Compiling for this machine, which makes a method's first run slow."])

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def explaining_compilation() -> Iterator[None]:
    """Print a note the first time that Numba compiles a kernel rather than finding it cached."""
    with event.install_listener("numba:compile", _FirstCompile()):
        yield

"""Writes files whole or not at all, and never over the input."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from covey.errors import CoveyError

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(*paths: FilePath) -> Iterator[tuple[Path, ...]]:
    """Yield a temporary path for each of `paths`, and move them all into place on success.

    After an error or Ctrl-C, earlier files are as they were and no temporary file remains.
    A temporary path has its target's suffix, so a writer can choose its format by it.
    """
    # Resolving writes through a link instead of replacing it.
    targets = [Path(path).expanduser().resolve() for path in paths]
    drafts: list[Path] = []
    try:
        for target in targets:
            drafts.append(spare_name(target))
            _start_draft(drafts[-1], target)
        yield tuple(drafts)
        for draft in drafts:
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        with _interrupts_deferred():
            _move_all(drafts, targets)
    except OSError as error:
        raise CoveyError(
            f"Cannot write {', '.join(map(str, paths))}: {error.strerror or error}. "
            "Earlier files are unchanged. Put that right, or choose another place."
        ) from error
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def check_not_input(path: FilePath, source: FilePath | None) -> None:
    """Refuse to write to the file that was read, under whatever name or link."""
    with suppress(OSError):
        if source is not None and Path(path).expanduser().samefile(source):
            raise CoveyError(f"{path} is the input, which is never overwritten. Use another name.")


def spare_name(target: Path) -> Path:
    """Return an unused, hidden name beside `target`, from which a move to it is atomic."""
    return target.with_name(f".covey-{secrets.token_hex(6)}{target.suffix}")


def _start_draft(draft: Path, target: Path) -> None:
    if target.exists() and not target.is_file():
        raise CoveyError(f"Cannot write {target}: it is a folder or a device. Give a file's name.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"{target.name} is read-only")
    draft.touch(exist_ok=False)
    if target.exists():
        shutil.copymode(target, draft)  # A private file stays private.


def _move_all(drafts: list[Path], targets: list[Path]) -> None:
    """Move every draft into place, or none: Windows will not replace a file that is open."""
    earlier: dict[Path, Path | None] = {}
    try:
        for draft, target in zip(drafts[:-1], targets[:-1], strict=True):
            earlier[target] = target.replace(spare_name(target)) if target.exists() else None
            draft.replace(target)
        drafts[-1].replace(targets[-1])
    except OSError:
        for target, kept in earlier.items():
            if kept:
                kept.replace(target)
            else:
                target.unlink(missing_ok=True)
        raise
    for kept in filter(None, earlier.values()):
        kept.unlink()


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Hold back Ctrl-C until the block ends. Only the main thread ever receives it."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            signal.raise_signal(signal.SIGINT)

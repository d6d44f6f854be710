"""Where results go, checked before any slow work and written all together or not at all."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from covey.errors import CoveyError
from covey.table.files import FilePath, check_not_input, replacing


def check_free(paths: Iterable[Path], inputs: list[FilePath | None], *, overwrite: bool) -> None:
    """Refuse to replace an input, or an earlier result unless told to."""
    paths = list(paths)
    for path in paths:
        for source in inputs:
            check_not_input(path, source)
    if not overwrite and (taken := next((path for path in paths if path.exists()), None)):
        raise CoveyError(f"{taken} exists. Add --overwrite to replace it, or choose another -o.")


@contextmanager
def folder_made(folder: Path) -> Iterator[None]:
    """Make a folder and its parents, and take them away again if they end up empty."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CoveyError(f"Cannot make the folder {folder}: {error.strerror}. Change -o.") from None
    try:
        yield
    finally:
        for path in made:
            with suppress(OSError):
                path.rmdir()


@contextmanager
def all_or_nothing(*paths: Path) -> Iterator[tuple[Path, ...]]:
    """Yield drafts as `replacing` does, for writers that make drafts of their own."""
    with replacing(*paths) as drafts:
        try:
            yield drafts
        except CoveyError as error:
            # Their message would name a draft. Given the cause, `replacing` names the real files.
            raise error.__cause__ if isinstance(error.__cause__, OSError) else error from None

"""Reads what a folder holds, to compare it before and after."""


def contents(folder):
    """Map each path below `folder` to its bytes, or to None if it is a folder."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }

"""The two decorators that compile Covey's kernels."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

# fastmath would assume that there are no blanks; the NumPy error model divides without a check.
_OPTIONS = {"fastmath": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Without the runtime, passing an array costs no atomic reference count.
HELPER_OPTIONS = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True, "_nrt": False}
_INTRINSICS = ("lanes.py", "transpose.py")

unsigned: Callable[[Any], Any] = np.uintp
"""Casts an index inside a kernel, which spares Numba's test for a negative one."""


def kernel(function: Function) -> Function:
    """Compile a function that Python calls: lazily, without the GIL, and cached on disk."""
    # Numba notices edits to a kernel's own file only. It names the cache after the function, so a
    # stamp in that name retires the cached code when a helper in another file changes.
    function.__qualname__ += "_" + _stamp(function)
    try:
        return cast(Function, njit(nogil=True, cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Nowhere to write a cache.
        return cast(Function, njit(nogil=True, **_OPTIONS)(function))


def helper(function: Function) -> Function:
    """Compile a function that only kernels call. It is inlined, and cannot allocate arrays."""
    return cast(Function, njit(**HELPER_OPTIONS)(function))


def _stamp(function: Callable[..., Any]) -> str:
    """Digest the files whose code can end up inside `function`."""
    files = {__file__, *(str(Path(__file__).with_name(name)) for name in _INTRINSICS)}
    pending = [function]
    while pending:
        current = pending.pop()
        if (file := inspect.getfile(current)) not in files:
            files.add(file)
            pending += [value.py_func for value in current.__globals__.values() if is_jitted(value)]
    return hashlib.sha256(b"".join(sorted(map(_digest, files)))).hexdigest()[:8]


@cache
def _digest(file: str) -> bytes:
    return hashlib.sha256(Path(file).read_bytes()).digest()

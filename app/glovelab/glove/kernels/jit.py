"""Decorators that compile functions with numba."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function to machine code that runs without Python's global interpreter lock.

    With NUMBA_DISABLE_JIT=1 in the environment it stays Python, and a debugger can step through it.
    """
    try:
        return numba.njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # No cache folder is writable, so each process compiles for itself.
        return numba.njit(function, nogil=True, error_model="numpy")


def inlined(function: Function) -> Function:
    """Compile a function into each kernel that calls it, so that the call costs nothing."""
    return numba.njit(function, error_model="numpy", forceinline=True, no_cpython_wrapper=True)

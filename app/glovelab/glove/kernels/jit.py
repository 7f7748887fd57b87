"""How hot loops are compiled, and how they share the processor's cores."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function to machine code that runs without Python's lock.

    With NUMBA_DISABLE_JIT=1 in the environment it stays Python, and a debugger can step through it.
    """
    try:
        return numba.njit(function, nogil=True, error_model="numpy", cache=True)
    except RuntimeError:  # Nowhere is writable, so each process compiles for itself.
        return numba.njit(function, nogil=True, error_model="numpy")


def inlined(function: Function) -> Function:
    """A piece of a kernel: it is compiled into each kernel that calls it, and costs no call."""
    return numba.njit(function, error_model="numpy", forceinline=True, no_cpython_wrapper=True)

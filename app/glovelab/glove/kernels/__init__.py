"""Compiled twins of the loops in `glove`. They give the same results, and need numba.

    token_ids  `corpus`'s encoding, as one scan with a hash table
    counting   `cooccurrence.count`, in bounded memory and on many threads
    exact      `adagrad.run_passes`, number by number. A browser has no numba, and runs exact.js
    blocked    the same steps in float32 with `simd`, on a matrix that is cut into `blocks`

`jit` compiles them, and `threads` runs them side by side. To step through one in a debugger, put
NUMBA_DISABLE_JIT=1 in the environment.
"""

from functools import cache

from glovelab.optional_packages import is_installed


@cache
def available() -> bool:
    """Return whether numba is installed."""
    return is_installed("numba")

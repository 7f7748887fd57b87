"""Measures running requests against their budgets, and interrupts them from outside.

The code that it watches need not co-operate, so no widget can forget to. Python delivers an interruption
between two bytecodes, which leaves one gap: a single long call into numpy runs to its end. Give such a step
an estimate, with `work.heavy`.
"""

import ctypes
import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import TypeVar

from glovelab.child_process import private_bytes
from glovelab.jobs.budget import Budget, Interrupted

T = TypeVar("T")

TICK_SECONDS = 0.05
_IDLE_TICKS = 40
"""How long the thread waits for another request. Starting it anew would delay each move of a slider."""

_BROWSER_SLOWDOWN = 8
"""How many times as long as its budget a request may take in a browser, where every step is slower."""

_SHIELDED_STACKS = ("importlib", "_frozen_importlib", "numba", "gensim")
"""Nothing is interrupted during an import, a compilation, or a call that has threads of its own."""
_SHIELDED_MODULES = ("glovelab.jobs", "glovelab.storage", "glovelab.child_process")
"""These hold the locks, and load what is stored. What they call in the rest of the package is interrupted."""


class Watchdog:
    """The requests of one app that are running on threads. Its own thread ends soon after the last."""

    def __init__(self) -> None:
        self._budgets: dict[int, Budget] = {}
        self._lock = threading.Lock()
        self._watching = False

    def run(self, budget: Budget, function: Callable[[], T]) -> T:
        """Return `function()`, which may raise Interrupted."""
        if sys.platform == "emscripten":  # A browser's Python has no threads.
            budget.deadline = time.monotonic() + _BROWSER_SLOWDOWN * budget.max_seconds
            return function()
        thread = threading.get_ident()
        with self._lock:
            if not self._watching:
                threading.Thread(target=self._watch, name="watchdog", daemon=True).start()
            self._budgets[thread], self._watching = budget, True
        try:
            return function()
        finally:
            with self._lock:
                del self._budgets[thread]

    def _watch(self) -> None:
        """At each tick, charge the requests for what the process has used since the last."""
        seconds, nbytes, idle = time.process_time(), private_bytes(), 0
        while True:
            time.sleep(TICK_SECONDS)
            old_seconds, old_nbytes = seconds, nbytes
            seconds, nbytes = time.process_time(), private_bytes()
            with self._lock:
                idle = 0 if self._budgets else idle + 1
                if self._budgets:
                    with _collector_paused():
                        self._charge(seconds - old_seconds, nbytes - old_nbytes)
                elif idle > _IDLE_TICKS:
                    self._watching = False
                    return

    def _charge(self, seconds: float, nbytes: int) -> None:
        """Share the cost equally among the threads, since not every system measures a thread by itself."""
        share = 1 / len(self._budgets)
        for thread, budget in self._budgets.items():
            frame = sys._current_frames().get(thread)
            if frame is None or _is_shielded(frame):
                continue
            budget.spend(share * seconds, share * nbytes)
            if budget.must_stop and not _calls_kernel(frame):
                raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
                raise_in(ctypes.c_ulong(thread), ctypes.py_object(Interrupted))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Hold off garbage collection, so that another thread's frames can be read.

    Python 3.11 may collect while it makes a frame object. The other thread can then run on and free it.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _is_shielded(frame: FrameType | None) -> bool:
    """Return whether a thread at this frame is neither to be charged nor to be interrupted."""
    modules: list[str] = []
    while frame and frame.f_code is not Watchdog.run.__code__:
        modules.append(frame.f_globals.get("__name__") or "")
        frame = frame.f_back
    own = next((name for name in modules if name.startswith("glovelab.")), __name__)
    return own.startswith(_SHIELDED_MODULES) or any(name.startswith(_SHIELDED_STACKS) for name in modules)


def _calls_kernel(frame: FrameType) -> bool:
    """Return whether a frame's function names a numba kernel, which cannot take an exception as it returns.

    A thread that is always found in one stops at its next step of `work` instead.
    """
    return any(
        type(frame.f_globals.get(name)).__module__.startswith("numba") for name in frame.f_code.co_names
    )

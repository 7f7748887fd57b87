"""Running a function in a process of its own: a job, or the reading of a big upload.

There it holds neither the server's interpreter lock nor, afterwards, its memory, and it can be killed. The
child has its caller's config, and exits when the caller's process does, however that ends.
"""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import connection
from typing import Any, Generic, Self, TypeVar

from glovelab.config import current_config, using_config

T = TypeVar("T")
Send = Callable[[Any], object]


class ProcessKilledError(Exception):
    """A child process ended without a result. The usual cause is a lack of memory."""


class ChildProcess(Generic[T]):
    """A process that runs `work(send)`. Use it in a `with` block, whose end kills it.

    `work` must be a module-level function, or a `partial` of one. `wait` passes whatever it sends to
    `on_message`. An `idle` process uses only the processor time that others leave.
    """

    def __init__(
        self, work: Callable[[Send], T], *, on_message: Send = lambda message: None, idle: bool = False
    ) -> None:
        self._on_message = on_message
        self._outcome: tuple[str, Any] | None = None
        spawn = multiprocessing.get_context("spawn")
        self._pipe, child_pipe = spawn.Pipe()
        self._process = spawn.Process(target=_child_main, args=[child_pipe], daemon=True)
        with child_pipe:
            self._process.start()
        if idle and self._process.pid:
            _lower_priority(self._process.pid)
        with suppress(OSError):  # `wait` reports a process that has already died
            self._pipe.send((current_config(), work))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()

    @property
    def nbytes(self) -> int:
        """The memory that the process holds, which is none once it has ended."""
        import psutil

        try:
            return private_bytes(self._process.pid)
        except psutil.Error:
            return 0

    def wait(self, timeout: float | None = None) -> bool:
        """Handle messages until the work ends or `timeout` seconds pass, and return whether it has ended."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while self._outcome is None:
            try:
                remaining = None if deadline is None else deadline - time.monotonic()
                # On Windows the pipe stays open if the child dies before it has taken its end.
                signs: list[Any] = [self._pipe, self._process.sentinel]
                if (remaining is not None and remaining <= 0) or not connection.wait(signs, remaining):
                    return False
                if not self._pipe.poll():
                    raise EOFError
                kind, value = self._pipe.recv()
            except (EOFError, OSError):
                kind, value = "raised", ProcessKilledError()
            if kind == "message":
                self._on_message(value)
            else:
                self._outcome = kind, value
        return True

    def result(self) -> T:
        """Wait for the work, and return what it returned or raise what it raised."""
        self.wait()
        assert self._outcome
        kind, value = self._outcome
        if kind == "raised":
            raise value
        return value


def private_bytes(pid: int | None = None) -> int:
    """Return the resident memory of a process, or of this one. On Linux, mapped files are left out."""
    import psutil

    memory = psutil.Process(pid).memory_info()
    return memory.rss - getattr(memory, "shared", 0)


def in_child_process() -> bool:
    """Return whether this code runs in a `ChildProcess`, which cannot start another."""
    return multiprocessing.current_process().daemon


def when_parent_exits(action: Callable[[], object]) -> None:
    """Call `action` on a thread once the parent has ended, if `multiprocessing` started this process.

    The thread waits on the parent itself, not for standard input to close: on Windows, loading scipy hangs
    while any thread is reading that.
    """
    if parent := multiprocessing.parent_process():

        def watch() -> None:
            parent.join()
            action()

        threading.Thread(target=watch, daemon=True).start()


def _child_main(pipe: connection.Connection) -> None:
    """Receive the work, run it, and send back its outcome."""
    # Ctrl-C is for the parent. A new session would shield it too, but would undo the low priority on Linux.
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        os.setpgrp()
    when_parent_exits(lambda: os._exit(1))

    def send(kind: str, value: object) -> None:
        with suppress(ConnectionError):
            pipe.send((kind, value))

    try:
        config, work = pipe.recv()
        with using_config(config):
            send("returned", work(lambda message: send("message", message)))
    except Exception as error:
        error.add_note(f"In a child process:\n{traceback.format_exc()}")
        send("raised", error)


def _lower_priority(pid: int) -> None:
    import psutil

    with suppress(psutil.Error, OSError):
        psutil.Process(pid).nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))
        if sys.platform == "linux":
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))

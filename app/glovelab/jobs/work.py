"""Fetches a result from memory or disk, computes it in this request, or says that it needs a job.

A key is a tuple of strings, numbers and None. Its first item names the step. It holds the id of any upload
that the result depends on, so that a stored result is deleted with the upload.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

from glovelab.config import MB, limits, require_within_limit
from glovelab.errors import GloveLabError
from glovelab.glove.kernels.threads import cpu_count
from glovelab.jobs.cache import MISSING, CacheKey, MemoryCache, nbytes
from glovelab.storage import results

T = TypeVar("T")

# Work estimated below this skips the limiter, and is not looked for on disk.
QUICK_SECONDS = 0.05


class NeedsJobError(GloveLabError):
    """The work is too long for a request. `what` is a phrase such as "fitting the vectors"."""

    def __init__(self, seconds: float, what: str, key: CacheKey = ()) -> None:
        super().__init__(f"{_estimate_sentence(seconds, what)}, so it runs as a job, and only when asked.")
        self.seconds = seconds
        self.what = what
        self.key = key


class BusyError(GloveLabError):
    """The server has too much to do just now. The same request will work later."""

    retry_after = 2


class JobListener(Protocol):
    """The receiver of progress reports inside a job's process."""

    def begin(self, key: CacheKey, what: str, seconds: float) -> None: ...
    def report(self, done: float, loss: float | None) -> None: ...


class WorkLimiter:
    """A limit on slow computations, so that quick ones always find a free core.

    Up to `running` run at once, and up to `waiting` more wait for at most `timeout` seconds.
    """

    def __init__(self, running: int, waiting: int, timeout: float) -> None:
        self._running = threading.Semaphore(running)
        self._admitted = threading.Semaphore(running + waiting)
        self._timeout = timeout

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Hold one of the running slots, or raise BusyError if the queue is full or the wait times out."""
        with self._acquire(self._admitted, 0), self._acquire(self._running, self._timeout):
            yield

    @contextmanager
    def _acquire(self, semaphore: threading.Semaphore, timeout: float) -> Iterator[None]:
        if not semaphore.acquire(timeout=timeout):
            raise BusyError("The server is busy with other long calculations. Try again in a moment.")
        try:
            yield
        finally:
            semaphore.release()


_memory = MemoryCache(lambda: int(limits().cache_mb * MB))
_limiter = WorkLimiter(running=max(1, cpu_count() // 2), waiting=16, timeout=15)
_depth = ContextVar("depth of heavy calls", default=0)
_holds_slot = ContextVar("holds a slot", default=False)
_job_listener: JobListener | None = None


def cached(key: CacheKey, compute: Callable[[], T]) -> T:
    """Return the value under `key`, computed once and kept until evicted. Callers must not change it."""
    # A thread that holds a slot never waits for another's value: the other may be waiting for that slot.
    return _memory.get(key, compute, wait=not _holds_slot.get())


def heavy(key: CacheKey, kind: type[T], compute: Callable[[], T], *, seconds: float, what: str) -> T:
    """Return the value under `key`, like `cached`, or raise NeedsJobError if it is too slow for a request.

    `kind` is the value's type, with which a job's result is read back from disk. `seconds` estimates all of
    `compute`, including any `heavy` inside it, which is never refused. `what` names the work in messages.
    """

    def load_or_compute() -> T:
        slow = seconds >= QUICK_SECONDS
        if slow and (stored := results.load(key, kind)) is not None:
            return stored
        if _depth.get() or not slow:
            value = _run_nested(compute)
            # The widget may ask for this step by itself too, and no request could compute it again.
            if _job_listener is not None and slow and seconds > limits().request_seconds:
                results.save(key, value, nbytes(value))
            return value
        _check_duration(key, seconds, what)
        if _job_listener is None:
            with _limiter.slot(), _set_temporarily(_holds_slot, True):
                return _run_nested(compute)
        _job_listener.begin(key, what, seconds)
        value = _run_nested(compute)
        results.save(key, value, nbytes(value))
        return value

    value = _memory.peek(key)
    return cached(key, load_or_compute) if value is MISSING else value


def report(done: float, loss: float | None = None) -> None:
    """Report the fraction of the outermost `heavy` call that is done. Outside a job this does nothing."""
    if _job_listener is not None and _depth.get() <= 1:
        _job_listener.report(done, loss)


def threads() -> int:
    """Return how many threads to compute with: one in a request, and one a core in a job.

    A job may take every core because it runs at idle priority.
    """
    return 1 if _job_listener is None else cpu_count()


def clear() -> None:
    """Empty this process's memory cache."""
    _memory.clear()


@contextmanager
def as_job(listener: JobListener) -> Iterator[None]:
    """Run this whole process as a job: `heavy` then accepts long work, and stores what it computes."""
    global _job_listener
    _job_listener = listener
    try:
        yield
    finally:
        _job_listener = None


def format_duration(seconds: float) -> str:
    """Return a rough time in words: 4.2 gives "4 seconds", and 200 gives "3 minutes"."""
    unit, size = ("second", 1) if seconds < 90 else ("minute", 60) if seconds < 5400 else ("hour", 3600)
    number = max(1, round(seconds / size))
    return f"{number:,} {unit}{'' if number == 1 else 's'}"


def _estimate_sentence(seconds: float, what: str) -> str:
    return f"{what[:1].upper()}{what[1:]} would take about {format_duration(seconds)}"


def _check_duration(key: CacheKey, seconds: float, what: str) -> None:
    """Raise if the estimate is past the limit for a job or, outside a job, for a request."""
    advice = "Try fewer passes, a smaller width or a shorter reach."
    require_within_limit("job_seconds", seconds, f"{_estimate_sentence(seconds, what)}. {advice}")
    if _job_listener is None and seconds > limits().request_seconds:
        raise NeedsJobError(seconds, what, key)


def _run_nested(compute: Callable[[], T]) -> T:
    """Call `compute`, counting it as one more level of nested `heavy` calls."""
    with _set_temporarily(_depth, _depth.get() + 1):
        return compute()


@contextmanager
def _set_temporarily(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)

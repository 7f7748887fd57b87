"""Where a result comes from: memory, disk, this request, or a job.

A key is a tuple of strings, numbers and None. Its first item names the step. It holds the id of any upload
that the result depends on, so that a stored result goes when the upload is deleted.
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

# Work estimated below this is not worth a turn in the queue, or a look on the disk.
QUICK_SECONDS = 0.05


class NeedsJobError(GloveLabError):
    """The work is too long for a request. `what` is a phrase such as "fitting the vectors"."""

    def __init__(self, seconds: float, what: str, key: CacheKey = ()) -> None:
        super().__init__(f"{_sentence(seconds, what)}, so it runs as a job, and only when asked.")
        self.seconds = seconds
        self.what = what
        self.key = key


class BusyError(GloveLabError):
    """The server has too much to do just now. The same request will work later."""

    retry_after = 2


class JobListener(Protocol):
    """Whoever follows the work from inside a job."""

    def begin(self, key: CacheKey, what: str, seconds: float) -> None: ...
    def report(self, done: float, loss: float | None) -> None: ...


class WorkLimiter:
    """Lets a few slow computations run at once and a few more wait, so that quick ones always find a core."""

    def __init__(self, running: int, waiting: int, patience: float) -> None:
        self._running = threading.Semaphore(running)
        self._admitted = threading.Semaphore(running + waiting)
        self._patience = patience

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._held(self._admitted, 0), self._held(self._running, self._patience):
            yield

    @contextmanager
    def _held(self, places: threading.Semaphore, patience: float) -> Iterator[None]:
        if not places.acquire(timeout=patience):
            raise BusyError("The server is busy with other long calculations. Try again in a moment.")
        try:
            yield
        finally:
            places.release()


_memory = MemoryCache(lambda: int(limits().cache_mb * MB))
_turns = WorkLimiter(running=max(1, cpu_count() // 2), waiting=16, patience=15)
_depth = ContextVar("depth of heavy calls", default=0)
_has_turn = ContextVar("has a turn", default=False)
_job: JobListener | None = None


def cached(key: CacheKey, compute: Callable[[], T]) -> T:
    """The value under `key`, computed once and kept while there is room. Callers must not change it."""
    # A thread that has a turn never waits for another's value: the other may be waiting for the turn.
    return _memory.get(key, compute, wait=not _has_turn.get())


def heavy(key: CacheKey, kind: type[T], compute: Callable[[], T], *, seconds: float, what: str) -> T:
    """Like `cached`, for work that may be too long for a request: then it raises NeedsJobError.

    `seconds` estimates all of `compute`, including any `heavy` inside it, which is never refused.
    """

    def obtain() -> T:
        slow = seconds >= QUICK_SECONDS
        if slow and (stored := results.load(key, kind)) is not None:
            return stored
        if _depth.get() or not slow:
            value = _run(compute)
            # The widget may ask for this step by itself too, and no request could compute it again.
            if _job is not None and slow and seconds > limits().request_seconds:
                results.save(key, value, nbytes(value))
            return value
        _check(key, seconds, what)
        if _job is None:
            with _turns.turn(), _setting(_has_turn, True):
                return _run(compute)
        _job.begin(key, what, seconds)
        value = _run(compute)
        results.save(key, value, nbytes(value))
        return value

    value = _memory.peek(key)
    return cached(key, obtain) if value is MISSING else value


def report(done: float, loss: float | None = None) -> None:
    """Say what share of the outermost `heavy` is done, from 0 to 1. Outside a job nobody listens."""
    if _job is not None and _depth.get() <= 1:
        _job.report(done, loss)


def threads() -> int:
    """How many threads to compute with. A job may take every core, because it gives way to requests."""
    return 1 if _job is None else cpu_count()


def clear() -> None:
    """Empty this process's memory cache."""
    _memory.clear()


@contextmanager
def as_job(listener: JobListener) -> Iterator[None]:
    """Make this whole process a job: `heavy` then takes on long work, and stores what it computes."""
    global _job
    _job = listener
    try:
        yield
    finally:
        _job = None


def format_duration(seconds: float) -> str:
    """A rough time in words: 4.2 gives "4 seconds", and 200 gives "3 minutes"."""
    unit, size = ("second", 1) if seconds < 90 else ("minute", 60) if seconds < 5400 else ("hour", 3600)
    number = max(1, round(seconds / size))
    return f"{number:,} {unit}{'' if number == 1 else 's'}"


def _sentence(seconds: float, what: str) -> str:
    return f"{what[:1].upper()}{what[1:]} would take about {format_duration(seconds)}"


def _check(key: CacheKey, seconds: float, what: str) -> None:
    way_out = "Try fewer passes, a smaller width or a shorter reach."
    require_within_limit("job_seconds", seconds, f"{_sentence(seconds, what)}. {way_out}")
    if _job is None and seconds > limits().request_seconds:
        raise NeedsJobError(seconds, what, key)


def _run(compute: Callable[[], T]) -> T:
    with _setting(_depth, _depth.get() + 1):
        return compute()


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)

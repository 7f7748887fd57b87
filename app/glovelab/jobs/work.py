"""Fetches a result from memory or disk, computes it in this request, or says that it needs a job.

A key is a tuple of strings, numbers and None. Its first item names the step. It holds the id of any upload
that the result depends on, so that a stored result is deleted with the upload.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Protocol, TypeVar

from glovelab.config import MB, limits, set_temporarily
from glovelab.glove.kernels.threads import cpu_count
from glovelab.jobs.admission import QUICK_SECONDS, Admission, require_time
from glovelab.jobs.cache import MISSING, CacheKey, MemoryCache, nbytes
from glovelab.storage import results

T = TypeVar("T")


class JobListener(Protocol):
    """The receiver of progress reports inside a job's process."""

    def begin(self, key: CacheKey, what: str, seconds: float) -> None: ...
    def report(self, done: float, loss: float | None) -> None: ...


class WorkContext:
    """The memory cache and the admission of one app, or of one job's process.

    With a `job`, `heavy` accepts long work, reports its progress there, and stores what it computes.
    """

    def __init__(self, job: JobListener | None = None) -> None:
        self.cache = MemoryCache(int(limits().cache_mb * MB))
        self.admission = Admission()
        self.job = job


_context = ContextVar[WorkContext]("work context")
_depth = ContextVar("depth of heavy calls", default=0)
_holds_slot = ContextVar("holds a slot", default=False)


def using_context(context: WorkContext) -> AbstractContextManager[None]:
    """Use this context for every `cached` and `heavy` inside the block."""
    return set_temporarily(_context, context)


def cached(key: CacheKey, compute: Callable[[], T]) -> T:
    """Return the value under `key`, computed once and kept until evicted. Callers must not change it."""
    # A thread that holds a slot never waits for another's value: the other may be waiting for that slot.
    return _context.get().cache.get(key, compute, wait=not _holds_slot.get())


def heavy(key: CacheKey, kind: type[T], compute: Callable[[], T], *, seconds: float, what: str) -> T:
    """Return the value under `key`, like `cached`, or raise NeedsJobError if it is too slow for a request.

    `kind` is the value's type, with which a job's result is read back from disk. `seconds` estimates all of
    `compute`, including any `heavy` inside it, which is never refused. `what` names the work in messages.
    """
    context = _context.get()

    def load_or_compute() -> T:
        slow = seconds >= QUICK_SECONDS
        if slow and (stored := results.load(key, kind)) is not None:
            return stored
        if _depth.get() or not slow:
            value = _run_nested(compute)
            # The widget may ask for this step by itself too, and no request could compute it again.
            if context.job is not None and slow and seconds > limits().request_seconds:
                results.save(key, value, nbytes(value))
            return value
        require_time(key, seconds, what, in_job=context.job is not None)
        if context.job is None:
            with context.admission.slow_work(), set_temporarily(_holds_slot, True):
                return _run_nested(compute)
        context.job.begin(key, what, seconds)
        value = _run_nested(compute)
        results.save(key, value, nbytes(value))
        return value

    value = context.cache.peek(key)
    return cached(key, load_or_compute) if value is MISSING else value


def report(done: float, loss: float | None = None) -> None:
    """Report the fraction of the outermost `heavy` call that is done. Outside a job this does nothing."""
    if (job := _context.get().job) and _depth.get() <= 1:
        job.report(done, loss)


def threads() -> int:
    """Return how many threads to compute with: one in a request, and one a core in a job.

    A job may take every core because it runs at idle priority.
    """
    return 1 if _context.get().job is None else cpu_count()


def _run_nested(compute: Callable[[], T]) -> T:
    """Call `compute`, counting it as one more level of nested `heavy` calls."""
    with set_temporarily(_depth, _depth.get() + 1):
        return compute()

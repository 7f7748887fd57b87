"""Fetches a result from memory or disk, computes it in this request, or says that it needs a job.

A key is a tuple of strings, numbers and None. Its first item names the step. It holds the id of any upload
that the result depends on, so that a stored result is deleted with the upload.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Protocol, TypeVar

from glovelab.config import MB, format_limit, limits, require_within_limit, set_temporarily
from glovelab.glove.kernels.threads import cpu_count
from glovelab.jobs.admission import QUICK_SECONDS, Admission, NeedsJobError, require_time
from glovelab.jobs.budget import OverBudgetError, overrun_as_error, stop_if_due
from glovelab.jobs.cache import MISSING, CacheKey, MemoryCache, nbytes
from glovelab.jobs.watchdog import Watchdog
from glovelab.storage import results

T = TypeVar("T")


class JobListener(Protocol):
    """The receiver of progress reports inside a job's process."""

    @property
    def step(self) -> str:
        """The name of the result for which the job was started."""

    def begin(self, key: CacheKey, what: str, seconds: float) -> None: ...
    def report(self, done: float, loss: float | None) -> None: ...


class WorkContext:
    """The memory cache, the admission and the watchdog of one app, or of one job's process.

    With a `job`, `heavy` accepts long work, reports its progress there, and stores what it computes.
    """

    def __init__(self, job: JobListener | None = None) -> None:
        self.cache = MemoryCache(int(limits().cache_mb * MB))
        self.admission = Admission()
        self.watchdog = Watchdog()
        self.job = job


_context = ContextVar[WorkContext]("work context")
_depth = ContextVar("depth of heavy calls", default=0)
_holds_slot = ContextVar("holds a slot", default=False)


def using_context(context: WorkContext) -> AbstractContextManager[None]:
    """Use this context for every `cached` and `heavy` inside the block."""
    return set_temporarily(_context, context)


def cached(key: CacheKey, compute: Callable[[], T]) -> T:
    """Return the value under `key`, computed once and kept until evicted. Callers must not change it."""
    stop_if_due()
    # A thread that holds a slot never waits for another's value: the other may be waiting for that slot.
    return _context.get().cache.get(key, compute, wait=not _holds_slot.get())


def cached_or_stored(key: CacheKey, kind: type[T], compute: Callable[[], T]) -> T:
    """Return the value under `key`, like `cached`. A job also stores it, for later requests.

    This is for a small value that comes from a job's large result, and may be past a request's budget.
    """

    def load_or_compute() -> T:
        if (stored := results.load(key, kind)) is not None:
            return stored
        value = compute()
        if _context.get().job is not None:
            results.save(key, value, nbytes(value))
        return value

    return cached(key, load_or_compute)


def is_cached(key: CacheKey) -> bool:
    """Return whether the value under `key` is in memory."""
    return _context.get().cache.peek(key) is not MISSING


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
            if context.job is not None and slow and _is_past_a_request(seconds, nbytes(value)):
                results.save(key, value, nbytes(value))
            return value
        begin(key, seconds, what)
        if context.job is None:
            with context.admission.slow_work(), set_temporarily(_holds_slot, True):
                return _run_nested(compute)
        value = _run_nested(compute)
        results.save(key, value, nbytes(value))
        return value

    value = context.cache.peek(key)
    return cached(key, load_or_compute) if value is MISSING else value


def begin(key: CacheKey, seconds: float, what: str) -> None:
    """Start a step that is estimated at `seconds`, or raise NeedsJobError if it is too slow for a request.

    A step that stores its own result calls this in place of `heavy`.
    """
    job = _context.get().job
    require_time(key, seconds, what, in_job=job is not None)
    if job:
        job.begin(key, what, seconds)


def within_budget(key: CacheKey, kind: type[T], compute: Callable[[], T]) -> T:
    """Return `compute()`, or raise NeedsJobError once it has overrun the request's budget.

    The job that is then started stores the value under `key`, where later requests find it.
    """
    if (stored := results.load(key, kind)) is not None:
        return stored
    if job := _context.get().job:
        value = compute()
        if job.step == results.result_name(key):
            results.save(key, value, nbytes(value))
        return value
    try:
        with overrun_as_error():
            return compute()
    except OverBudgetError as error:
        reason = f"This takes more than the {format_limit(error.limit)} that a request may use"
        raise NeedsJobError(limits().request_seconds, "computing the result", key, reason=reason) from None


def require_memory(size: float, problem: str) -> None:
    """Raise an error if `size` bytes are past the limit for a job or, outside a job, for a request.

    Call it before taking much memory at once, which the watchdog would see too late. `problem` says what to
    change.
    """
    require_job_memory(size, problem)
    if _context.get().job is None and size > limits().request_mb * MB:
        raise OverBudgetError("request_mb")


def require_job_memory(size: float, problem: str) -> None:
    """Raise an error if `size` bytes are too many even for a job."""
    require_within_limit("job_mb", size / MB, f"This needs about {size / MB:,.0f} MB of memory. {problem}")


def watchdog() -> Watchdog:
    return _context.get().watchdog


def report(done: float, loss: float | None = None) -> None:
    """Report the fraction of the outermost `heavy` call that is done, or stop a request that must stop."""
    stop_if_due()
    if (job := _context.get().job) and _depth.get() <= 1:
        job.report(done, loss)


def threads() -> int:
    """Return how many threads to compute with: one in a request, and one a core in a job.

    A job may take every core because it runs at idle priority.
    """
    return 1 if _context.get().job is None else cpu_count()


def _is_past_a_request(seconds: float, size: int) -> bool:
    """Return whether a request could not compute a value of `size` bytes. That takes about twice as many."""
    return seconds > limits().request_seconds or 2 * size > limits().request_mb * MB


def _run_nested(compute: Callable[[], T]) -> T:
    """Call `compute`, counting it as one more level of nested `heavy` calls."""
    stop_if_due()
    with set_temporarily(_depth, _depth.get() + 1):
        return compute()

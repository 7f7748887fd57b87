"""When work may start: the rules that delay a request, or refuse it, to keep the server responsive.

In the order that a request meets them:

1. Past the limit `requests_in_flight`, it is refused.
2. A fragment waits for an identical one that is being rendered, and can then be answered from memory.
3. Reads take turns, `READS_AT_ONCE` at a time in order of arrival. Rendering holds Python's interpreter lock,
   so forty threads finish no more than one does. They only starve the event loop, which then cannot accept
   connections or tell anyone that the server is busy.
4. Work estimated past `request_seconds` needs a job, which waits in the `queue` that all workers share.
5. Shorter work, from `QUICK_SECONDS` up, takes turns on half of the cores, so that quick work finds one free.

Once it has started, a request is held to its `budget`.

The reading of big uploads takes turns across all workers, for memory's sake: see `storage.subprocesses`.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager

from glovelab.config import limit_error, limits, require_within_limit
from glovelab.errors import GloveLabError
from glovelab.glove.kernels.threads import cpu_count
from glovelab.jobs.cache import CacheKey

READS_AT_ONCE = 1
TURN_SECONDS = 0.03
"""How long a read's turn lasts. A slower read continues without it, and the next starts."""
FRAGMENT_WAIT_SECONDS = 5.0
"""How long after arriving a fragment with no turn is refused. The page retries by itself."""
QUICK_SECONDS = 0.05
SLOW_WORK_WAITING = 16
SLOW_WORK_WAIT_SECONDS = 15.0

_BUSY_MESSAGE = "The server is busy. Try again in a moment."


class NeedsJobError(GloveLabError):
    """The work is too much for a request. `what` is a phrase such as "training the vectors".

    `reason` is a sentence without its full stop. By default it gives the estimate, `seconds`.
    """

    def __init__(self, seconds: float, what: str, key: CacheKey = (), *, reason: str | None = None) -> None:
        self.reason = reason or _estimate_sentence(seconds, what)
        super().__init__(f"{self.reason}, so it runs as a job, and only when asked.")
        self.seconds = seconds
        self.what = what
        self.key = key


class DeferredError(GloveLabError):
    """A page's other widgets have used its budget, so this one is left to a request of its own."""


class BusyError(GloveLabError):
    """The server has too much to do just now. The same request will work later."""

    retry_after = 2


class Admission:
    """The requests and the slow work that one app has under way. Each method may raise BusyError."""

    def __init__(self) -> None:
        self.in_flight = 0
        self._rendering: dict[Hashable, asyncio.Event] = {}
        self._turns = asyncio.Semaphore(READS_AT_ONCE)
        cores = max(1, cpu_count() // 2)
        self._slow_running = threading.Semaphore(cores)
        self._slow_admitted = threading.Semaphore(cores + SLOW_WORK_WAITING)

    @asynccontextmanager
    async def request(
        self, *, is_read: bool, fragment: Hashable | None, is_cached: Callable[[], bool]
    ) -> AsyncIterator[Callable[[], None]]:
        """Wait until a request may start (rules 1 to 3), and yield a function that gives up its place early.

        `fragment` is the same for identical requests for a fragment, and None for any other request.
        """
        if self.in_flight >= limits().requests_in_flight:
            raise BusyError(str(limit_error("requests_in_flight", _BUSY_MESSAGE)))
        deadline = asyncio.get_running_loop().time() + FRAGMENT_WAIT_SECONDS if fragment else None
        with ExitStack() as place:
            self.in_flight += 1
            place.callback(self._leave)
            if fragment in self._rendering:
                await self._rendering[fragment].wait()
            if is_read and not is_cached():
                # If the last response could not be cached, those that waited for it run side by side.
                if fragment and fragment not in self._rendering:
                    self._rendering[fragment] = asyncio.Event()
                    place.callback(lambda: self._rendering.pop(fragment).set())
                place.enter_context(await self._take_turn(deadline))
            yield place.close

    @contextmanager
    def slow_work(self) -> Iterator[None]:
        """Wait for a core on which to compute (rule 5), and hold it inside the block."""
        with ExitStack() as held:
            for semaphore, timeout in (self._slow_admitted, 0), (self._slow_running, SLOW_WORK_WAIT_SECONDS):
                if not semaphore.acquire(timeout=timeout):
                    raise BusyError("The server is busy with other long calculations. Try again in a moment.")
                held.callback(semaphore.release)
            yield

    def _leave(self) -> None:
        self.in_flight -= 1

    async def _take_turn(self, deadline: float | None) -> ExitStack:
        """Wait for a read's turn. It ends when the result is closed, or after `TURN_SECONDS`."""
        try:
            async with asyncio.timeout_at(deadline):
                await self._turns.acquire()
        except TimeoutError:
            raise BusyError(_BUSY_MESSAGE) from None
        turn = ExitStack()
        turn.callback(self._turns.release)
        turn.callback(asyncio.get_running_loop().call_later(TURN_SECONDS, turn.close).cancel)
        return turn


def require_time(key: CacheKey, seconds: float, what: str, *, in_job: bool) -> None:
    """Raise an error if an estimate is past the limit for a job or, outside a job, for a request (rule 4)."""
    advice = "Try fewer epochs, a smaller width or a shorter reach."
    require_within_limit("job_seconds", seconds, f"{_estimate_sentence(seconds, what)}. {advice}")
    if not in_job and seconds > limits().request_seconds:
        raise NeedsJobError(seconds, what, key)


def format_duration(seconds: float) -> str:
    """Return a rough time in words: 4.2 gives "4 seconds", and 200 gives "3 minutes"."""
    unit, size = ("second", 1) if seconds < 90 else ("minute", 60) if seconds < 5400 else ("hour", 3600)
    number = max(1, round(seconds / size))
    return f"{number:,} {unit}{'' if number == 1 else 's'}"


def _estimate_sentence(seconds: float, what: str) -> str:
    return f"{what[:1].upper()}{what[1:]} would take about {format_duration(seconds)}"

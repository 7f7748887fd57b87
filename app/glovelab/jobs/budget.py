"""What one request may spend, and what it has spent.

An estimate lets `work.heavy` offer a job at once. The budget holds whatever has no estimate, or a wrong one:
the `watchdog` measures every request as it runs, and interrupts one that overspends or whose client has gone.
"""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from glovelab.config import MB, LimitName, Limits, limit_error, set_temporarily
from glovelab.errors import LimitError

GRACE_SECONDS = 2.0
"""How long a request may go on past `request_seconds`, since estimates are rough. An interrupted request has
as long again in which to reply."""

SMALLER_SETTINGS = "Try smaller settings, or a smaller file."


class Interrupted(BaseException):
    """Raised in the thread of a request that must stop. `except Exception` does not catch it."""


class OverBudgetError(LimitError):
    """A request was interrupted because it was past `limit`."""

    def __init__(self, limit: LimitName) -> None:
        problem = "This takes too long." if limit == "request_seconds" else "This takes too much memory."
        super().__init__(str(limit_error(limit, f"{problem} {SMALLER_SETTINGS}")))
        self.limit = limit


@dataclass
class Budget:
    """The processor time and the memory that one request has used, apart from loading what is stored."""

    limits: Limits
    seconds: float = 0
    nbytes: float = 0
    abandoned: bool = False
    """Whether the client has gone."""
    overrun: bool = False
    """Whether it is past a limit, and has yet to be interrupted for that."""
    exceeded: LimitName = "request_seconds"
    """The limit that it passed last."""
    interruptions: int = 0
    deadline: float = math.inf
    """Where no watchdog can run: the `time.monotonic()` after which its next step of work is its last."""

    @property
    def max_seconds(self) -> float:
        return self.limits.request_seconds + GRACE_SECONDS

    @property
    def is_low(self) -> bool:
        """Whether another widget would be left less than `request_seconds`."""
        return self.interruptions > 0 or self.seconds > GRACE_SECONDS

    @property
    def must_stop(self) -> bool:
        return self.overrun or self.abandoned or time.monotonic() > self.deadline

    def spend(self, seconds: float, nbytes: float) -> None:
        """Add to what has been used."""
        self.seconds += seconds
        self.nbytes += nbytes
        if self.nbytes > self.limits.request_mb * MB:
            self.overrun, self.exceeded = True, "request_mb"
        elif self.seconds > self.max_seconds + self.interruptions * GRACE_SECONDS:
            self.overrun, self.exceeded = True, "request_seconds"

    def resume(self) -> None:
        """Let a request that was interrupted, and so has let go of its memory, go on to its reply."""
        self.overrun, self.nbytes, self.deadline = False, 0, math.inf
        self.interruptions += 1


_current = ContextVar[Budget]("budget")


def using_budget(budget: Budget) -> AbstractContextManager[None]:
    """Make `budget` the current request's inside the block."""
    return set_temporarily(_current, budget)


def current_budget() -> Budget:
    return _current.get()


def stop_if_due() -> None:
    """Raise Interrupted if this is a request that must stop. This reaches one that is mostly in kernels."""
    if (budget := _current.get(None)) and budget.must_stop:
        raise Interrupted


@contextmanager
def overrun_as_error() -> Iterator[None]:
    """Turn an interruption or a lack of memory into an OverBudgetError, unless the client has gone."""
    try:
        yield
    except MemoryError:
        raise OverBudgetError("request_mb") from None
    except Interrupted:
        if (budget := current_budget()).abandoned:
            raise
        budget.resume()
        raise OverBudgetError(budget.exceeded) from None

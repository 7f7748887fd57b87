"""A crowd of readers on loopback, light enough to share a laptop with the server that it measures."""

import asyncio
import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

TIMEOUT = 10.0

DEBOUNCE = 0.18
"""How long after a move the page asks for its other widgets."""

Script = Callable[[random.Random], Iterator[Sequence[bytes]]]
"""Yields one reader's moves. A move is raw requests: first the dragged widget's, then the others'."""


@dataclass
class LoadResult:
    times: list[float] = field(default_factory=list)
    """Seconds from when a move was due to the last byte of its widget, so that falling behind counts."""
    asked: list[int] = field(default_factory=list)
    """A hash of each request that was sent."""
    refused: int = 0
    """Replies of 503 with Retry-After."""
    failed: int = 0
    """Any other reply, a broken connection, or no reply within TIMEOUT."""

    def milliseconds(self, percentile: float) -> float:
        return 1000 * float(np.percentile(self.times, percentile)) if self.times else float("inf")


class _Connection(asyncio.Protocol):
    """Just enough HTTP/1.1 for replies that state their length."""

    transport: asyncio.Transport
    _reply: asyncio.Future[bytes] | None = None
    _missing: int | None = None

    def ask(self, request: bytes) -> asyncio.Future[bytes]:
        """Send a request. The future gives the reply's head once its body is in."""
        self._head, self._missing = b"", None
        self._reply = asyncio.get_running_loop().create_future()
        self.transport.write(request)
        return self._reply

    def data_received(self, data: bytes) -> None:
        if self._missing is None:
            self._head, gap, data = (self._head + data).partition(b"\r\n\r\n")
            if not gap:
                return
            self._missing = int(self._head.partition(b"content-length:")[2].partition(b"\r")[0])
        self._missing -= len(data)
        if self._missing <= 0 and self._reply and not self._reply.done():
            self._reply.set_result(self._head)

    def connection_lost(self, error: Exception | None) -> None:
        if self._reply and not self._reply.done():
            self._reply.set_exception(ConnectionError())


class _Client:
    """One kept-alive connection of a browser's."""

    def __init__(self, port: int, outcome: LoadResult) -> None:
        self._port, self._outcome = port, outcome
        self._connection: _Connection | None = None

    async def ask(self, request: bytes) -> bool:
        """Return whether the request was answered. A 422 counts: some slider stops are impossible."""
        self._outcome.asked.append(hash(request))
        try:
            async with asyncio.timeout(TIMEOUT):
                if self._connection is None:
                    loop = asyncio.get_running_loop()
                    transport, self._connection = await loop.create_connection(
                        _Connection, "127.0.0.1", self._port
                    )
                    self._connection.transport = transport
                head = await self._connection.ask(request)
        except OSError:
            head = b""
            self.close()
        if head.startswith((b"HTTP/1.1 200", b"HTTP/1.1 422")):
            return True
        if head.startswith(b"HTTP/1.1 503") and b"retry-after:" in head:
            self._outcome.refused += 1
        else:
            self._outcome.failed += 1
        return False

    async def ask_each(self, requests: list[bytes]) -> None:
        await asyncio.sleep(DEBOUNCE)
        while requests and await self.ask(requests.pop(0)):
            pass

    def close(self) -> None:
        if self._connection:
            self._connection.transport.abort()
        self._connection = None


async def _read(
    port: int, moves: Iterator[Sequence[bytes]], moments: Sequence[float], outcome: LoadResult
) -> None:
    foreground, background = _Client(port, outcome), _Client(port, outcome)
    stale: list[bytes] = []
    catching_up = asyncio.create_task(asyncio.sleep(0))
    unanswered: list[float] = []
    for due, following, (request, *others) in zip(moments, [*moments[1:], math.inf], moves, strict=False):
        if (wait := due - time.perf_counter()) > 0:
            await asyncio.sleep(wait)
            due = time.perf_counter()
        unanswered.append(due)
        if following < time.perf_counter():
            continue  # Of the moves made while it waits, the page sends only the last.
        stale.clear()
        answered, made, unanswered = await foreground.ask(request), unanswered, []
        if answered:
            outcome.times += [time.perf_counter() - moment for moment in made]
            stale += others
            if others and catching_up.done():
                catching_up = asyncio.create_task(background.ask_each(stale))
    await catching_up
    foreground.close()
    background.close()


def crowd(port: int, script: Script, *, readers: int, moves: int, pause: float = 1, seed: int) -> LoadResult:
    """Simulate readers who each make a move every `pause` seconds, starting at a random moment."""
    outcome = LoadResult()

    async def everyone() -> None:
        start = time.perf_counter() + 0.2
        async with asyncio.TaskGroup() as group:
            for reader in range(readers):
                rng = random.Random(f"{seed} {reader}")
                first = start + rng.random() * pause
                moments = [first + move * pause for move in range(moves)]
                group.create_task(_read(port, script(rng), moments, outcome))

    asyncio.run(everyone())
    return outcome

"""Starts readers' requests a few at a time, in the order that they came.

Rendering holds Python's interpreter lock, so forty threads finish no more than two do. They only starve the
event loop, which then can neither accept connections nor tell anyone that the server is busy.
"""

import asyncio
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glovelab.web import error_responses

PLACES = 2
HEAD_START = 0.1
"""Seconds for which a request keeps its place. A slower one goes on, and the next starts beside it."""
PATIENCE = 5.0
"""Seconds from its arrival after which a fragment with no place is refused. The page asks again by itself."""


class ConcurrencyLimiter:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.places = asyncio.Semaphore(PLACES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"].endswith("/healthz"):
            await self.app(scope, receive, send)
            return
        asked = Headers(scope=scope)
        left = scope["arrived"] + PATIENCE - time.monotonic() if "hx-request" in asked else None
        try:
            async with asyncio.timeout(left):
                await self.places.acquire()
        except TimeoutError:
            await error_responses.early_refusal(asked, 503, error_responses.BUSY)(scope, receive, send)
            return
        placed = True

        def make_way() -> None:
            nonlocal placed
            if placed:
                placed = False
                self.places.release()

        async def send_and_make_way(message: Message) -> None:
            make_way()  # A reply that has begun waits only for its reader.
            await send(message)

        timer = asyncio.get_running_loop().call_later(HEAD_START, make_way)
        try:
            await self.app(scope, receive, send_and_make_way)
        finally:
            timer.cancel()
            make_way()

"""Middleware that starts GET requests a few at a time, in order of arrival.

Rendering holds Python's interpreter lock, so forty threads finish no more than two do. They only starve the
event loop, which then can neither accept connections nor tell anyone that the server is busy.
"""

import asyncio
import time

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glovelab.web import error_responses

SLOTS = 2
MAX_HOLD_SECONDS = 0.1
"""How long a request may hold its slot. A slower one continues without it, and the next starts."""
MAX_WAIT_SECONDS = 5.0
"""How long after arriving an htmx request with no slot is refused. The page retries by itself."""


class ConcurrencyLimiter:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.slots = asyncio.Semaphore(SLOTS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"].endswith("/healthz"):
            await self.app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        timeout = scope["arrived"] + MAX_WAIT_SECONDS - time.monotonic() if "hx-request" in headers else None
        try:
            async with asyncio.timeout(timeout):
                await self.slots.acquire()
        except TimeoutError:
            await error_responses.middleware_error(headers, 503, error_responses.BUSY_MESSAGE)(
                scope, receive, send
            )
            return
        holds_slot = True

        def release_slot() -> None:
            nonlocal holds_slot
            if holds_slot:
                holds_slot = False
                self.slots.release()

        async def release_and_send(message: Message) -> None:
            release_slot()  # A response that has begun waits only for the client.
            await send(message)

        timer = asyncio.get_running_loop().call_later(MAX_HOLD_SECONDS, release_slot)
        try:
            await self.app(scope, receive, release_and_send)
        finally:
            timer.cancel()
            release_slot()

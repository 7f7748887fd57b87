"""Middleware that answers a repeated request from memory.

A class that follows its teacher asks for the same fragments many times.
"""

import asyncio
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glovelab.config import MB, limits
from glovelab.jobs.cache import MISSING, CacheKey, MemoryCache


class ResponseCache:
    """A cache of the htmx fragments marked `Cache-Control: public`, which depend on their URL alone.

    A request that arrives while an identical one is being answered waits for that response.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.responses = MemoryCache(lambda: int(limits().cache_mb * MB) // 4)
        self.in_flight: dict[CacheKey, asyncio.Event] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "hx-request" not in (request_headers := Headers(scope=scope)):
            await self.app(scope, receive, send)
            return
        key = (scope["path"], scope["query_string"], "gzip" in request_headers.get("accept-encoding", ""))
        if key in self.in_flight:
            await self.in_flight[key].wait()
        if (cached := self.responses.peek(key)) is not MISSING:
            await send({"type": "http.response.start", "status": 200, "headers": cached[0]})
            await send({"type": "http.response.body", "body": cached[1]})
        elif key in self.in_flight:  # The response was not cached, so the waiters run concurrently.
            await self._call_and_cache(key, scope, receive, send)
        else:
            self.in_flight[key] = asyncio.Event()
            try:
                await self._call_and_cache(key, scope, receive, send)
            finally:
                self.in_flight.pop(key).set()

    async def _call_and_cache(self, key: CacheKey, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass the request to the app, and cache the response if it is public, a 200 and not streamed."""
        pending_headers: list[Any] = []

        async def send_and_cache(message: Message) -> None:
            if message["type"] == "http.response.start":
                cache_control = Headers(raw=message["headers"]).get("cache-control", "")
                if message["status"] == 200 and cache_control.startswith("public"):
                    pending_headers.append(tuple(message["headers"]))
            elif pending_headers:
                headers = pending_headers.pop()
                if not message.get("more_body"):
                    self.responses.get(key, lambda: (headers, message.get("body", b"")))
            await send(message)

        await self.app(scope, receive, send_and_cache)

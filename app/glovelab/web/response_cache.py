"""Answers a repeated request from memory. A class that follows its teacher asks for the same fragments."""

import asyncio
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glovelab.config import MB, limits
from glovelab.jobs.cache import MISSING, CacheKey, MemoryCache


class ResponseCache:
    """Keeps the htmx fragments that call themselves public, which follow from their address alone.

    A request that comes while the same one is being answered waits for that answer.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.kept = MemoryCache(lambda: int(limits().cache_mb * MB) // 4)
        self.under_way: dict[CacheKey, asyncio.Event] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or "hx-request" not in (asked := Headers(scope=scope)):
            await self.app(scope, receive, send)
            return
        key = (scope["path"], scope["query_string"], "gzip" in asked.get("accept-encoding", ""))
        if key in self.under_way:
            await self.under_way[key].wait()
        if (kept := self.kept.peek(key)) is not MISSING:
            await send({"type": "http.response.start", "status": 200, "headers": kept[0]})
            await send({"type": "http.response.body", "body": kept[1]})
        elif key in self.under_way:  # That answer could not be kept, so each gets its own, side by side.
            await self._answer(key, scope, receive, send)
        else:
            self.under_way[key] = asyncio.Event()
            try:
                await self._answer(key, scope, receive, send)
            finally:
                self.under_way.pop(key).set()

    async def _answer(self, key: CacheKey, scope: Scope, receive: Receive, send: Send) -> None:
        public: list[Any] = []

        async def send_and_keep(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = Headers(raw=message["headers"]).get("cache-control", "")
                if message["status"] == 200 and caching.startswith("public"):
                    public.append(tuple(message["headers"]))
            elif public:
                headers = public.pop()
                if not message.get("more_body"):
                    self.kept.get(key, lambda: (headers, message.get("body", b"")))
            await send(message)

        await self.app(scope, receive, send_and_keep)

"""A request to an app in this process, with no server and no socket."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message


@dataclass
class Reply:
    status: int = 0
    media_type: str = ""
    body: bytearray = field(default_factory=bytearray)


async def get(app: ASGIApp, address: str, headers: Mapping[str, str], scope: Mapping[str, Any]) -> Reply:
    """Return the app's reply to a GET. `scope` is added to the request's ASGI scope."""
    path, _, query = address.partition("?")
    reply, unread = Reply(), asyncio.Queue[Message]()
    unread.put_nowait({"type": "http.request"})

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            reply.status = message["status"]
            reply.media_type = Headers(raw=message["headers"]).get("content-type", "").partition(";")[0]
        else:
            reply.body += message.get("body", b"")

    request = {
        "type": "http",
        "method": "GET",
        "scheme": "http",
        "path": path,
        "query_string": query.encode(),
        "headers": Headers({"host": "localhost", **headers}).raw,
    }
    await app({**request, **scope}, unread.get, send)
    return reply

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
    headers: dict[str, str] = field(default_factory=dict)
    body: bytearray = field(default_factory=bytearray)


async def request(
    app: ASGIApp,
    address: str,
    headers: Mapping[str, str],
    scope: Mapping[str, Any],
    body: bytes | None = None,
) -> Reply:
    """Return the app's reply to a GET or, with a `body`, a POST. `scope` is added to the ASGI scope."""
    path, _, query = address.partition("?")
    reply, unread = Reply(), asyncio.Queue[Message]()
    unread.put_nowait({"type": "http.request", "body": body or b""})

    async def send(message: Message) -> None:
        if message["type"] == "http.response.start":
            reply.status, reply.headers = message["status"], dict(Headers(raw=message["headers"]))
        else:
            reply.body += message.get("body", b"")

    http = {
        "type": "http",
        "method": "GET" if body is None else "POST",
        "scheme": "http",
        "path": path,
        "query_string": query.encode(),
        "headers": Headers({"host": "localhost", **headers}).raw,
    }
    await app({**http, **scope}, unread.get, send)
    return reply

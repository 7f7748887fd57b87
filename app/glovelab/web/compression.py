"""Middleware that gzips text responses that are sent whole, from one packet in size up to 2 MB.

Starlette's middleware also compresses streams, so that one download of vectors would hold up every slider.
"""

import zlib

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COMPRESSED_SIZES = range(1400, 2_000_000)
_TEXT_TYPES = ("text/", "application/json", "application/javascript", "image/svg")
_GZIP_WRAPPER = 31


class Compression:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        pending_start: list[Message] = []

        async def send_compressed(message: Message) -> None:
            if message["type"] == "http.response.start":
                pending_start.append(message)
                return
            if pending_start:
                start = pending_start.pop()
                if start["status"] != 206 and not message.get("more_body"):
                    _compress(Headers(scope=scope), MutableHeaders(scope=start), message)
                await send(start)
            await send(message)

        await self.app(scope, receive, send_compressed)


def _compress(request_headers: Headers, headers: MutableHeaders, message: Message) -> None:
    """Gzip the body of `message` in place, if its size and type qualify and the client accepts gzip."""
    body = message.get("body", b"")
    is_text = headers.get("content-type", "").startswith(_TEXT_TYPES)
    if len(body) not in _COMPRESSED_SIZES or not is_text or "content-encoding" in headers:
        return
    headers.add_vary_header("Accept-Encoding")
    if "gzip" in request_headers.get("accept-encoding", ""):
        message["body"] = zlib.compress(body, level=1, wbits=_GZIP_WRAPPER)
        headers["content-encoding"] = "gzip"
        headers["content-length"] = str(len(message["body"]))

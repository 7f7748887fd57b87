import asyncio

import httpx
import pytest
from starlette.responses import Response

from glovelab.web.response_cache import ResponseCache


def ask_at_once(caching, *, first_fails=False):
    """Five readers ask for one fragment together. Gives the replies, and how often it was rendered."""
    rendered = []

    async def slow(scope, receive, send):
        rendered.append(number := len(rendered) + 1)
        await asyncio.sleep(0.02)
        if first_fails and number == 1:
            raise RuntimeError
        await Response(str(number), headers={"Cache-Control": caching})(scope, receive, send)

    async def ask():
        transport = httpx.ASGITransport(ResponseCache(slow), raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, headers={"HX-Request": "true"}) as client:
            asking = (client.get("http://localhost/?only=fit") for _ in range(5))
            return await asyncio.wait_for(asyncio.gather(*asking), 30)

    return sorted(reply.text for reply in asyncio.run(ask())), len(rendered)


def test_readers_who_ask_together_share_one_rendering():
    assert ask_at_once("public, max-age=60") == (["1"] * 5, 1)


@pytest.mark.parametrize("caching", ["private, no-cache", ""])
def test_a_private_reply_is_never_shared(caching):
    assert ask_at_once(caching) == (["1", "2", "3", "4", "5"], 5)


def test_a_failure_does_not_strand_those_who_waited():
    assert ask_at_once("public", first_fails=True)[0] == ["", "2", "3", "4", "5"]

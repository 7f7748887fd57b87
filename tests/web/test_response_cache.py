import asyncio

import httpx
import pytest
from starlette.responses import Response

from glovelab.jobs.admission import Admission
from glovelab.web.load import LoadMiddleware


def request_concurrently(cache_control, *, first_fails=False):
    """Request one fragment five times at once. Return the sorted bodies, and how often it was rendered."""
    rendered = []

    async def slow(scope, receive, send):
        rendered.append(number := len(rendered) + 1)
        await asyncio.sleep(0.02)
        if first_fails and number == 1:
            raise RuntimeError
        await Response(str(number), headers={"Cache-Control": cache_control})(scope, receive, send)

    async def send_requests():
        transport = httpx.ASGITransport(LoadMiddleware(slow, Admission(), 10**6), raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, headers={"HX-Request": "true"}) as client:
            requests = (client.get("http://localhost/?only=fit") for _ in range(5))
            return await asyncio.wait_for(asyncio.gather(*requests), 30)

    return sorted(response.text for response in asyncio.run(send_requests())), len(rendered)


def test_concurrent_requests_share_one_rendering():
    assert request_concurrently("public, max-age=60") == (["1"] * 5, 1)


@pytest.mark.parametrize("cache_control", ["private, no-cache", ""])
def test_a_private_response_is_never_shared(cache_control):
    assert request_concurrently(cache_control) == (["1", "2", "3", "4", "5"], 5)


def test_waiting_requests_are_answered_when_the_first_fails(monkeypatch):
    monkeypatch.setattr("glovelab.jobs.admission.READS_AT_ONCE", 5)  # so that none waits for a turn
    assert request_concurrently("public", first_fails=True)[0] == ["", "2", "3", "4", "5"]

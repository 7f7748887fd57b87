import asyncio
import itertools

import httpx
import pytest
from fastapi import FastAPI, Request
from fastapi.responses import PlainTextResponse, StreamingResponse
from fastapi.testclient import TestClient

from glovelab.config import from_environment
from glovelab.jobs import admission
from glovelab.web import guards
from glovelab.web.load import LoadMiddleware
from glovelab.web.middleware import middleware_for


def guarded_app(**flags):
    """Return a small app behind the guards. Its /slow route waits until `app.state.finish` is set."""
    app, numbers = FastAPI(middleware=middleware_for(from_environment(**flags))), itertools.count()
    app.state.entered, app.state.finish = asyncio.Semaphore(0), asyncio.Event()

    @app.get("/slow")
    async def slow():
        app.state.entered.release()
        await app.state.finish.wait()

    @app.get("/long")
    def long(stream: bool = False):
        text = "word " * 1000
        return StreamingResponse([text, text], media_type="text/csv") if stream else PlainTextResponse(text)

    @app.get("/counted")
    def counted(caching: str):
        return PlainTextResponse(f"{next(numbers)} " * 1000, headers={"Cache-Control": caching})

    @app.api_route("/{path:path}", methods=["GET", "POST"])
    async def echo(request: Request, path: str):
        return {"root": request.scope["root_path"], "path": path, "bytes": len(await request.body())}

    return app


def make_client(**flags):
    return TestClient(guarded_app(**flags), base_url="http://localhost:8000")


def make_async_client(app):
    """Return a client that can have several requests in flight."""
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost", 200), ("LOCALHOST:1", 200), ("127.0.0.1:8000", 200), ("[::1]:8000", 200),
        ("Class.example:443", 200), ("second.example", 200),
        ("other.example", 400), ("localhost.other.example", 400), ("[", 400), ("", 400),
    ],
)  # fmt: skip
def test_the_host_is_localhost_an_address_or_an_allowed_name(host, status):
    client = make_client(allow_hosts="class.example, https://second.example/glove")
    response = client.get("/", headers={"Host": host})
    assert response.status_code == status
    assert ("--allow-host" in response.text) == (status == 400)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost:8000"}, 200),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://proxy.example"}, 200),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_another_site_may_read_but_not_write(headers, status):
    assert make_client().post("/", headers=headers).status_code == status
    assert make_client().get("/", headers=headers).status_code == 200


def test_only_embeds_may_be_framed_and_no_page_runs_inline_script():
    page, embed = (make_client().get(path).headers["content-security-policy"] for path in ("/", "/embed/fit"))
    assert page == f"{embed}; frame-ancestors 'self'"
    assert embed.startswith("default-src 'self';")
    assert "script-src" not in embed


def test_bodies_are_bounded_except_on_upload_routes():
    full = b"x" * guards.MAX_BODY_BYTES
    assert make_client().post("/api/jobs", content=full).json()["bytes"] == len(full)
    assert make_client().post("/api/jobs", content=iter([full, b"x"])).status_code == 413
    assert make_client().post("/api/corpora", content=full + b"x").status_code == 200


def test_a_read_only_server_refuses_writes():
    response = make_client(read_only=True).post("/api/corpora")
    assert (response.status_code, "read-only" in response.text) == (403, True)
    assert make_client(read_only=True).get("/").status_code == 200


@pytest.mark.parametrize(
    ("requested", "path"), [("/glove/a", "a"), ("/a", "a"), ("/glove", ""), ("/gloves", "gloves")]
)
def test_a_prefix_works_whether_or_not_the_proxy_strips_it(requested, path):
    assert make_client(prefix="glove/").get(requested).json() == {"root": "/glove", "path": path, "bytes": 0}


def test_only_long_unstreamed_responses_are_compressed():
    response = make_client().get("/long")
    assert response.text == "word " * 1000
    assert int(response.headers["content-length"]) < 200
    assert response.headers["vary"] == "Accept-Encoding"
    for path, accepted in [("/", "gzip"), ("/long?stream=1", "gzip"), ("/long", "identity")]:
        assert (
            "content-encoding" not in make_client().get(path, headers={"Accept-Encoding": accepted}).headers
        )


def test_only_a_public_fragment_is_answered_from_memory():
    client = make_client()

    def ask(caching, encoding="gzip"):
        response = client.get(
            f"/counted?caching={caching}", headers={"HX-Request": "true", "Accept-Encoding": encoding}
        )
        assert len(response.headers.get_list("content-security-policy")) == 1
        return response.text[0], response.headers.get("content-encoding")

    assert [ask("public"), ask("public"), ask("public", "identity")] == [
        ("0", "gzip"),
        ("0", "gzip"),
        ("1", None),
    ]
    assert [ask("private")[0], ask("private")[0]] == ["2", "3"]


def test_overload_is_refused_at_once_and_the_server_recovers():
    async def send_requests():
        app = guarded_app(requests_in_flight=1)
        async with make_async_client(app) as client:
            first = asyncio.create_task(client.get("/slow"))
            await app.state.entered.acquire()
            refused, health = await client.get("/"), await client.get("/healthz")
            app.state.finish.set()
            return refused, [health, await first, await client.get("/")]

    refused, answered = asyncio.run(send_requests())
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert [response.status_code for response in answered] == [200, 200, 200]


def behind_slow_requests(*paths):
    """Return the responses to `paths`, as fragments while slow requests fill every slot, and then after.

    A request for a whole page is sent too, and must wait and succeed.
    """

    async def send_requests():
        app = guarded_app()
        async with make_async_client(app) as client:
            slow = [asyncio.create_task(client.get("/slow")) for _ in range(admission.READS_AT_ONCE)]
            for _ in slow:
                await app.state.entered.acquire()
            page = asyncio.create_task(client.get("/"))
            during = [await client.get(path, headers={"HX-Request": "true"}) for path in paths]
            app.state.finish.set()
            assert all(response.status_code == 200 for response in await asyncio.gather(page, *slow))
            return during, [await client.get(path) for path in paths]

    return asyncio.run(send_requests())


def test_a_fragment_that_gets_no_slot_in_time_is_refused(monkeypatch):
    monkeypatch.setattr(admission, "TURN_SECONDS", 600)
    monkeypatch.setattr(admission, "FRAGMENT_WAIT_SECONDS", 0.01)
    (refused, health), after = behind_slow_requests("/", "/healthz")
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert [response.status_code for response in (health, *after)] == [200, 200, 200]


def test_slow_requests_release_their_slots_to_quick_ones(monkeypatch):
    monkeypatch.setattr(admission, "FRAGMENT_WAIT_SECONDS", 600)
    during, _ = behind_slow_requests("/", "/long")
    assert [response.status_code for response in during] == [200, 200]


@pytest.mark.parametrize("path", ["/", "/long?stream=1", "/counted", "/slow"])
def test_each_request_releases_its_slot_once(path):
    async def count_free_slots():
        app = guarded_app()
        gate = next(each.args[0] for each in app.user_middleware if each.cls is LoadMiddleware)
        asyncio.get_running_loop().call_later(2 * admission.TURN_SECONDS, app.state.finish.set)
        async with make_async_client(app) as client:
            await client.get(path, headers={"HX-Request": "true"})
        await asyncio.sleep(2 * admission.TURN_SECONDS)
        taken = 0
        while not gate._turns.locked():
            taken += await gate._turns.acquire()
        return taken, gate.in_flight, gate._rendering

    assert asyncio.run(count_free_slots()) == (admission.READS_AT_ONCE, 0, {})

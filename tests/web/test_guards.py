import asyncio
import itertools

import httpx
import pytest
from fastapi import FastAPI, Request
from fastapi.responses import PlainTextResponse, StreamingResponse
from fastapi.testclient import TestClient

from glovelab.web import concurrency, guards


def guarded():
    app, numbers = FastAPI(), itertools.count()
    app.state.entered, app.state.go = asyncio.Semaphore(0), asyncio.Event()

    @app.get("/slow")
    async def slow():
        app.state.entered.release()
        await app.state.go.wait()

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

    guards.install(app)
    return app


def visitor():
    return TestClient(guarded(), base_url="http://localhost:8000")


def eager_visitor(app):
    """A client that can have several requests under way."""
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost", 200), ("LOCALHOST:1", 200), ("127.0.0.1:8000", 200), ("[::1]:8000", 200),
        ("Class.example:443", 200), ("second.example", 200),
        ("other.example", 400), ("localhost.other.example", 400), ("[", 400), ("", 400),
    ],
)  # fmt: skip
def test_the_host_is_localhost_an_address_or_an_allowed_name(monkeypatch, host, status):
    monkeypatch.setenv(guards.HOSTS_VARIABLE, "class.example, https://second.example/glove")
    reply = visitor().get("/", headers={"Host": host})
    assert reply.status_code == status
    assert ("--allow-host" in reply.text) == (status == 400)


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
    assert visitor().post("/", headers=headers).status_code == status
    assert visitor().get("/", headers=headers).status_code == 200


def test_only_embeds_may_be_framed_and_no_page_runs_inline_script():
    page, embed = (visitor().get(path).headers["content-security-policy"] for path in ("/", "/embed/fit"))
    assert page == f"{embed}; frame-ancestors 'self'"
    assert embed.startswith("default-src 'self';")
    assert "script-src" not in embed


def test_bodies_are_bounded_except_on_upload_routes():
    full = b"x" * guards.BODY_BYTES
    assert visitor().post("/api/jobs", content=full).json()["bytes"] == len(full)
    assert visitor().post("/api/jobs", content=iter([full, b"x"])).status_code == 413
    assert visitor().post("/api/corpora", content=full + b"x").status_code == 200


def test_a_read_only_server_refuses_writes(monkeypatch):
    monkeypatch.setenv("GLOVELAB_READ_ONLY", "1")
    reply = visitor().post("/api/corpora")
    assert (reply.status_code, "read-only" in reply.text) == (403, True)
    assert visitor().get("/").status_code == 200


@pytest.mark.parametrize(
    ("asked", "path"), [("/glove/a", "a"), ("/a", "a"), ("/glove", ""), ("/gloves", "gloves")]
)
def test_a_prefix_works_whether_or_not_the_proxy_strips_it(monkeypatch, asked, path):
    monkeypatch.setenv(guards.PREFIX_VARIABLE, "glove/")
    assert visitor().get(asked).json() == {"root": "/glove", "path": path, "bytes": 0}


def test_only_whole_long_replies_are_compressed():
    reply = visitor().get("/long")
    assert reply.text == "word " * 1000
    assert int(reply.headers["content-length"]) < 200
    assert reply.headers["vary"] == "Accept-Encoding"
    for path, accepted in [("/", "gzip"), ("/long?stream=1", "gzip"), ("/long", "identity")]:
        assert "content-encoding" not in visitor().get(path, headers={"Accept-Encoding": accepted}).headers


def test_only_a_public_fragment_is_answered_from_memory():
    client = visitor()

    def ask(caching, encoding="gzip"):
        reply = client.get(
            f"/counted?caching={caching}", headers={"HX-Request": "true", "Accept-Encoding": encoding}
        )
        assert len(reply.headers.get_list("content-security-policy")) == 1
        return reply.text[0], reply.headers.get("content-encoding")

    assert [ask("public"), ask("public"), ask("public", "identity")] == [
        ("0", "gzip"),
        ("0", "gzip"),
        ("1", None),
    ]
    assert [ask("private")[0], ask("private")[0]] == ["2", "3"]


def test_overload_is_refused_at_once_and_passes(monkeypatch):
    monkeypatch.setenv("GLOVELAB_REQUESTS_IN_FLIGHT", "1")

    async def crowd():
        app = guarded()
        async with eager_visitor(app) as client:
            first = asyncio.create_task(client.get("/slow"))
            await app.state.entered.acquire()
            refused, health = await client.get("/"), await client.get("/healthz")
            app.state.go.set()
            return refused, [health, await first, await client.get("/")]

    refused, answered = asyncio.run(crowd())
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert [reply.status_code for reply in answered] == [200, 200, 200]


def behind_slow_requests(*paths):
    """The replies to these fragments while slow requests fill every place, and after. A whole page waits."""

    async def crowd():
        app = guarded()
        async with eager_visitor(app) as client:
            slow = [asyncio.create_task(client.get("/slow")) for _ in range(concurrency.PLACES)]
            for _ in slow:
                await app.state.entered.acquire()
            page = asyncio.create_task(client.get("/"))
            during = [await client.get(path, headers={"HX-Request": "true"}) for path in paths]
            app.state.go.set()
            assert all(reply.status_code == 200 for reply in await asyncio.gather(page, *slow))
            return during, [await client.get(path) for path in paths]

    return asyncio.run(crowd())


def test_a_fragment_that_gets_no_place_in_time_is_refused(monkeypatch):
    monkeypatch.setattr(concurrency, "HEAD_START", 600)
    monkeypatch.setattr(concurrency, "PATIENCE", 0.01)
    (refused, health), after = behind_slow_requests("/", "/healthz")
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert [reply.status_code for reply in (health, *after)] == [200, 200, 200]


def test_slow_requests_make_way_for_quick_ones(monkeypatch):
    monkeypatch.setattr(concurrency, "PATIENCE", 600)
    during, _ = behind_slow_requests("/", "/long")
    assert [reply.status_code for reply in during] == [200, 200]


@pytest.mark.parametrize("path", ["/", "/long?stream=1", "/counted", "/slow"])
def test_each_request_gives_its_place_back_once(path):
    async def places_left():
        inner = guarded()
        app = concurrency.ConcurrencyLimiter(inner)

        async def arriving(scope, receive, send):
            await app({**scope, "arrived": 0}, receive, send)

        asyncio.get_running_loop().call_later(2 * concurrency.HEAD_START, inner.state.go.set)
        async with eager_visitor(arriving) as client:
            await client.get(path)
        await asyncio.sleep(2 * concurrency.HEAD_START)
        taken = 0
        while not app.places.locked():
            taken += await app.places.acquire()
        return taken

    assert asyncio.run(places_left()) == concurrency.PLACES

"""The examples of docs/hosting.md, run as they stand but for their ports."""

import json
import re
import shlex
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
import trustme
from playwright.sync_api import expect

from glovelab.pipeline.settings import MAX_TEXT_LENGTH
from glovelab.teaching.students import MAX_NAME_LENGTH, MAX_STUDENTS
from tests.browser.harness import drag, export_menu, readout, visit
from tests.job_samples import SHORT_JOB, SHORT_REQUEST_LIMIT, WIDGET, endless_job_settings
from tests.nginx import NGINX, serving
from tests.server import Server, connect, eventually

PAGE = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
needs_nginx = pytest.mark.skipif(not NGINX, reason="nginx is not installed")
WIDEST = "𐐨"  # a letter of four bytes, so twelve in an address


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def flags(example):
    """An example's flags. The tests keep to loopback."""
    return shlex.split(example.replace("0.0.0.0", "127.0.0.1"))[2:]


@contextmanager
def nginx(folder, server, *, https=False):
    """Run the example in front of a server, and yield its address. With https, it also serves `folder`."""
    (example,) = examples("nginx")
    directives = example.replace(":8000", f":{server.port}")
    if https:
        certificate = trustme.CA().issue_cert("127.0.0.1", "localhost")
        certificate.private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
        directives += "ssl_certificate site.pem; ssl_certificate_key site.pem; root .;"
    with serving(folder, directives, "ssl http2" if https else "") as port:
        yield f"{'https' if https else 'http'}://127.0.0.1:{port}/glove"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    laptop, _ = examples("sh")
    with Server(
        tmp_path_factory.mktemp("class"), *flags(laptop), "--prefix=/glove", env=SHORT_REQUEST_LIMIT
    ) as running:
        yield running


@needs_nginx
def test_two_workers_behind_nginx_under_a_prefix(new_page, server, tmp_path):
    page = new_page()
    with nginx(tmp_path, server) as url:
        strays = []
        page.on(
            "response",
            lambda reply: (reply.url.startswith(url) and reply.status < 400) or strays.append(reply.url),
        )
        visit(page, f"{url}/weighting")
        before = page.locator("#weighting-view").inner_text()
        drag(page, page.locator("#weighting").locator("[data-setting=cap] [type=range]"), 0.1)
        assert page.locator("#weighting-view").inner_text() != before
        links = page.locator("[href^='/'], [action^='/']").evaluate_all(
            "all => all.map(e => e.href || e.action)"
        )
        assert links and all(link.startswith(f"{url}/") for link in links)

        with connect(url) as client:
            settings = endless_job_settings(client) | SHORT_JOB | {"reach": 1, "passes": 20}
        visit(page, f"{url}/embed/{WIDGET}?{urlencode(settings)}")
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".export")).to_be_visible()
        assert not strays


def ask(url, path, method="GET"):
    """Send an address in each place that a browser may. Return the reply, with its `body`."""
    site = urlsplit(url)
    with closing(HTTPConnection(site.netloc, timeout=120)) as connection:
        connection.request(
            method, site.path + path, headers={"Referer": url + path, "HX-Current-URL": url + path}
        )
        reply = connection.getresponse()
        reply.body = reply.read()
    return reply


@needs_nginx
def test_the_longest_addresses_that_the_limits_allow_pass_nginx_and_uvicorn(server, tmp_path, monkeypatch):
    monkeypatch.setattr("http.client._MAXLINE", 256 * 1024)  # as long a header as Chromium accepts
    text = f"ice is cold\n{WIDEST * 30} ".ljust(MAX_TEXT_LENGTH, WIDEST)
    names = [str(number).rjust(MAX_NAME_LENGTH, WIDEST) for number in range(MAX_STUDENTS)]
    sheet = {"sheet_seed": "a", "questions": "weight", "students": "\r\n".join(names), "text": text}
    with nginx(tmp_path, server) as url:
        result = ask(url, f"/api/corpus?{urlencode({'text': text})}")
        assert (result.status, json.loads(result.body)["settings"]["text"]) == (200, text)
        key = ask(url, f"/worksheets/key?{urlencode(sheet)}")
        assert (key.status, names[-1].encode() in key.body) == (200, True)
        redirect = ask(url, f"/worksheets?{urlencode(sheet | {'window': 3})}")
        assert (redirect.status, redirect.headers["location"]) == (307, f"?{urlencode(sheet | {'reach': 3})}")
        for site, length in (url, 251_000), (server.url, 2_000_000):
            refusal = ask(site, f"/?text={'a' * length}")
            assert (refusal.status, b"250,000 bytes" in refusal.body) == (414, True)


@needs_nginx
def test_head_passes_nginx(server, tmp_path):
    with nginx(tmp_path, server) as url:
        head, get = (ask(url, "/weighting", method) for method in ("HEAD", "GET"))
        assert (head.status, int(head.headers["content-length"])) == (200, len(get.body))
        assert ask(url, "/download/glove.txt", "HEAD").status == 200


@needs_nginx
def test_an_embed_works_from_another_origin_over_https(new_page, server, tmp_path):
    page = new_page(ignore_https_errors=True, permissions=["clipboard-read", "clipboard-write"])
    with nginx(tmp_path, server, https=True) as url:
        visit(page, f"{url}/weighting?cap=9&controls=cap")
        export_menu(page).get_by_role("button", name="Copy embed code").click()
        expect(page.locator("#announcer")).to_have_text("Copied")
        with connect(server.url) as client:
            job = endless_job_settings(client) | {"seed": 21}
        russian = urlencode({"text": "лёд холодный а пар горячий\n" * 73, "controls": "reach"})
        (tmp_path / "index.html").write_text(
            '<!doctype html><link rel="icon" href="data:,">'
            + page.evaluate("navigator.clipboard.readText()")
            + f'<iframe src="{url}/embed/table?{russian}"></iframe>'
            + f'<iframe src="{url}/embed/{WIDGET}?{urlencode(job)}"></iframe>',
            encoding="utf-8",
        )

        page.goto(url.replace("127.0.0.1", "localhost").removesuffix("glove"))
        copied, table, fit = (page.locator("iframe").nth(number).content_frame for number in range(3))
        expect(readout(copied, "Capped pairs")).to_contain_text("2 of")
        expect(copied.locator(".drawing svg").first).to_be_visible()
        copied.locator("[type=range]").press("Home")
        expect(readout(copied, "Capped pairs")).to_contain_text("281 of")
        expect(table.locator("html[data-live]")).to_be_attached()
        table.get_by_role("slider", name="Reach").press("Home")
        expect(table.locator(".export a", has_text="JSON")).to_have_attribute("href", re.compile("reach=1&"))
        fit.get_by_role("button", name="Start").click()
        fit.get_by_role("button", name="Cancel").click()
        expect(fit.locator(".job")).to_contain_text("The job was cancelled.")


def test_servers_on_one_folder_share_uploads_jobs_and_results(server):
    with (
        Server(server.data_dir, "--prefix=/glove", env=SHORT_REQUEST_LIMIT) as other,
        connect(server.url) as first,
        connect(other.url) as second,
    ):
        asked = {"widget": WIDGET, "settings": endless_job_settings(first)}
        job = second.post("/glove/api/jobs", json=asked).headers["location"]
        assert first.post("/glove/api/jobs", json=asked).headers["location"] == job
        eventually(lambda: first.get(job).json()["losses"])
        first.delete(job)
        assert second.get(job).json()["state"] == "cancelled"

        job = second.post("/glove/api/jobs", json={"widget": WIDGET, "settings": SHORT_JOB}).headers[
            "location"
        ]
        eventually(lambda: first.get(job).json()["state"] == "done")
        assert first.get(f"/glove/api/{WIDGET}", params=SHORT_JOB).status_code == 200


def test_the_program_that_runs_a_job(server):
    (program,) = examples("python")
    names = {}
    exec(program.replace(':8000"', f':{server.port}/glove", trust_env=False, timeout=120'), names)
    assert (names["job"]["state"], len(names["job"]["losses"])) == ("done", 40)
    assert names["result"]["settings"]["passes"] == 40


def test_the_public_server_answers_to_its_name_and_stores_nothing(tmp_path):
    _, public = examples("sh")
    with (
        Server(tmp_path, *flags(public)) as server,
        connect(server.url, headers={"Host": "nlp.example.edu"}) as client,
    ):
        assert 'href="/glove/static/' in client.get("/glove/weighting").text
        assert client.get("/glove/weighting", headers={"Host": "other.example.edu"}).status_code == 400
        assert client.post("/glove/api/corpora", json={"text": "ice is cold"}).status_code == 403

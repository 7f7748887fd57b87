"""The examples of docs/hosting.md, run as they stand but for their ports."""

import re
import shlex
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.harness import drag, visit
from tests.job_samples import SHORT_JOB, SHORT_REQUEST_LIMIT, WIDGET, endless_job_settings
from tests.server import Server, connect, eventually

PAGE = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
AROUND = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http { access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
scgi_temp_path t; server { listen 127.0.0.1:%d; %s } }"""


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def flags(example):
    """An example's flags. The tests keep to loopback."""
    return shlex.split(example.replace("0.0.0.0", "127.0.0.1"))[2:]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, server):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (location,) = examples("nginx")
    (folder / "nginx.conf").write_text(AROUND % (port, location.replace(":8000", f":{server.port}")))
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}/glove"
        finally:
            proxy.terminate()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    laptop, _ = examples("sh")
    with Server(
        tmp_path_factory.mktemp("class"), *flags(laptop), "--prefix=/glove", env=SHORT_REQUEST_LIMIT
    ) as running:
        yield running


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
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
        drag(page, page.locator("#weighting").get_by_role("slider", name="Cap"), 0.1)
        assert page.locator("#weighting-view").inner_text() != before
        links = page.locator("[href^='/'], [action^='/']").evaluate_all(
            "all => all.map(e => e.href || e.action)"
        )
        assert links and all(link.startswith(f"{url}/") for link in links)

        with connect(url) as client:
            settings = endless_job_settings(client) | SHORT_JOB | {"reach": 1, "passes": 20}
        visit(page, f"{url}/embed/{WIDGET}?{urlencode(settings)}")
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_role("link", name="JSON")).to_be_visible()
        assert not strays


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

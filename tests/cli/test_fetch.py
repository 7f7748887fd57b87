"""`fetch`, against a local server that the tests start."""

import hashlib
import json
import re
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from glovelab.cli import run
from glovelab.datasets import downloads
from glovelab.datasets.evaluation_sets import has_pairs, standard_pairs

BODY = b"cat\tdog\t3.5\n" * 50_000


class OriginHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A local HTTP server, which is the only source of downloads in these tests."""
    server = HTTPServer(("127.0.0.1", 0), OriginHandler)
    server.requests, server.status, server.body = 0, 200, BODY
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    url, digest = (
        f"http://127.0.0.1:{server.server_port}/mc.txt",
        f"sha256:{hashlib.sha256(BODY).hexdigest()}",
    )
    mc = downloads.Download("Pairs", "Some licence", url, digest)
    monkeypatch.setattr(downloads, "DOWNLOADS", {"mc": mc, "unhashed": replace(mc, digest=None)})
    monkeypatch.setenv("GLOVELAB_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.shutdown()
    server.server_close()


def test_a_fetched_set_can_be_used_and_is_not_fetched_twice(origin, tmp_path, capsys):
    assert not has_pairs("mc")
    assert run(["fetch", "MC"]) == run(["fetch", "mc"]) == 0
    printed = capsys.readouterr()
    assert printed.out == f"{tmp_path / 'fetched' / 'mc.txt'}\n" * 2
    assert "Licence: Some licence" in printed.err
    assert (origin.requests, len(standard_pairs("mc"))) == (1, 50_000)


def test_a_damaged_copy_is_replaced(origin, tmp_path):
    (tmp_path / "mc.txt").write_text("damaged")
    assert run(["fetch", "mc", "--out", str(tmp_path)]) == 0
    assert (tmp_path / "mc.txt").read_bytes() == BODY


def test_progress_is_reported(origin):
    reports = []
    downloads.fetch("mc", on_progress=lambda *progress: reports.append(progress))
    assert 0 < reports[0][0] < len(BODY) and reports[-1] == (len(BODY), len(BODY))


@pytest.mark.parametrize(
    ("name", "status", "body", "message"),
    [
        ("mc", 200, BODY.upper(), "does not have the hash"),
        ("unhashed", 200, BODY[:999], "the connection failed"),
        ("mc", 404, b"", "it answered 404"),
        ("text9", 200, BODY, "Choose from mc"),
    ],
    ids=["changed", "cut short", "gone", "misspelt"],
)
def test_a_failed_download_leaves_nothing(origin, tmp_path, capsys, name, status, body, message):
    origin.status, origin.body = status, body
    assert run(["fetch", name]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert not list(tmp_path.glob("fetched/*"))


def test_a_missing_hash_is_reported(origin, capsys):
    assert run(["fetch", "unhashed"]) == 0
    assert "No hash is known" in capsys.readouterr().err


def test_with_no_name_it_lists_and_downloads_nothing(origin, capsys):
    assert run(["fetch", "--json"]) == 0
    assert [(each["name"], each["path"]) for each in json.loads(capsys.readouterr().out)] == [
        ("mc", None),
        ("unhashed", None),
    ]
    assert origin.requests == 0


def test_every_set_has_a_file_of_its_own_and_a_well_formed_hash():
    listed = downloads.DOWNLOADS.values()
    assert len({each.file for each in listed}) == len(listed)
    assert all(
        re.fullmatch("md5:[0-9a-f]{32}|sha256:[0-9a-f]{64}", each.digest) for each in listed if each.digest
    )

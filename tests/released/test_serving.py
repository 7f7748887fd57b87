"""The released flags and variables of `serve` and `open`, which take a server of their own to try."""

import socket

import pytest

from tests.released.records import INPUTS
from tests.released.user import await_job, run_command
from tests.server import Server, connect

LIMITS = {
    "upload_mb": 50, "unpacked_mb": 100, "text_mb": 50, "paste_mb": 5, "small_file_mb": 5, "files": 5,
    "library_items": 5, "vocabulary": 1000, "cells": 500, "request_seconds": 1, "job_seconds": 60,
    "running_jobs": 2, "queued_jobs": 4, "disk_mb": 500, "cache_mb": 50, "requests_in_flight": 64,
    "read_only": 0,
}  # fmt: skip


@pytest.fixture
def taken_port():
    """A command that is given this port cannot start a server inside the test's process."""
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield str(taken.getsockname()[1])


def test_the_flags_of_a_public_server(tmp_path):
    flags = ["--host", "127.0.0.1", "--workers", "2", "--prefix", "/glove", "--allow-host", "nlp.example.edu"]
    flags += [
        word for name in LIMITS.keys() - {"read_only"} for word in ("--limit", f"{name}={LIMITS[name]}")
    ]
    with Server(tmp_path, *flags, "--read-only") as server, connect(server.url) as client:
        assert 'href="/glove/table' in client.get("/glove/counting").text
        assert client.get("/glove/api/fit", headers={"host": "nlp.example.edu"}).status_code == 200
        assert client.get("/glove/api/fit", headers={"host": "other.example.edu"}).status_code == 400
        assert client.post("/glove/api/corpora", json={"text": "ice is cold"}).status_code == 403
        refused = client.get("/glove/api/fit?reach=10")
        assert (refused.status_code, refused.json()["setting"]) == (422, "reach")


@pytest.mark.parametrize("name", LIMITS)
def test_each_limit_is_read_from_its_variable(monkeypatch, taken_port, name):
    monkeypatch.setenv(f"GLOVELAB_{name.upper()}", "plenty")
    done = run_command(["serve", "--no-browser", "--port", taken_port])
    assert done.status != 0 and name in done.stderr.lower() and "plenty" in done.stderr


def test_with_no_command_it_serves(taken_port):
    done = run_command(["--no-browser", "--port", taken_port])
    assert done.status == 1 and taken_port in done.stderr


def test_open_serves_a_vector_file_and_a_job_runs_as_documented(tmp_path):
    """One server serves both, because starting it takes longer than either."""
    variables = {"GLOVELAB_REQUEST_SECONDS": "0.04", "GLOVELAB_JOB_PRIORITY": "normal"}
    opened = Server(tmp_path, str(INPUTS / "vectors.txt"), command="open", env=variables)
    with opened as server, connect(server.url) as client:
        assert (
            client.get("/api/nearby?vectors=3b9a8409c09905bec350&word=sky").json()["neighbours"][0]["word"]
            == "cloud"
        )

        settings = {"width": 300, "passes": 200}
        refused = client.get("/api/fit", params=settings)
        assert refused.status_code == 409 and refused.json()["seconds"] > 0.04
        await_job(
            client, client.post("/api/jobs", json={"widget": "fit", "settings": settings}).json(), "done"
        )
        assert len(client.get("/api/fit", params=settings).json()["losses"]) == 200

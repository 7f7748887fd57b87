import os
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from glovelab import cli
from glovelab.config import Limits, from_environment
from glovelab.web import serving
from tests.job_samples import has_ended
from tests.server import APP, connect, eventually


@pytest.fixture
def serve_calls(monkeypatch):
    """The arguments of each call to `serving.serve`. No server is started."""
    calls = []
    monkeypatch.setattr(serving, "serve", lambda *args, **kwargs: calls.append((*args, kwargs)))
    return calls


def test_the_bare_command_serves_this_machine_alone_and_opens_a_browser(serve_calls):
    assert cli.run([]) == 0
    assert serve_calls == [(from_environment(), "127.0.0.1", 8000, {"workers": 1, "browser": True})]


def test_flags_override_variables_and_leave_the_environment_alone(serve_calls, monkeypatch):
    for name, value in {
        "CELLS": "many",
        "FILES": "3",
        "ALLOW_HOSTS": "c.example",
        "PREFIX": "glove/",
    }.items():
        monkeypatch.setenv(f"GLOVELAB_{name}", value)
    before = dict(os.environ)
    flags = "--read-only --limit upload-mb=50 --limit cells=9 --allow-host a.example --allow-host b.example"
    assert cli.run(["serve", *flags.split()]) == 0
    config = serve_calls[0][0]
    assert config.limits == Limits(read_only=True, upload_mb=50, cells=9, files=3)
    assert (config.allow_hosts, config.prefix) == (("a.example", "b.example"), "/glove")
    assert os.environ == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--limit uplod_mb=5", "upload_mb"),
        ("--limit cells", "NAME=VALUE"),
        ("--limit cells=many", "GLOVELAB_CELLS=many"),
        ("--port 70000", "--port"),
        ("--prefix /a?b", "glovelab: The prefix cannot be “/a?b”"),
    ],
)
def test_a_wrong_flag_gives_one_line(serve_calls, capsys, flags, message):
    assert cli.run(["serve", *flags.split()]) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not serve_calls


def test_a_busy_port_gives_one_line(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert cli.run(["serve", "--no-browser", "--port", str(port)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"Port {port} is in use" in line


def test_the_open_file_limit_is_raised_for_a_class():
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
        serving.raise_open_file_limit(1000)
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] == 1000
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_a_class_is_given_only_addresses_that_it_can_reach(monkeypatch):
    networks = {"lo": "127.0.0.1", "docker0": "192.0.2.1", "down": "192.0.2.2", "wlan0": "192.0.2.3"}
    interfaces = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in networks.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: interfaces)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "down") for name in networks}
    )
    assert serving.greeting("0.0.0.0", 8000, "/glove/")[1:] == [
        "Students on this network type http://192.0.2.3:8000/glove/"
    ]
    assert serving.greeting("127.0.0.1", 8000)[1:] == []
    del interfaces["wlan0"]
    assert "no network" in serving.greeting("0.0.0.0", 8000)[1]


@pytest.mark.slow
@pytest.mark.parametrize(("workers", "stop"), [(1, "interrupt"), (2, "kill")])
def test_the_printed_address_answers_and_nothing_outlives_the_server(workers, stop):
    if stop == "interrupt" and sys.platform == "win32":
        pytest.skip("Windows cannot send Ctrl-C to one process")
    command = [sys.executable, "-m", "glovelab", "serve", "--no-browser", "--port=0", f"--workers={workers}"]
    env = os.environ | {"PYTHONPATH": str(APP)}
    with subprocess.Popen(
        command, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as server:
        try:
            url = next(word for line in server.stdout for word in line.split() if word.startswith("http"))
            with connect(url) as client:
                assert client.get("/healthz").json() == {"status": "ok"}
            children = psutil.Process(server.pid).children()
            assert workers == 1 or len(children) >= workers
            server.kill() if stop == "kill" else server.send_signal(signal.SIGINT)
            eventually(lambda: all(map(has_ended, children)))
            assert "Traceback" not in server.communicate(timeout=60)[1]
        finally:
            server.kill()

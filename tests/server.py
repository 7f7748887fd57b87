"""A real server for the tests and the benchmarks, and ways to reach it and wait for it."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

APP = Path(__file__).parents[1] / "app"


def connect(url, **options):
    """A client for a server on this machine. That speaks plain HTTP, so no certificates are loaded."""
    return httpx.Client(base_url=url, trust_env=False, verify=False, timeout=120, **options)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(find):
    """What `find` gives, once that is true."""
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


class Server:
    """`glovelab serve` in a process of its own, which can be stopped and started on the same port."""

    def __init__(self, data_dir, *flags, env=None, command="serve"):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data_dir, self.command = data_dir, command
        self.flags = ["--no-browser", "--port", str(self.port), "--data-dir", str(data_dir), *flags]
        self.env = {"PYTHONPATH": str(APP), **(env or {})}

    def start(self):
        command = [sys.executable, "-m", "glovelab", self.command, *self.flags]
        self.process = subprocess.Popen(command, env=os.environ | self.env, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + 240
        with connect(self.url) as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                try:
                    client.get("/healthz")
                    return self
                except httpx.TransportError:
                    time.sleep(0.05)
        self.stop()
        raise RuntimeError("The server did not start.")

    def stop(self, *, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait(60)

    @contextmanager
    def stopped(self, *, kill=False):
        """Stop for the length of the block, and start again however it ends."""
        self.stop(kill=kill)
        try:
            yield
        finally:
            self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

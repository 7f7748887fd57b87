"""Serve this checkout and an earlier commit side by side, so that one run can measure both."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from tests.server import APP, Server, connect

NOW = "now"


def add_beside_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--beside", metavar="COMMIT", help="measure this commit too, in the same run")


@contextmanager
def servers(beside: str | None, *flags: str) -> Iterator[dict[str, Server]]:
    """Start a server of the commit `beside`, if there is one, and then one of this checkout."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        sources = {NOW: APP}
        if beside:
            checkout = folder / "checkout"
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", APP.parent, checkout], check=True)
            subprocess.run(["git", "-C", checkout, "checkout", "--quiet", "--detach", beside], check=True)
            sources = {beside: checkout / "app"} | sources
        yield {
            name: stack.enter_context(Server(folder / str(number), *flags, env={"PYTHONPATH": str(source)}))
            for number, (name, source) in enumerate(sources.items())
        }


def processes(server: Server) -> list[psutil.Process]:
    """Return a server's process and its workers."""
    parent = psutil.Process(server.process.pid)
    return [parent, *parent.children()]


def path_on(server: Server, path: str) -> str | None:
    """Return where a server has a page, if it does. Before there was a tour, the playground was the root."""
    with connect(server.url) as client:
        paths = [path, *["/"] * (path == "/playground")]
        return next((each for each in paths if client.get(each).is_success), None)

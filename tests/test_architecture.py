"""docs/architecture.md against the code: its picture of the folders, and its two paths."""

import asyncio
import re
import sys
import threading
import tomllib
from contextlib import contextmanager
from pathlib import Path

import pytest

from glovelab import cli

ROOT = Path(__file__).parents[1]
PACKAGE = Path(cli.__file__).parents[1]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")


def section(heading):
    return PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


@contextmanager
def recorded_calls():
    """Record the file and the name of each function called, in this thread and in any that it starts."""
    calls = []

    def record(frame, event, argument):
        if event == "call":
            calls.append((frame.f_code.co_filename, frame.f_code.co_qualname))

    threading.setprofile(record)
    sys.setprofile(record)
    try:
        yield calls
    finally:
        sys.setprofile(None)
        threading.setprofile(None)


def assert_called_in_order(path, calls):
    steps, later_calls = re.findall(r"^\| `(\S+\.py)` \| `(\S+)` \|", path, re.M), iter(calls)
    assert steps
    for module, function in steps:
        assert (str(PACKAGE / module), function) in later_calls, f"{function} in {module} is not called next"


def test_the_picture_has_the_layers_that_import_linter_holds():
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"][
        "contracts"
    ]
    layers = [name for layer in contracts[0]["layers"] for name in layer.split(" | ")]
    assert re.findall(r"[┌│└] (\w+)", section("The folders")) == layers


def test_a_request_takes_the_documented_path(client, configure, monkeypatch):
    async def in_new_thread(function, *arguments, **_):
        return await asyncio.to_thread(function, *arguments)

    # anyio may reuse a thread from an earlier test, and only new threads are recorded.
    monkeypatch.setattr("anyio.to_thread.run_sync", in_new_thread)
    configure()  # a new app, with nothing cached
    path = section("The path of a request")
    with recorded_calls() as calls:
        reply = client.get(re.search(r"asks for `(\S+)`", path)[1], headers={"HX-Request": "true"})
    assert reply.status_code == 200
    assert_called_in_order(path, calls)


@pytest.mark.slow
def test_train_takes_the_documented_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.txt").write_text("the sun and the moon rise\n" * 2000)
    path = section("The path of a `train`")
    with recorded_calls() as calls:
        assert cli.run(re.search(r"runs `glovelab (.*?)`", path)[1].split()) == 0
    assert_called_in_order(path, calls)

"""Fetching the runtime, with a small program in place of the package clients."""

import hashlib
import sys

import pytest

from glovelab.errors import GloveLabError
from glovelab.publishing import runtime
from glovelab.training.progress import ProgressListener

PINNED = hashlib.sha256(b"right").hexdigest()


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def fetch(code):
    return runtime._cached([PINNED], "Pyodide", [sys.executable, "-c", code], ProgressListener())


def test_a_file_is_fetched_once_and_again_only_if_it_is_damaged(cache):
    (path,) = fetch("open('a.tgz', 'w').write('right')")
    assert fetch("raise SystemExit('not needed')") == [path]
    path.write_bytes(b"rigt")
    assert fetch("open('a.tgz', 'w').write('right')")[0].read_bytes() == b"right"
    assert list(cache.iterdir()) == [path]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("open('a.tgz', 'w').write('wrong')", "does not have the expected hash"),
        ("raise SystemExit('no route to the mirror')", "needs the network, once.\nno route to the mirror"),
    ],
)
def test_a_failure_is_named_and_nothing_is_kept(cache, code, message):
    with pytest.raises(GloveLabError, match=message):
        fetch(code)
    assert not list(cache.iterdir())


def test_without_npm_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GloveLabError, match=r"needs npm, which comes with Node\.js"):
        runtime.runtime_files(ProgressListener())

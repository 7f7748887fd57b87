"""Windows cannot delete a file that is open or memory-mapped. On Linux, these tests impose its rule."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import glovelab
from glovelab.formats import open_files
from glovelab.storage import store
from glovelab.training import counts
from tests.text_samples import TOY


@pytest.fixture(autouse=True)
def windows_rule(monkeypatch, configure, tmp_path):
    configure(data_dir=tmp_path)
    if sys.platform != "linux":
        return
    unlink, process = os.unlink, psutil.Process()

    def unlink_unless_in_use(path, *, dir_fd=None):
        full = Path(path) if dir_fd is None else Path(f"/proc/self/fd/{dir_fd}", path)
        if str(full.resolve()) in {each.path for each in [*process.open_files(), *process.memory_maps()]}:
            raise PermissionError(f"{path} is in use")
        unlink(path, dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", unlink_unless_in_use)
    for module in store, open_files:
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))


def files_left(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.stat().st_size]


@pytest.mark.parametrize(
    ("route", "body", "use"),
    [
        ("corpora", b"ice is cold\nsteam is hot\n" * 5000, "/api/fit?corpus="),
        ("vector-sets", b"ice 1 0.5\nsteam -1 0.25\n", "/download/glove.txt?vectors="),
    ],
    ids=["text", "vectors"],
)
def test_an_upload_that_is_in_use_can_be_deleted(client, tmp_path, route, body, use):
    item = client.post(f"/api/{route}", files={"files": ("mine.txt", body)}).json()["id"]
    assert client.get(use + item).status_code == 200
    assert client.post(f"/lab/items/{item}/delete").status_code == 200
    assert files_left(tmp_path) == []


def test_deleting_waits_for_a_reader_to_finish(client, monkeypatch, tmp_path):
    item = client.post("/api/corpora", json={"text": "ice is cold"}).json()["id"]
    with next(tmp_path.glob("owners/*/*.json")).open("rb") as entry:
        monkeypatch.setattr(open_files, "time", SimpleNamespace(sleep=lambda seconds: entry.close()))
        assert client.post(f"/lab/items/{item}/delete").status_code == 200
        assert entry.closed
    assert files_left(tmp_path) == []


def test_an_upload_that_is_refused_halfway_leaves_nothing(client, configure, tmp_path):
    configure(vocabulary=10)
    assert client.post("/api/corpora", files={"files": ("mine.txt", TOY * 2000)}).status_code == 413
    assert files_left(tmp_path) == []


def test_a_run_that_is_stopped_while_it_counts_leaves_nothing(monkeypatch, tmp_path):
    def read_one_chunk_and_stop(recipe, chunks, *args, **options):
        next(chunks)
        raise KeyboardInterrupt

    monkeypatch.setattr(counts, "count_with_recipe", read_one_chunk_and_stop)
    with pytest.raises(KeyboardInterrupt):
        glovelab.train(text=TOY, out=tmp_path / "run")
    assert files_left(tmp_path) == []

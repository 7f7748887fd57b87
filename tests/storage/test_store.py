import errno
import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from glovelab.errors import GloveLabError, LimitError, NotFoundError
from glovelab.storage import owners, store
from glovelab.storage.corpora import open_corpus
from glovelab.storage.corpus_uploads import add_text


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVELAB_DATA_DIR", str(tmp_path))
    return tmp_path


def result(key, size, *, changed=None):
    path = store.folder("results") / store.derived_name(key)
    path.write_bytes(bytes(size))
    if changed:
        os.utime(path, (changed, changed))
    return path


def test_one_text_is_stored_once_under_each_owners_own_name(data):
    mine, yours = add_text("me", "a b c"), add_text("you", "a b c")
    owners.rename("you", yours.id, "yours")
    assert mine.id == yours.id != add_text("you", "a b d").id
    assert [each.name for each in owners.list_items("me")] == ["a b c"]
    assert len(list(data.glob("items/*"))) == 2


def test_an_item_and_what_came_of_it_go_with_the_last_reference(data):
    text = "a b c\n" * 20_000
    item = add_text("me", text).id
    add_text("you", text)
    open_corpus(item, "paragraph")
    result(("fit", item, 2), 10)
    other = result(("fit", "wikipedia", 2), 10)

    owners.delete("me", item)
    assert open_corpus(item).length == 60_000
    assert len(list(data.glob(f"tokens/{item}*"))) == 2

    owners.delete("you", item)
    with pytest.raises(NotFoundError):
        open_corpus(item)
    assert [path for path in data.rglob("*") if path.is_file() and path.stat().st_size] == [other]


def test_only_an_owner_renames_or_deletes():
    item = add_text("me", "a b").id
    with pytest.raises(NotFoundError):
        owners.delete("you", item)
    with pytest.raises(NotFoundError):
        owners.rename("you", item, "taken")
    assert owners.rename("me", item, " my\n\0notes ").name == "my notes"
    with pytest.raises(GloveLabError, match="at least one character"):
        owners.rename("me", item, " ")


def test_an_owners_secret_is_not_on_the_disk(data):
    add_text("my-secret", "a b")
    for path in data.rglob("*"):
        assert "my-secret" not in str(path.relative_to(data))
        assert path.is_dir() or b"my-secret" not in path.read_bytes()


@pytest.mark.parametrize("name", ["", "..", "../owners", "a" * 20 + "\n", "A" * 20, "a" * 20])
def test_a_name_that_is_no_stored_id_is_not_found(name):
    with pytest.raises(NotFoundError, match="two-topics or wikipedia"):
        open_corpus(name)


def test_room_is_made_by_dropping_the_oldest_results(monkeypatch):
    monkeypatch.setenv("GLOVELAB_DISK_MB", "0.01")
    old, new = result("old", 4000, changed=1), result("new", 4000, changed=2)
    store.make_room(2000)
    assert old.exists()
    store.make_room(2001)
    assert (old.exists(), new.exists()) == (False, True)


def test_nothing_is_dropped_for_what_cannot_fit_anyway(monkeypatch):
    monkeypatch.setenv("GLOVELAB_DISK_MB", "0.01")
    item, kept = add_text("me", "a b " * 1000).id, result("kept", 1000)
    with pytest.raises(LimitError, match="GLOVELAB_DISK_MB"):
        store.make_room(7000)
    assert kept.exists()
    assert open_corpus(item).length == 2000


def test_a_draft_left_by_a_dead_process_is_swept_and_a_live_one_is_not():
    dead = store.folder("drafts") / "dead"
    dead.mkdir()
    os.utime(dead, (1, 1))
    with store.draft() as live:
        add_text("me", "a b")
        assert (dead.exists(), live.exists()) == (False, True)


def test_a_full_disk_is_a_message_and_leaves_no_draft(data):
    with pytest.raises(LimitError, match="disk is full"), store.draft():
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not list(data.glob("drafts/*"))


def test_a_data_folder_that_cannot_be_made_is_a_message_and_the_toy_corpus_needs_none(data, monkeypatch):
    (data / "file").touch()
    monkeypatch.setenv("GLOVELAB_DATA_DIR", str(data / "file" / "data"))
    assert open_corpus("two-topics").length == 216
    with pytest.raises(GloveLabError, match="--data-dir"):
        add_text("me", "a b")


# A spawned process cannot import this file, so it is handed its work as source.
CHURN = """
from glovelab.storage import owners
from glovelab.storage.corpora import open_corpus
from glovelab.storage.corpus_uploads import add_text
for _ in range(40):
    item = add_text(owner, "a b c").id
    assert open_corpus(item).length == 3
    owners.delete(owner, item)
"""


def test_processes_adding_and_deleting_one_text_never_take_it_from_each_other(data):
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        for done in [pool.submit(exec, CHURN, {"owner": owner}) for owner in ("me", "you")]:
            done.result()
    assert not list(data.glob("items/*"))

import json
import os
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from glovelab.errors import GloveLabError, LimitError, NotFoundError
from glovelab.glove.corpus import from_topics
from glovelab.storage import corpora, owners, store, subprocesses
from glovelab.storage.corpora import corpus_record, describe_corpus, open_corpus
from glovelab.storage.corpus_uploads import add_files, add_text, add_topics, change_encoding
from glovelab.storage.evaluation_uploads import uploaded_file_path
from glovelab.storage.vector_sets import open_vectors

SAMPLE = Path(__file__).parents[1] / "stored" / "library-1"
LONG = {
    "sea": "The wave broke. The tide\nturned.\n\n" * 2000,
    "sky": "The star rose. A cloud\npassed.\n\n" * 2000,
}


@pytest.fixture(autouse=True)
def data_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOVELAB_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


def upload(name, content):
    path = store.ensure_folder("incoming") / name
    path.write_bytes(content)
    return store.Upload(path, name)


def forbid_tokenising(monkeypatch):
    monkeypatch.setattr(corpora.CorpusSource, "corpus", lambda *_: pytest.fail("the text was read again"))


def test_the_two_topics_corpus_has_its_sizes_topics_and_shared_words():
    corpus = open_corpus("two-topics")
    assert (corpus.length, len(corpus.words), corpus.documents) == (216, 37, 24)
    assert [topic.name for topic in corpus.topics] == ["cooking", "astronomy"]
    assert set(corpus.shared) == {"the", "and", "in", "of", "into", "with", "for"}


def test_wikipedia_is_plain_text_credited_and_prepared_once(monkeypatch):
    corpus = open_corpus("wikipedia")
    assert 450_000 < corpus.length < 500_000
    assert corpus.words[:4] == ("the", "of", "and", "in")
    assert not {"nbsp", "px", "ref", "http", "colspan"} & set(corpus.words)
    text = "".join(corpora.corpus_source("wikipedia").chunks())
    assert not any(
        markup in text for markup in ("[[", "{{", "'''", "<ref", "\n==", "\n* ", "\nFile:", "\n\n")
    )
    assert "CC BY-SA" in describe_corpus("wikipedia").credit
    forbid_tokenising(monkeypatch)
    assert np.array_equal(open_corpus("wikipedia").tokens, corpus.tokens)


@pytest.mark.parametrize("split", ["line", "sentence", "paragraph"])
def test_a_long_text_is_split_once_and_then_mapped_from_disk(monkeypatch, split):
    item = add_topics("me", list(LONG.items()), shared=["A"]).id
    if split != "line":
        open_corpus(item, split)
    forbid_tokenising(monkeypatch)
    cached, fresh = open_corpus(item, split), from_topics(LONG, split=split, shared=["a"])
    assert (cached.words, cached.topics, cached.shared) == (fresh.words, fresh.topics, ("the", "a"))
    assert np.array_equal(cached.tokens, fresh.tokens) and np.array_equal(cached.counts, fresh.counts)
    assert isinstance(cached.tokens.base, np.memmap) == (sys.platform != "win32")


def test_evicted_tokens_are_computed_again(data_dir):
    item = add_text("me", LONG["sea"]).id
    shutil.rmtree(data_dir / "tokens")
    assert open_corpus(item).length == 12_000


@pytest.mark.slow
def test_a_big_text_is_read_in_another_process_and_its_errors_come_back(monkeypatch):
    monkeypatch.setattr(subprocesses, "MIN_SUBPROCESS_BYTES", 10)
    forbid_tokenising(monkeypatch)
    assert open_corpus(add_text("me", LONG["sea"]).id).length == 12_000
    with pytest.raises(GloveLabError, match="no words") as refused:
        add_text("me", "?!" * 20)
    assert refused.value.setting == "text"


@pytest.mark.parametrize(
    "work", [partial(os._exit, 9), partial(bytearray, 1 << 60)], ids=["killed", "refused"]
)
def test_a_subprocess_that_runs_out_of_memory_raises_a_limit_error(work):
    with pytest.raises(LimitError, match="ran out of memory"):
        subprocesses.run_in_subprocess(work, size=subprocesses.MIN_SUBPROCESS_BYTES)


def test_files_are_topics_named_after_them_or_one_text():
    def files():
        return [upload("Sea.txt", b"a b"), upload("Sea.TXT.md", b"c d")]

    assert [topic.name for topic in open_corpus(add_files("me", files()).id).topics] == ["Sea", "Sea 2"]
    joined = open_corpus(add_files("me", files(), as_topics=False).id, "paragraph")
    assert (joined.topics, joined.documents, joined.words) == ((), 2, ("a", "b", "c", "d"))


def test_reading_again_in_another_encoding_replaces_the_entry():
    first = add_files("me", [upload("polish.txt", "żaba je".encode("iso-8859-2"))], encoding="latin-1")
    assert open_corpus(first.id).words == ("aba", "je")
    again = change_encoding("me", first.id, "ISO-8859-2")
    assert open_corpus(again.id).words == ("je", "żaba")
    assert corpus_record(again.id).texts[0].encoding == "iso8859-2"
    assert [(each.id, each.name) for each in owners.list_items("me")] == [(again.id, "polish.txt")]
    with pytest.raises(GloveLabError, match="not utf-8 text"):
        change_encoding("me", again.id, "utf-8")
    assert open_corpus(again.id).words == ("je", "żaba")


def test_a_library_stored_in_format_1_opens(data_dir):
    shutil.copytree(SAMPLE, data_dir)
    stored = {each.name: each.id for each in owners.list_items("sample")}
    corpus = open_corpus(stored["sea.txt, sky.txt"])
    assert corpus.words == ("the", "a", "café", "rose", "star", "wave")
    assert ([topic.name for topic in corpus.topics], corpus.shared) == (["sea", "sky"], ("the", "a"))
    vectors = open_vectors(stored["vectors.txt"])
    assert (vectors.words, vectors.matrix.tolist()) == (("ice", "steam"), [[1, 0.5], [-1, 0.25]])
    assert isinstance(vectors.matrix.base, np.memmap) == (sys.platform != "win32")
    assert uploaded_file_path(stored["pairs.csv"], "pairs").read_bytes().startswith(b"ice,steam,7")


def test_an_id_of_one_kind_is_not_found_as_another(data_dir):
    shutil.copytree(SAMPLE, data_dir)
    ids = {each.kind: each.id for each in owners.list_items("sample")}
    for attempt in (
        lambda: open_corpus(ids["vectors"]),
        lambda: open_vectors(ids["corpus"]),
        lambda: uploaded_file_path(ids["pairs"], "questions"),
    ):
        with pytest.raises(NotFoundError):
            attempt()


def test_a_later_format_is_refused_with_its_number():
    item = add_text("me", "a b").id
    record = store.item_dir(item) / "record.json"
    record.write_text(json.dumps({"format": 2}))
    with pytest.raises(GloveLabError, match=r"later GloveLab \(format 2\)"):
        open_corpus(item)

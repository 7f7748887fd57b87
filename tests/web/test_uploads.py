"""Adding corpora and vectors through the API, and each limit's refusal."""

import gzip

import numpy as np
import pytest
from fastapi.testclient import TestClient

from glovelab.storage.corpora import open_corpus
from glovelab.storage.vector_sets import open_vectors, vectors_record
from tests.table_samples import as_zip

CORPORA, VECTORS = "/api/corpora", "/api/vector-sets"
ROWS = b"ice 1 0.5\nsteam -1 0.25\n"


@pytest.fixture(autouse=True)
def isolated_data_dir(tmp_path, configure):
    configure(data_dir=tmp_path)
    return tmp_path


def send(client, route, files, **fields):
    return client.post(route, files=[("files", file) for file in files.items()], data=fields)


def added_id(response):
    """Assert that an upload succeeded, and return its id."""
    assert response.status_code == 200, response.text
    assert list(response.json()) == ["id"]
    return response.json()["id"]


def assert_refused(response, status, message, isolated_data_dir):
    """Assert that a response has this status and message, and that nothing was left in the data folder."""
    assert (response.status_code, message in response.json()["detail"]) == (status, True), response.text
    assert not [
        *isolated_data_dir.glob("items/*"),
        *isolated_data_dir.glob("drafts/*"),
        *isolated_data_dir.glob("tokens/*"),
    ]


def test_the_same_text_has_the_same_id_for_everyone(client):
    other_client = TestClient(client.app, base_url="http://localhost")
    item = added_id(client.post(CORPORA, json={"text": "ice is\ncold"}))
    assert added_id(other_client.post(CORPORA, json={"text": "ice is\r\ncold"})) == item
    assert open_corpus(item).words == ("cold", "ice", "is")


def test_topics_keep_their_order_and_their_shared_words(client):
    body = {"topics": {"sky": "the star of night", "sea": "the wave"}, "shared": ["Of", "unused"]}
    corpus = open_corpus(added_id(client.post(CORPORA, json=body)))
    assert ([topic.name for topic in corpus.topics], corpus.shared) == (["sky", "sea"], ("the", "of"))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{}", "either text or topics"),
        ('{"text": "a b", "topics": {"a": "b", "c": "d"}}', "either text or topics"),
        ('{"txet": "a b"}', "txet"),
        ('{"text": NaN}', "text: Input should be a valid string"),
        ('{"text": "a \\ud800"}', "Invalid JSON"),
        ("a b", "Invalid JSON"),
        ('{"topics": {"sea": "a b"}}', "at least two topics"),
        ('{"topics": {"sea": "a b", " ": "c d"}}', "Topic 2 needs a name"),
        ('{"topics": {"sea": "a b", "sea ": "c d"}}', "Two topics are called “sea”"),
        ('{"topics": {"sea": "a b", "sky": "…"}}', "no words in the topic “sky”"),
    ],
)
def test_a_bad_body_is_explained(client, isolated_data_dir, body, message):
    assert_refused(client.post(CORPORA, content=body), 422, message, isolated_data_dir)


@pytest.mark.parametrize("text", ["%PDF-1.4 begins a PDF", "BZh9 begins a bzip2 file", "GIF89a is a format"])
def test_pasted_text_is_text_however_it_begins(client, text):
    assert "a" in open_corpus(added_id(client.post(CORPORA, json={"text": text}))).words


TEXT = "The café’s door\nwas naïve about crème brûlée.\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("cp1252"),
        TEXT.encode("utf-16"),
        gzip.compress(TEXT.encode()),
        as_zip({"a.txt": TEXT}),
    ],
    ids=["utf-8", "bom", "windows", "utf-16", "gz", "zip"],
)
def test_an_encoded_or_compressed_file_gives_the_same_corpus_as_pasting(client, content):
    pasted = open_corpus(added_id(client.post(CORPORA, json={"text": TEXT})))
    uploaded = open_corpus(added_id(send(client, CORPORA, {"notes": content})))
    assert "café's" in uploaded.words
    assert (uploaded.words, uploaded.tokens.tolist()) == (pasted.words, pasted.tokens.tolist())


def test_several_files_are_topics_unless_joined_and_a_name_is_never_a_path(client, isolated_data_dir):
    files = {"../../mer du Nord é.txt": b"a wave", "sky.txt": b"a star"}
    topics = open_corpus(added_id(send(client, CORPORA, files))).topics
    assert [topic.name for topic in topics] == ["mer du Nord é", "sky"]
    assert open_corpus(added_id(send(client, CORPORA, files, several="joined"))).topics == ()
    assert {path.name for path in isolated_data_dir.glob("items/*/*")} == {"record.json", "text-0", "text-1"}


@pytest.mark.parametrize(
    ("route", "files", "fields", "message"),
    [
        (CORPORA, {"paper.pdf": b"%PDF-1.7\n"}, {}, "paper.pdf is a PDF"),
        (CORPORA, {"a.docx": as_zip({"word/document.xml": "<w/>"})}, {}, "a.docx is a Word document"),
        (CORPORA, {"a.txt": b"a b", "cat.png": b"\x89PNG\r\n"}, {}, "cat.png is a PNG image"),
        (CORPORA, {"a.gz": gzip.compress(b"a b c" * 99)[:20]}, {}, "cut short"),
        (CORPORA, {"empty.txt": b""}, {}, "no words"),
        (CORPORA, {"a.txt": b"a b"}, {"encoding": "klingon"}, "“klingon” is not known"),
        (CORPORA, {"a.txt": b"a b"}, {"several": "both"}, "topics or joined"),
        (VECTORS, {"v.txt": b"ice 1 2\nsteam 1 2\nfog 1\n"}, {}, "line 3"),
        (VECTORS, {"v.txt": b"<!DOCTYPE html><html>Not found</html>"}, {}, "v.txt"),
        (VECTORS, {"vectors.bin": np.full((4, 3), 0.5).tobytes()}, {}, "vocab.txt"),
        (VECTORS, {"a.txt": ROWS, "b.txt": ROWS}, {}, "one vector file at a time"),
    ],
)
def test_a_bad_file_is_named_and_leaves_nothing(client, isolated_data_dir, route, files, fields, message):
    assert_refused(send(client, route, files, **fields), 422, message, isolated_data_dir)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b'--x\r\nContent-Disposition: form-data; name="files"; filename="a"\r\n\r\na b', "stopped short"),
        (b"--x\r\nnot a header\r\n\r\n", "not well-formed"),
        (b'--x\r\nContent-Disposition: form-data; name="files"; filename=""\r\n\r\n\r\n--x--', "Choose"),
    ],
)
def test_a_broken_upload_is_refused(client, isolated_data_dir, body, message):
    response = client.post(CORPORA, content=body, headers={"Content-Type": "multipart/form-data; boundary=x"})
    assert_refused(response, 422, message, isolated_data_dir)


def test_the_same_vectors_have_one_id_whatever_their_file(client):
    word_and_context = np.array([[0.5, 0.25, 9], [-0.5, 0.125, 9]] * 2).tobytes()
    vocab = b"ice 5\nsteam 3\n"
    ids = {
        added_id(send(client, VECTORS, files))
        for files in (
            {"glove.txt": ROWS},
            {"word2vec.txt.gz": gzip.compress(b"2 2\n" + ROWS)},
            {"vocab.txt": vocab, "vectors.bin": word_and_context},
            {"vocab.txt": vocab, "vectors.txt": ROWS, "settings.json": b"{}"},
        )
    }
    assert len(ids) == 1
    assert open_vectors(ids.pop())["steam"].tolist() == [-1, 0.25]


def test_a_notice_from_reading_vectors_is_kept(client):
    item = added_id(send(client, VECTORS, {"v.txt": ROWS + b"ice 3 3\n"}))
    assert "“ice” twice" in vectors_record(item).notices[0]


MANY_ROWS = b"".join(b"w%d 1 2\n" % number for number in range(2000))


@pytest.mark.parametrize(
    ("limit", "value", "route", "files"),
    [
        ("UPLOAD_MB", 0.01, CORPORA, {"a.txt": MANY_ROWS}),
        ("UPLOAD_MB", 0.01, VECTORS, {"a.txt": MANY_ROWS}),
        ("UNPACKED_MB", 0.01, CORPORA, {"a.gz": gzip.compress(MANY_ROWS)}),
        ("UNPACKED_MB", 0.01, VECTORS, {"a.gz": gzip.compress(MANY_ROWS)}),
        ("TEXT_MB", 0.03, CORPORA, {"a.txt": MANY_ROWS, "b.txt": MANY_ROWS}),
        ("VOCABULARY", 1999, CORPORA, {"a.txt": MANY_ROWS}),
        ("VOCABULARY", 1999, VECTORS, {"a.txt": MANY_ROWS}),
        ("FILES", 1, CORPORA, {"a.txt": b"a b", "b.txt": b"c d"}),
        ("DISK_MB", 0.01, CORPORA, {"a.txt": MANY_ROWS}),
        ("DISK_MB", 0.1, CORPORA, {"a.gz": gzip.compress(b"a b " * 50_000)}),
        ("DISK_MB", 0.02, VECTORS, {"a.gz": gzip.compress(MANY_ROWS)}),
        ("SMALL_FILE_MB", 0.01, "/lab/upload/pairs", {"a.txt": MANY_ROWS}),
        ("SMALL_FILE_MB", 0.01, "/lab/upload/pairs", {"a.gz": gzip.compress(MANY_ROWS)}),
    ],
)
def test_an_upload_past_a_limit_is_refused_with_the_limits_name(
    client, isolated_data_dir, configure, limit, value, route, files
):
    configure(**{limit.lower(): value})
    assert_refused(send(client, route, files), 413, f"GLOVELAB_{limit}.", isolated_data_dir)


def test_a_body_that_does_not_declare_its_length_is_bounded_too(client, isolated_data_dir, configure):
    configure(paste_mb=0.01)
    response = client.post(CORPORA, content=iter([b'{"text": "', b"a b " * 3000, b'"}']))
    assert "content-length" not in response.request.headers
    assert_refused(response, 413, "GLOVELAB_PASTE_MB.", isolated_data_dir)


def test_a_paste_may_be_longer_than_a_form_field_usually_is(client):
    assert open_corpus(added_id(client.post(CORPORA, json={"text": "a b\n" * 400_000}))).length == 800_000


def test_a_full_library_takes_only_what_it_already_holds(client, configure):
    configure(library_items=1)
    item = added_id(client.post(CORPORA, json={"text": "a b"}))
    assert added_id(client.post(CORPORA, json={"text": "a b"})) == item
    assert "GLOVELAB_LIBRARY_ITEMS" in client.post(CORPORA, json={"text": "c d"}).json()["detail"]


def test_a_read_only_server_stores_nothing(client, isolated_data_dir, configure):
    configure(read_only=True)
    assert_refused(client.post(CORPORA, json={"text": "a b"}), 403, "read-only", isolated_data_dir)
    assert_refused(send(client, VECTORS, {"v.txt": ROWS}), 403, "read-only", isolated_data_dir)

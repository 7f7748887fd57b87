"""Texts that break other tools, added through the API and then counted, fitted and exported."""

import csv
import gzip
import io
import math
import unicodedata

import pytest

from glovelab.formats.vector_files import read_vectors

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def paste(client):
    """A function that adds a corpus through the API and returns its id."""

    def add(text=None, **body):
        response = client.post("/api/corpora", json=body or {"text": text})
        assert response.status_code == 200, response.text
        return response.json()["id"]

    return add


@pytest.fixture
def cells(api, paste):
    """A function that returns a text's filled cells, as {(row word, column word): count}."""

    def filled(text, **settings):
        table = api("table", corpus=paste(text), **settings)
        return {
            (row, column): count
            for row, counts in zip(table["shown"], table["counts"], strict=True)
            for column, count in zip(table["shown"], counts, strict=True)
            if count
        }

    return filled


@pytest.fixture
def exported(client, tmp_path):
    """A function that downloads the vectors fitted to a corpus and reads them back."""

    def download(corpus, **settings):
        response = client.get("/download/glove.txt", params={"corpus": corpus, "vectors": "fit", **settings})
        (tmp_path / "glove.txt").write_bytes(response.content)
        return read_vectors(tmp_path / "glove.txt")

    return download


def test_a_last_line_needs_no_newline(cells):
    assert cells("a b") == {("a", "b"): 1, ("b", "a"): 1}


def test_a_window_stops_at_the_end_of_a_line(cells):
    assert set(cells("a b\nc d")) == {("a", "b"), ("b", "a"), ("c", "d"), ("d", "c")}


@pytest.mark.parametrize("text", ["", " \n", "?! … —"])
def test_a_text_with_no_words_gets_an_error_message(client, text):
    response = client.post("/api/corpora", json={"text": text})
    assert (response.status_code, response.json()["setting"]) == (422, "text")
    assert "no words" in response.json()["detail"]


@pytest.mark.parametrize(
    ("text", "settings", "message"),
    [
        ("a\nb", {}, "within reach"),
        ("a b c", {"min_count": 5}, "min_count"),
        ("a a a", {}, "compared with"),
        ("a b c a c b", {"rate": 1e9}, "diverged"),
    ],
)
def test_a_text_that_cannot_be_fitted_says_why_in_the_api_and_the_page(
    client, paste, text, settings, message
):
    query = {"corpus": paste(text), **settings}
    response = client.get("/api/fit", params=query)
    assert response.status_code == 422 and message in response.json()["detail"]
    assert message in client.get("/lab", params=query).text
    assert client.get("/download/glove.txt", params=query | {"vectors": "fit"}).status_code == 422


def test_two_words_have_finite_vectors(paste, exported):
    vectors = exported(paste("a b a"), width=2)
    assert len(vectors["a"]) == 2 and all(map(math.isfinite, [*vectors["a"], *vectors["b"]]))


def test_a_text_with_unk_trains_and_its_export_loads(paste, exported):
    assert {"a", "b", "unk"} <= set(exported(paste("a <unk> b")).words)


@pytest.mark.slow
def test_seventeen_million_words_on_one_line_are_all_counted(client, api, configure):
    configure(request_seconds=600)
    packed = gzip.compress(b"a b " * 500_000) * 17
    corpus = client.post("/api/corpora", files={"files": ("text8.gz", packed)}).json()["id"]
    table = api("table", corpus=corpus, reach=1)
    assert table["counts"] == [[0, 16_999_999], [16_999_999, 0]]
    client.post(f"/lab/items/{corpus}/delete", follow_redirects=False)


def test_a_hundred_thousand_distinct_words_stay_sparse(client, paste):
    corpus = paste(" ".join(f"w{number}" for number in range(100_000)))
    response = client.get("/api/table", params={"corpus": corpus, "min_count": 1, "reach": 1})
    assert (response.json()["words"], response.json()["filled"]) == (100_000, 2 * 99_999)
    assert len(response.content) < 100_000


CLEAN = "the café isn't open\nnaïve cooks don't mind\n"


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{CLEAN}",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("'", "’"),
        CLEAN.replace("open", "o\u00adpen").upper(),
        unicodedata.normalize("NFD", CLEAN),
    ],
    ids=["bom", "crlf", "curly", "capitals and a soft hyphen", "decomposed"],
)
def test_other_unicode_forms_and_line_endings_give_the_same_table(cells, text):
    assert cells(text) == cells(CLEAN)
    assert cells(text)["café", "isn't"] == 1


def test_words_stay_whole_in_any_script(cells):
    words = ["हिन्दी", "العَرَبِيَّة", "ελληνικά", "don't", "42"]
    assert {row for row, _ in cells(" ".join(words))} == set(words)


@pytest.mark.parametrize(
    "text", ["今天天气很好我们去公园散步。他们在图书馆里看书。", "วันนี้อากาศดีมากเราไปเดินเล่นที่สวน"]
)
def test_a_text_without_spaces_gets_a_notice(client, paste, text):
    assert "needs segmenting" in client.get("/lab", params={"corpus": paste(text)}).text


@pytest.mark.parametrize(("split", "documents"), [("line", 3), ("sentence", 4), ("paragraph", 2)])
def test_a_hard_wrapped_text_can_be_split_another_way(api, paste, split, documents):
    corpus = paste("The tide came\nin. It went out. Gulls rose.\n\nNight fell.")
    result = api("corpus", corpus=corpus, split=split)
    assert (result["documents"], len(result["passages"][0]["opening"])) == (documents, documents)


def test_markup_and_spreadsheet_formulas_are_escaped(client, paste):
    query = {"corpus": paste(topics={MARKUP: f"{MARKUP} wave tide", "=1+1": "=1+1 star moon"})}
    for path in ("/playground", "/lab", "/table"):
        page = client.get(path, params=query)
        assert page.status_code == 200 and "<img" not in page.text
    assert "&lt;img src=x" in client.get("/lab", params=query).text
    sheet = client.get("/download/corpus/passages.csv", params=query).content.decode("utf-8-sig")
    assert [row["topic"] for row in csv.DictReader(io.StringIO(sheet))] == [MARKUP, "'=1+1"]

"""Awkward texts give the right words, and the right notices, however they come in."""

import json
import warnings
from pathlib import Path

import pytest

import glovelab
from glovelab import cli
from glovelab.formats.text_file import TextFile

TEXTS = Path(__file__).parent / "texts"
AS_FILES = ["count", "train", "python", "upload"]
AS_STRINGS = ["python text", "paste", "typed"]


@pytest.fixture
def read(tmp_path, capsys, client, api):
    """read(way, path) is the vocabulary of a text that came in that way, and its notices."""

    def read(way, path):
        out, text = tmp_path / "out", None if way in AS_FILES else TextFile(path).read()
        if way in ("count", "train"):
            assert cli.run([way, str(path), "--out", str(out), "--quiet"]) == 0
            lines = (out / "vocab.txt").read_text("utf-8").splitlines()
            return {line.split()[0] for line in lines}, capsys.readouterr().err
        if way.startswith("python"):
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                vectors = glovelab.train(text=text) if text else glovelab.train(path)
            return set(vectors.words), " ".join(str(each.message) for each in caught)
        if way == "typed":
            result = api("corpus", text=text)
        else:
            body = {"json": {"text": text}} if text else {"files": {"files": (path.name, path.read_bytes())}}
            result = api("corpus", corpus=client.post("/api/corpora", **body).json()["id"])
        return {word for line in result["passages"][0]["opening"] for word in line}, " ".join(
            result["notices"]
        )

    return read


@pytest.mark.parametrize("way", AS_FILES + AS_STRINGS)
def test_words_with_joiners_stay_whole(read, way):
    assert read(way, TEXTS / "joiners.txt") == (set((TEXTS / "joiners.txt").read_text("utf-8").split()), "")


@pytest.mark.parametrize("way", AS_FILES + AS_STRINGS)
def test_look_alike_letters_are_one_spelling(read, way):
    assert read(way, TEXTS / "lookalikes.txt") == ({"the", "and", "fish", "cat", "izmir", "sun"}, "")


@pytest.mark.parametrize(("typed", "word"), [("ﬁsh", "fish"), ("İzmir", "izmir"), ("Ｃａｔ", "cat")])
def test_a_typed_look_alike_finds_the_word(api, typed, word):
    assert api("neighbours", text="fish and cat in izmir", word=typed)["word"] == word


@pytest.mark.parametrize("way", AS_FILES + AS_STRINGS)
@pytest.mark.parametrize(
    ("name", "kind", "way_out"),
    [
        ("hyphens.txt", "many lines that end in a hyphen", "delete each hyphen"),
        ("table.csv", "a table (CSV)", "Its columns are “"),
        ("records.jsonl", "JSON Lines", "the column of text"),
        ("page.html", "a web page (HTML)", "Convert it to plain text"),
    ],
)
def test_a_text_that_is_not_plain_prose_gets_a_notice(read, way, name, kind, way_out):
    _, notices = read(way, TEXTS / name)
    assert kind in notices and way_out in notices


@pytest.mark.slow
def test_a_contest_reads_its_text_in_the_same_way(tmp_path, capsys):
    text, out = tmp_path / "text.txt", tmp_path / "contest.json"
    text.write_bytes((TEXTS / "hyphens.txt").read_bytes() + "the ﬁsh and the fish in new_york".encode())
    assert cli.run(f"contest {text} --out {out} --min-count 1 --only size --pieces 1".split()) == 0
    assert "end in a hyphen" in capsys.readouterr().err
    assert json.loads(out.read_bytes())["text"]["vocabulary"] == 15


@pytest.mark.parametrize("way", AS_FILES)
def test_a_zip_is_read_without_its_system_files(read, way):
    assert read(way, TEXTS / "with-thumbs.zip") == ({"the", "chef", "stirs", "soup"}, "")


def test_a_folder_is_read_without_its_system_files(read, tmp_path):
    for name in ("a.txt", "THUMBS.DB", "Desktop.ini", "a.txt~", "~$a.txt", "$RECYCLE.BIN/b.txt", ".git/HEAD"):
        (path := tmp_path / "texts" / name).parent.mkdir(exist_ok=True)
        path.write_text("the chef" if name == "a.txt" else "left behind")
    assert read("count", tmp_path / "texts") == ({"the", "chef"}, "")


@pytest.mark.parametrize("way", ["count", "train", "python"])
def test_each_file_of_a_zip_has_its_encoding_named(read, way):
    words, notices = read(way, path := TEXTS / "two-encodings.zip")
    assert "café" in words
    assert f"a.txt in {path} was read as utf-8" in notices
    assert f"b.txt in {path} was read as cp1252" in notices


def test_the_lab_names_the_encoding_of_each_file_of_a_zip(client):
    files = {"files": ("two.zip", (TEXTS / "two-encodings.zip").read_bytes())}
    page = client.post("/lab/upload/corpus", files=files).text
    assert "a.txt</bdi>, read as <b>UTF-8" in page and "b.txt</bdi>, read as <b>Windows-1252" in page


def test_a_notice_names_the_topic_and_not_what_the_sender_called_the_file(client, api):
    files = [("files", ("secret.csv", (TEXTS / "table.csv").read_bytes())), ("files", ("sea.txt", b"a b"))]
    for several, subject in ("topics", "The topic “secret” seems"), ("joined", "File 1 seems"):
        item = client.post("/api/corpora", files=files, data={"several": several}).json()["id"]
        [notice] = api("corpus", corpus=item)["notices"]
        assert notice.startswith(subject)


@pytest.mark.parametrize(("letter", "notice"), [("a", "cut short at 200"), ("字", "needs segmenting")])
def test_an_endless_word_is_cut_short_and_the_page_stays_small(client, api, letter, notice):
    item = client.post("/api/corpora", json={"text": f"{letter * 1_000_000} and {letter}"}).json()["id"]
    assert notice in api("corpus", corpus=item)["notices"][0]
    assert len(client.get("/lab", params={"corpus": item}).text) < 300_000


@pytest.mark.parametrize(
    ("rare", "notice"), [("厨师在厨房里搅拌汤{}", "needs segmenting"), ("{}" + "a" * 300, "cut short")]
)
def test_words_that_min_count_drops_are_noticed_too(rare, notice):
    text = "a b " * 5 + " ".join(rare.format(number) for number in range(20))
    with pytest.warns(UserWarning, match=notice):
        glovelab.train(text=text, min_count=5)

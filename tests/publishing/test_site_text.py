"""What `publish --corpus` reads, and what it refuses before it renders anything."""

import gzip
from pathlib import Path

import pytest

from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS
from glovelab.publishing.site_text import MAX_CHARACTERS, read_texts
from tests.commands import run_line

TEXT = "Le café est très chaud.\nL’été, la crème glacée est préférée."


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(*names, encoding=None):
    notices = []
    texts = read_texts([Path(name) for name in names], encoding, Path("site"), notices.append)
    return {name: text.split() for name, text in texts.items()}, notices


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_reads_the_same_however_it_was_saved(encoding):
    Path("cafe.txt").write_text(TEXT, encoding, newline="\r\n")
    texts, notices = read("cafe.txt")
    assert texts == {"cafe": TEXT.split()}
    assert any("was read as" in each for each in notices) == (encoding in ("utf-16", "cp1252"))


def test_an_encoding_can_be_named():
    Path("ru.txt").write_text("лёд холодный", "koi8-r")
    assert read("ru.txt", encoding="koi8-r")[0] == {"ru": ["лёд", "холодный"]}


def test_each_path_is_a_topic_and_a_folder_is_one_text():
    Path("cats").mkdir()
    for name, text in {"cats/a.txt": "cats purr", "cats/b.txt": "mew", "cats/.DS_Store": "junk"}.items():
        Path(name).write_text(text)
    Path("cats.txt.gz").write_bytes(gzip.compress(b"hiss"))
    assert read("cats", "cats.txt.gz")[0] == {"cats": ["cats", "purr", "mew"], "cats 2": ["hiss"]}


def test_an_earlier_site_is_not_read_as_text(tmp_path):
    Path("site").mkdir()
    Path("site/index.html").write_text("<p>page</p>")
    Path("notes.txt").write_text("ice steam")
    assert read(".")[0] == {tmp_path.name: ["ice", "steam"]}


def test_the_longest_small_text_is_taken():
    Path("long.txt").write_text("steam " + "ice " * (SMALL_TEXT_WORDS - 2))
    assert len(read("long.txt")[0]["long"]) == SMALL_TEXT_WORDS - 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "There is no file or folder text.txt"),
        (b"", "There are no words in text.txt"),
        (b"... !", "There are no words in text.txt"),
        (b"ice\nsteam\nice\n", "No two words of the text share a line"),
        (b"ice ice ice", "repeats one word"),
        (b"%PDF-1.7", "a PDF"),
        (
            b"ice steam " * (SMALL_TEXT_WORDS // 2),
            "has 10,000 words, and a published site takes under 10,000",
        ),
        (b"i" * (MAX_CHARACTERS + 1), "has over 1,000,000 characters"),
    ],
    ids=["missing", "empty", "no words", "no pairs", "one word", "pdf", "many words", "many characters"],
)
def test_a_text_that_will_not_do_is_refused_and_nothing_is_written(capsys, content, message):
    if content is not None:
        Path("text.txt").write_bytes(content)
    assert run_line("publish site --corpus text.txt") == 1
    assert message in capsys.readouterr().err
    assert not Path("site").exists()


def test_no_path_gives_no_text():
    assert read() == ({}, [])

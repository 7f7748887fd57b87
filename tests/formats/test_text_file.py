import bz2
import gzip
import io
import lzma
import unicodedata

import pytest

from glovelab.errors import GloveLabError, LimitError
from glovelab.formats import text_file
from glovelab.formats.text_file import TextFile
from tests.table_samples import as_tar, as_zip
from tests.text_samples import cells_of

CLEAN = "the chef's café is naïve\nthe café don't close\n"


SAVED_AS = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "windows-1252": CLEAN.replace("'", "’").encode("cp1252"),
    "curly": CLEAN.replace("'", "’").encode(),
    "decomposed": unicodedata.normalize("NFD", CLEAN).encode(),
    "gz": gzip.compress(CLEAN.encode()),
    "bz2": bz2.compress(CLEAN.encode("cp1252")),
    "xz": lzma.compress(CLEAN.encode("utf-16")),
    "zip": as_zip({"d/": "", "d/a.txt": CLEAN[:24], "d/b.txt": CLEAN[25:], "__MACOSX/._a": b"\0\5"}),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_however_it_was_saved_the_table_is_the_same(form):
    assert cells_of(TextFile(io.BytesIO(SAVED_AS[form])), reach=3) == cells_of(CLEAN, reach=3)


@pytest.mark.parametrize(
    "text",
    [
        "the\nof\n−\n,\n.\n(\n)\nand\nvalue\n1\n2\nzero\nnegative\n",
        "the 3\n. 2\n→ 1\n( 1\n) 1\nto 1\nmaps 1\n",
        "a" * (text_file._CHUNK_BYTES - 1) + "é",
    ],
    ids=["labels", "vocabulary", "at the end of a block"],
)
def test_utf_8_with_one_symbol_is_not_taken_for_another_encoding(text):
    file = TextFile(io.BytesIO(text.encode()))
    assert file.read() == text and file.encoding == "utf-8"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("shift", range(3))
def test_the_encoding_is_detected_from_late_accents_and_across_chunks(monkeypatch, encoding, shift):
    monkeypatch.setattr(text_file, "_CHUNK_BYTES", 64)
    text = "plain words " * 30 + "x" * shift + "the café’s crème brûlée " * 30
    file = TextFile(io.BytesIO(text.encode(encoding)))
    assert (file.read(), file.encoding) == (text, encoding)


@pytest.mark.parametrize(
    "text", ["é", "—«»— ¿¡ §§ ±± ©®™ …", "a\x1b[0m b\x0c", "ÀÉÎõü ÃÂ ßðþ", "字 😀 ไทย Ω ж"]
)
def test_utf8_is_read_however_odd_it_looks(text):
    assert TextFile(io.BytesIO(text.encode())).read() == text


def test_another_encoding_can_be_named():
    assert TextFile(io.BytesIO("щи да каша".encode("koi8-r")), encoding="KOI8-R").read() == "щи да каша"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"%PDF-1.7\n1 0 obj", {}, "a PDF"),
        (as_zip({"word/document.xml": "<w/>"}), {}, "DOCX"),
        (as_zip({"a.txt": "a b", "b.pdf": "%PDF-1.4"}), {}, "b.pdf in x is a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0", {}, "PNG image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", {}, "JPEG image"),
        (as_tar({"a.txt": ""}), {}, "tar archive"),
        (bytes(range(256)) * 4, {}, "not"),
        (gzip.compress(CLEAN.encode())[:-9], {}, "cut short"),
        (SAVED_AS["zip"][:-30], {}, "cut short"),
        (b"a\nb\ncaf\xe9", {"encoding": "utf-8"}, "line 3"),
        (b"a b", {"encoding": "klingon"}, "not known"),
        (b"a b", {"encoding": "rot13"}, "not known"),
    ],
    ids=range(12),
)
def test_an_unreadable_file_is_refused_with_the_cause(content, options, message):
    with pytest.raises(GloveLabError, match=message):
        TextFile(io.BytesIO(content), name="x", **options).read()


def test_unpacking_stops_at_the_limit():
    file = TextFile(io.BytesIO(gzip.compress(b"a " * 20_000_000, 1)), limit=1000)
    with pytest.raises(LimitError, match="1,000 bytes"):
        file.read()
    assert file.unpacked < 2_000_000

"""Reading any vector file: GloVe's or word2vec's, text or binary, compressed or not, detected by content."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from glovelab.errors import GloveLabError, LimitError
from glovelab.formats.glove_binary import BINARY_VECTORS_FILE, glove_binary_batches, is_glove_binary
from glovelab.formats.glove_text import VECTORS_FILE, text_batches
from glovelab.formats.text_file import TextFile, unpack
from glovelab.formats.vector_batches import Batch, Notify
from glovelab.formats.vocab_text import VOCAB_FILE
from glovelab.formats.word2vec_format import (
    is_word2vec_binary,
    word2vec_batches,
)
from glovelab.glove.vectors import Vectors

_HEAD_BYTES = 1 << 16
_WORD2VEC_HEADER = re.compile(rb"(\d{1,10}) ([1-9]\d{0,4}) ?\r?\n")
_UNSUPPORTED_FORMATS = {
    b"\xba\x16\x4f\x2f": "a fastText model. Use the .vec file that comes with it",
    b"\x93NUMPY": "a numpy array, which holds no words. Save each word and its numbers on a line",
    **{
        bytes([0x80, protocol]): "a Python pickle. From gensim, save it with save_word2vec_format"
        for protocol in range(2, 6)
    },
}


def read_vectors(
    path: Path,
    *,
    name: str | None = None,
    encoding: str | None = None,
    commonest: int | None = None,
    max_bytes: int | None = None,
    max_words: int | None = None,
    on_notice: Notify | None = None,
) -> Vectors:
    """Return the vectors in a file, as float32. It is streamed, so memory is little more than the result's.

    `path` may also be a folder that holds vectors.txt, or a file inside a zip: glove.6B.zip/glove.6B.50d.txt.
    Reading stops after the `commonest` words, and fails past `max_bytes` unpacked bytes or `max_words`.
    `name` is what messages call the file, and `on_notice` is given a warning for each minor problem.
    """
    if path.is_dir():
        path = next(
            filter(Path.exists, [path / VECTORS_FILE, path / BINARY_VECTORS_FILE]), path / VECTORS_FILE
        )
    name, notify = name or path.name, on_notice or (lambda notice: None)
    builder = _VectorsBuilder(name, max_words)
    try:
        for member, stream in _open_vector_stream(path, name):
            with io.BufferedReader(stream, _HEAD_BYTES) as buffered:  # type: ignore[type-var]
                for words, matrix in _read_batches(buffered, member, path, encoding, max_bytes, notify):
                    builder.add(words, matrix)
                    if commonest is not None and len(builder.words) >= commonest:
                        break
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise GloveLabError(f"{name} cannot be read: {reason}.") from error
    return builder.build(notify).commonest(commonest)


@dataclass
class _VectorsBuilder:
    """The rows read so far. Numbers go into one growing buffer, which becomes the matrix without a copy."""

    name: str
    max_words: int | None
    words: dict[str, None] = field(default_factory=dict)
    numbers: bytearray = field(default_factory=bytearray)
    repeats: int = 0
    first_repeat: str = ""

    def add(self, words: list[str], matrix: np.ndarray) -> None:
        """Append words and their `matrix` (words, width), skipping any word that was already read."""
        new = np.ones(len(words), bool)
        for row, word in enumerate(words):
            if word in self.words:
                new[row], self.repeats, self.first_repeat = False, self.repeats + 1, self.first_repeat or word
            self.words[word] = None
        self.numbers += matrix[new].tobytes()
        if self.max_words is not None and len(self.words) > self.max_words:
            raise LimitError(f"{self.name} has more than the limit of {self.max_words:,} words.")

    def build(self, notify: Notify) -> Vectors:
        if not self.words:
            raise GloveLabError(f"{self.name} holds no vectors.")
        if self.repeats:
            others = f", and {self.repeats - 1:,} more rows repeat a word" if self.repeats > 1 else ""
            notify(
                f"{self.name} has “{self.first_repeat[:60]}” twice{others}. The first row of each is used."
            )
        return Vectors(
            tuple(self.words), np.frombuffer(self.numbers, np.float32).reshape(len(self.words), -1)
        )


def _open_vector_stream(path: Path, name: str) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and the stream that holds the vectors: the file itself, or the right file of a zip."""
    archive = next((folder for folder in path.parents if folder.is_file()), path)
    if not (archive.is_file() and zipfile.is_zipfile(archive)):
        yield from unpack(path, name)
        return
    name = name if archive == path else archive.name
    members = [member.removesuffix(f" in {name}") for member, _ in unpack(archive, name)]
    if archive == path:
        candidates = [member for member in members if PurePosixPath(member).name == VECTORS_FILE] or [
            member for member in members if not re.search(r"(?i)(^|/)(readme|licen[cs]e|vocab)", member)
        ]
    else:
        candidates = [member for member in members if member == path.relative_to(archive).as_posix()]
    if len(candidates) != 1 and members:
        raise GloveLabError(
            f"{name} holds {', '.join(members[:8])}. Unpack the one that you want, or "
            f"on the command line name it after the zip, as in {name}/{members[0]}."
        )
    for member, stream in unpack(archive, name):
        if member.removesuffix(f" in {name}") in candidates:
            yield member, stream


def _read_batches(
    buffered: "io.BufferedReader[Any]",
    name: str,
    path: Path,
    encoding: str | None,
    max_bytes: int | None,
    notify: Notify,
) -> Iterator[Batch]:
    """Detect the format from the first bytes, and return the batches of that format's reader."""
    head, unpacked = buffered.peek(_HEAD_BYTES), 0

    def read(size: int) -> bytes:
        nonlocal unpacked
        block = buffered.read(size)
        unpacked += len(block)
        if max_bytes is not None and unpacked > max_bytes:
            raise LimitError(f"{name} unpacks to more than the limit of {max_bytes:,} bytes.")
        return block

    header = _WORD2VEC_HEADER.match(head)
    if header and is_word2vec_binary(head[header.end() :]):
        read(header.end())
        return word2vec_batches(read, name, count=int(header[1]), width=int(header[2]))
    if is_glove_binary(head):
        return glove_binary_batches(read, name, path.with_name(VOCAB_FILE))
    for signature, kind in _UNSUPPORTED_FORMATS.items():
        if head.startswith(signature):
            raise GloveLabError(f"{name} is {kind}.")
    return text_batches(TextFile(buffered, encoding=encoding, name=name, limit=max_bytes), notify)

"""Reading any vector file: GloVe's, word2vec's or a table, compressed or not, detected by content."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import numpy as np

from glovelab.errors import GloveLabError, LimitError
from glovelab.formats.archives import reading_errors, unpack
from glovelab.formats.columns import ColumnNames, column_names
from glovelab.formats.delimited import is_documentation
from glovelab.formats.glove_binary import BINARY_VECTORS_FILE, glove_binary_batches, is_glove_binary
from glovelab.formats.glove_text import VECTORS_FILE
from glovelab.formats.projector import find_labels, is_labels
from glovelab.formats.text_file import TextFile
from glovelab.formats.vector_batches import Batch, Notify
from glovelab.formats.vector_tables import OpenLabels, text_batches
from glovelab.formats.vocab_text import VOCAB_FILE
from glovelab.formats.word2vec_format import (
    is_word2vec_binary,
    word2vec_batches,
)
from glovelab.glove.vectors import Vectors

_HEAD_BYTES = 1 << 16
_MAX_WORD_LENGTH = 10_000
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
    columns: ColumnNames | None = None,
    commonest: int | None = None,
    max_bytes: int | None = None,
    max_words: int | None = None,
    on_notice: Notify | None = None,
) -> Vectors:
    """Return the vectors in a file, as float32. It is streamed, so memory is little more than the result's.

    `path` may also be a folder of vectors, or a file inside a zip: glove.6B.zip/glove.6B.50d.txt. `columns`
    names the column of words in a table.
    Reading stops after the `commonest` words, and fails past `max_bytes` unpacked bytes or `max_words`.
    `name` is what messages call the file, and `on_notice` is given a warning for each minor problem.
    """
    if path.is_dir():
        path = _file_in_folder(path)
    name, notify, names = name or path.name, on_notice or (lambda notice: None), column_names(columns)
    builder = _VectorsBuilder(name, max_words)
    with reading_errors(name), ExitStack() as stack:
        source, label_source = _locate(path, name)

        def open_labels() -> TextFile:
            assert label_source
            label_name, stream = label_source.open(stack)
            return TextFile(stream, encoding=encoding, name=label_name, limit=max_bytes)

        member, stream = source.open(stack)
        buffered = stack.enter_context(io.BufferedReader(stream, _HEAD_BYTES))  # type: ignore[type-var]
        labels = open_labels if label_source else None
        for words, matrix in _read_batches(
            buffered, member, path, encoding, max_bytes, notify, names, labels
        ):
            builder.add(words, matrix)
            if commonest is not None and 0 <= commonest <= len(builder.words):
                break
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
        if len(longest := max(words, key=len, default="")) > _MAX_WORD_LENGTH:
            raise GloveLabError(f"{self.name} has a word of {len(longest):,} characters: “{longest[:40]}…”.")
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


class _StoredFile(NamedTuple):
    """A file, or with `member` one file of a zip. `name` is what messages call the file at `path`."""

    path: Path
    name: str
    member: str | None = None

    def open(self, stack: ExitStack) -> tuple[str, IO[bytes]]:
        """Return its name for messages, and its unpacked stream, which closes with `stack`."""
        streams = stack.enter_context(closing(unpack(self.path, self.name)))  # type: ignore[type-var]
        return next(each for each in streams if not self.member or each[0] == f"{self.member} in {self.name}")


def vector_files_in(folder: Path) -> list[Path]:
    """Return those of vectors.txt and vectors.bin that a folder holds."""
    return [folder / name for name in (VECTORS_FILE, BINARY_VECTORS_FILE) if (folder / name).is_file()]


def _file_in_folder(folder: Path) -> Path:
    """Return the folder's vectors.txt or vectors.bin, or else its one table that is not labels."""
    if files := vector_files_in(folder):
        return files[0]
    tables = sorted(each for each in folder.glob("[!.]*.[tc]sv") if not is_labels(each.name))
    if len(tables) > 1:
        raise GloveLabError(
            f"{folder} holds {', '.join(each.name for each in tables[:8])}. Name the one that you want."
        )
    return tables[0] if tables else folder / VECTORS_FILE


def _locate(path: Path, name: str) -> tuple[_StoredFile, _StoredFile | None]:
    """Return the file that holds the vectors, and any file of labels beside it. They may be in a zip."""
    archive = next((folder for folder in path.parents if folder.is_file()), path)
    if not (archive.is_file() and zipfile.is_zipfile(archive)):
        labels = find_labels(path.name, [each.name for each in path.parent.glob("[!.]*.t[sx][vt]*")])
        return _StoredFile(path, name), _StoredFile(path.with_name(labels), labels) if labels else None
    name = name if archive == path else archive.name
    members = [member.removesuffix(f" in {name}") for member, _ in unpack(archive, name)]
    if not members:
        raise GloveLabError(f"{name} holds no vectors.")
    if archive == path:
        data = [each for each in members if not re.search(r"(?i)(^|/)(readme|licen[cs]e|vocab)", each)]
        candidates = (
            [each for each in members if PurePosixPath(each).name == VECTORS_FILE]
            or [
                each
                for each in data
                if not (is_labels(each) or is_documentation(each) or each.endswith(".pbtxt"))
            ]
            or data
        )
    else:
        candidates = [member for member in members if member == path.relative_to(archive).as_posix()]
    if len(candidates) != 1:
        raise GloveLabError(
            f"{name} holds {', '.join(members[:8])}. Unpack the one that you want, or "
            f"on the command line name it after the zip, as in {name}/{members[0]}."
        )
    labels = find_labels(candidates[0], members)
    return _StoredFile(archive, name, candidates[0]), _StoredFile(archive, name, labels) if labels else None


def _read_batches(
    buffered: "io.BufferedReader[Any]",
    name: str,
    path: Path,
    encoding: str | None,
    max_bytes: int | None,
    notify: Notify,
    names: Sequence[str],
    labels: OpenLabels | None,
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
    return text_batches(
        TextFile(buffered, encoding=encoding, name=name, limit=max_bytes), notify, names, labels
    )

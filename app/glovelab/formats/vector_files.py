"""Reading vector files: GloVe's and word2vec's, text or binary, packed or not, known by their content."""

import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np

from glovelab.errors import GloveLabError, LimitError
from glovelab.formats.glove_text import Batch, Notify, text_batches
from glovelab.formats.text_file import TextFile, unpack
from glovelab.glove.vectors import Vectors

_HEAD = 1 << 16
_BLOCK = 1 << 20
_LONGEST_WORD = 10_000
_HEADER = re.compile(rb"(\d{1,10}) ([1-9]\d{0,4}) ?\r?\n")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_ENDS_IN_NUMBER = re.compile(rb"[ \t][-+.,\w]+$")
_OTHER_FORMATS = {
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
    """The vectors in a file, as float32. It is streamed, so memory is little more than the result's.

    `path` may also be a folder that holds vectors.txt, or a file inside a zip: glove.6B.zip/glove.6B.50d.txt.
    Reading stops after the `commonest` words, and fails past `max_bytes` unpacked bytes or `max_words`.
    `name` is what messages call the file, and `on_notice` hears of anything odd that did not stop it.
    """
    if path.is_dir():
        path = next(filter(Path.exists, [path / "vectors.txt", path / "vectors.bin"]), path / "vectors.txt")
    name, notify = name or path.name, on_notice or (lambda notice: None)
    rows = _Rows(name, max_words)
    try:
        for member, stream in _chosen_member(path, name):
            with io.BufferedReader(stream, _HEAD) as buffered:  # type: ignore[type-var]
                for words, matrix in _batches(buffered, member, path, encoding, max_bytes, notify):
                    rows.add(words, matrix)
                    if commonest is not None and len(rows.words) >= commonest:
                        break
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise GloveLabError(f"{name} cannot be read: {reason}.") from error
    return rows.vectors(notify).commonest(commonest)


@dataclass
class _Rows:
    """The rows read so far. Numbers go into one growing buffer, which becomes the matrix without a copy."""

    name: str
    max_words: int | None
    words: dict[str, None] = field(default_factory=dict)
    numbers: bytearray = field(default_factory=bytearray)
    repeats: int = 0
    first_repeat: str = ""

    def add(self, words: list[str], matrix: np.ndarray) -> None:
        new = np.ones(len(words), bool)
        for row, word in enumerate(words):
            if word in self.words:
                new[row], self.repeats, self.first_repeat = False, self.repeats + 1, self.first_repeat or word
            self.words[word] = None
        self.numbers += matrix[new].tobytes()
        if self.max_words is not None and len(self.words) > self.max_words:
            raise LimitError(f"{self.name} has more than the limit of {self.max_words:,} words.")

    def vectors(self, notify: Notify) -> Vectors:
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


def _chosen_member(path: Path, name: str) -> Iterator[tuple[str, IO[bytes]]]:
    """The one stream that holds the vectors: the file itself, or the right file of a zip."""
    archive = next((folder for folder in path.parents if folder.is_file()), path)
    if not (archive.is_file() and zipfile.is_zipfile(archive)):
        yield from unpack(path, name)
        return
    name = name if archive == path else archive.name
    members = [member.removesuffix(f" in {name}") for member, _ in unpack(archive, name)]
    if archive == path:
        fitting = [member for member in members if PurePosixPath(member).name == "vectors.txt"] or [
            member for member in members if not re.search(r"(?i)(^|/)(readme|licen[cs]e|vocab)", member)
        ]
    else:
        fitting = [member for member in members if member == path.relative_to(archive).as_posix()]
    if len(fitting) != 1 and members:
        raise GloveLabError(
            f"{name} holds {', '.join(members[:8])}. Unpack the one that you want, or "
            f"on the command line name it after the zip, as in {name}/{members[0]}."
        )
    for member, stream in unpack(archive, name):
        if member.removesuffix(f" in {name}") in fitting:
            yield member, stream


def _batches(
    buffered: "io.BufferedReader[Any]",
    name: str,
    path: Path,
    encoding: str | None,
    max_bytes: int | None,
    notify: Notify,
) -> Iterator[Batch]:
    head, unpacked = buffered.peek(_HEAD), 0

    def read(size: int) -> bytes:
        nonlocal unpacked
        block = buffered.read(size)
        unpacked += len(block)
        if max_bytes is not None and unpacked > max_bytes:
            raise LimitError(f"{name} unpacks to more than the limit of {max_bytes:,} bytes.")
        return block

    header = _HEADER.match(head)
    if header and _is_binary(head[header.end() :]):
        read(header.end())
        return _word2vec_batches(read, name, count=int(header[1]), width=int(header[2]))
    if _is_float64(head):
        return _glove_batches(read, name, path.with_name("vocab.txt"))
    for signature, kind in _OTHER_FORMATS.items():
        if head.startswith(signature):
            raise GloveLabError(f"{name} is {kind}.")
    return text_batches(TextFile(buffered, encoding=encoding, name=name, limit=max_bytes), notify)


def _is_binary(rows: bytes) -> bool:
    first_row = rows.strip().split(b"\n")[0].rstrip()
    return bool(_CONTROL.search(rows)) or (b" " in first_row and not _ENDS_IN_NUMBER.search(first_row))


def _is_float64(head: bytes) -> bool:
    """Text read as float64 gives absurdly large or small numbers, and parameters never do."""
    sizes = np.abs(np.frombuffer(head, "<f8", min(len(head) // 8, 64)))
    with np.errstate(invalid="ignore"):
        return len(sizes) >= 4 and bool(
            sizes.any() and ((sizes == 0) | (sizes > 1e-20) & (sizes < 1e6)).all()
        )


def _word2vec_batches(read: Callable[[int], bytes], name: str, *, count: int, width: int) -> Iterator[Batch]:
    """Each record is a word, a space, `width` float32 numbers, and from most programs a newline."""
    pending, done, size = b"", 0, 4 * width
    while block := read(_BLOCK):
        pending, start = pending + block, 0
        words, numbers = [], []
        while 0 <= (space := pending.find(b" ", start)) < len(pending) - size:
            # The original program cuts long words mid-character.
            words.append(pending[start:space].lstrip(b"\n").decode(errors="replace"))
            start = space + 1 + size
            numbers.append(pending[space + 1 : start])
        pending = pending[start:]
        yield _finite(name, words, np.frombuffer(b"".join(numbers), "<f4").reshape(-1, width))
        done += len(words)
        if len(pending) > size + _LONGEST_WORD:
            break
    if done < count or pending.strip():
        raise GloveLabError(f"{name} is damaged or cut short: {done:,} of its {count:,} words could be read.")


def _glove_batches(read: Callable[[int], bytes], name: str, vocab: Path) -> Iterator[Batch]:
    """Word rows, then context rows, each with its bias last. The vectors are their sums."""
    if not vocab.is_file():
        raise GloveLabError(
            f"{name} is GloVe's binary format, which holds no words. It needs the vocab.txt of the same run "
            "in its folder. Otherwise use vectors.txt."
        )
    lines = TextFile(vocab).read().replace("\r", "").split("\n")
    words = [line.strip(" \t").rsplit(" ", 1)[0] for line in lines if line.strip(" \t")]
    numbers, odd_bytes = bytearray(), 0
    while block := read(_BLOCK):
        with np.errstate(over="ignore"):
            numbers += np.frombuffer(block, "<f8", len(block) // 8).astype(np.float32).tobytes()
        odd_bytes += len(block) % 8
    flat = np.frombuffer(numbers, np.float32)
    if odd_bytes or not words or len(flat) % (2 * len(words)) or len(flat) < 4 * len(words):
        raise GloveLabError(
            f"{name} does not hold two rows for each of the {len(words):,} words in vocab.txt. "
            "It is cut short, or the two are from different runs."
        )
    word, context = flat.reshape(2, len(words), -1)[:, :, :-1]
    for start in range(0, len(words), 4096):
        rows = slice(start, start + 4096)
        yield _finite(name, words[rows], word[rows] + context[rows])


def _finite(name: str, words: list[str], matrix: np.ndarray) -> Batch:
    for row in np.flatnonzero(~np.isfinite(matrix).all(axis=1)):
        raise GloveLabError(f"{name}: the vector of “{words[row][:60]}” holds a number that is not finite.")
    return words, matrix

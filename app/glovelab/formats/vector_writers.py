"""Vectors as the files that other programs read. Each format is a stream of bytes, to save or to send."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.formats.atomic import atomically
from glovelab.glove.vectors import PLACEHOLDER, Floats, Vectors

if TYPE_CHECKING:
    from glovelab.glove.loss import Parameters

_NUMBERS_A_CHUNK = 1 << 15
_RAREST = 100  # the C program's <unk> row is the mean of this many rarest words


def write_glove(path: Path, vectors: Vectors) -> None:
    """The C program's vectors.txt."""
    _save(path, glove_chunks(vectors))


def write_word2vec(path: Path, vectors: Vectors, *, binary: bool = False) -> None:
    """word2vec's text or binary format, which gensim's `load_word2vec_format` opens."""
    _save(path, word2vec_chunks(vectors, binary=binary))


def write_glove_binary(path: Path, parameters: "Parameters") -> None:
    """The C program's vectors.bin: float64 word rows, then context rows, each with its bias last."""
    halves = (parameters.word, parameters.word_bias), (parameters.context, parameters.context_bias)
    _save(
        path,
        (
            _finite(np.column_stack([matrix[rows], bias[rows]])).astype("<f8").tobytes()
            for matrix, bias in halves
            for rows in _chunks(matrix)
        ),
    )


def glove_chunks(vectors: Vectors) -> Iterator[bytes]:
    """A word and its numbers on each line, then an <unk> row unless the text had that word itself."""
    yield from _text_lines(vectors.words, vectors.matrix)
    if PLACEHOLDER not in vectors.words:
        rarest = vectors.matrix[-_RAREST:].mean(axis=0, dtype=np.float64, keepdims=True)
        yield from _text_lines((PLACEHOLDER,), rarest)


def word2vec_chunks(vectors: Vectors, *, binary: bool = False) -> Iterator[bytes]:
    """A line of two counts, then the rows. A space would end a word early here, so it becomes _."""
    words = tuple(word.replace(" ", "_") for word in vectors.words)
    yield f"{len(vectors)} {vectors.width}\n".encode()
    if not binary:
        yield from _text_lines(words, vectors.matrix)
        return
    for rows in _chunks(vectors.matrix):
        numbers = _finite(vectors.matrix[rows].astype("<f4"))
        yield b"".join(
            b"%s %s\n" % (word.encode(), row.tobytes())
            for word, row in zip(words[rows], numbers, strict=True)
        )


def _save(path: Path, chunks: Iterable[bytes]) -> None:
    with atomically(path) as draft, draft.open("wb") as out:
        out.writelines(chunks)


def _chunks(matrix: Floats) -> Iterator[slice]:
    step = max(1, _NUMBERS_A_CHUNK // matrix.shape[1])
    return (slice(start, start + step) for start in range(0, len(matrix), step))


def _finite(numbers: Floats) -> Floats:
    if not np.isfinite(numbers).all():
        raise GloveLabError("These vectors hold numbers that are not finite, so they were not written.")
    return numbers


def _text_lines(words: tuple[str, ...], matrix: Floats) -> Iterator[bytes]:
    for rows in _chunks(matrix):
        numbers = _six_decimals(_finite(matrix[rows]))
        yield b"".join(word.encode() + line for word, line in zip(words[rows], numbers, strict=True))


def _pieces(texts: Iterable[str]) -> NDArray[np.uint32]:
    """Texts of up to four characters, each padded with NULs and held as one number."""
    return np.array([text.encode() for text in texts], "S4").view(np.uint32)


_WHOLE = _pieces(f" {sign}{whole}" for sign in ("", "-") for whole in range(100))
_THOUSANDTHS = _pieces(f".{digits:03}" for digits in range(1000))
_MILLIONTHS = _pieces(f"{digits:03}" for digits in range(1000))
_NEWLINE = _pieces(["\n"])


def _six_decimals(matrix: Floats) -> list[bytes]:
    """Each row as C's " %f" prints it: [-1.25, 3] gives b" -1.250000 3.000000\\n".

    Formatting millions of numbers one at a time would take longer than a pass of training. So each is cut
    into three pieces, " -1", ".250" and "000", and whole arrays of pieces are looked up at once.
    """
    sizes = np.abs(matrix, dtype=np.float64)
    if sizes.max() >= 99:
        return [b"".join(b" %f" % number for number in row) + b"\n" for row in matrix.tolist()]
    millionths = np.rint(sizes * 1e6).astype(np.int32)
    thousandths = millionths // 1000
    whole = thousandths // 1000
    pieces = np.empty((len(matrix), 3 * matrix.shape[1] + 1), np.uint32)
    pieces[:, 0:-1:3] = _WHOLE.take(whole + 100 * np.signbit(matrix))
    pieces[:, 1:-1:3] = _THOUSANDTHS.take(thousandths - 1000 * whole)
    pieces[:, 2:-1:3] = _MILLIONTHS.take(millionths - 1000 * thousandths)
    pieces[:, -1] = _NEWLINE
    return pieces.tobytes().translate(None, b"\0").splitlines(keepends=True)

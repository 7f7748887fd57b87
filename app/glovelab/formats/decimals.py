"""Vectors as lines of text, with six decimals as C's printf writes them."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from glovelab.formats.vector_batches import check_before_writing, row_slices
from glovelab.glove.model import Floats


def text_lines(words: tuple[str, ...], matrix: Floats) -> Iterator[bytes]:
    """Yield chunks of lines, each line a word and then its row of `matrix` (words, width)."""
    for rows in row_slices(matrix):
        numbers = _format_rows(check_before_writing(matrix[rows]))
        yield b"".join(word.encode() + line for word, line in zip(words[rows], numbers, strict=True))


def _pack_pieces(texts: Iterable[str]) -> NDArray[np.uint32]:
    """Return texts of up to four characters, each padded with NULs and held as one uint32."""
    return np.array([text.encode() for text in texts], "S4").view(np.uint32)


# Lookup tables for `_format_rows`. They are built by the function above, so they must follow it.
_WHOLE = _pack_pieces(f" {sign}{whole}" for sign in ("", "-") for whole in range(100))
_THOUSANDTHS = _pack_pieces(f".{digits:03}" for digits in range(1000))
_MILLIONTHS = _pack_pieces(f"{digits:03}" for digits in range(1000))
_NEWLINE = _pack_pieces(["\n"])


def _format_rows(matrix: Floats) -> list[bytes]:
    """Return each row as C's " %f" prints it: [-1.25, 3] gives b" -1.250000 3.000000\\n".

    Formatting millions of numbers one at a time would take longer than a pass of training. So each is cut
    into three pieces, " -1", ".250" and "000", and whole arrays of pieces are looked up at once.
    """
    magnitudes = np.abs(matrix, dtype=np.float64)
    if magnitudes.max() >= 99:
        return [b"".join(b" %f" % number for number in row) + b"\n" for row in matrix.tolist()]
    millionths = np.rint(magnitudes * 1e6).astype(np.int32)
    thousandths = millionths // 1000
    whole = thousandths // 1000
    pieces = np.empty((len(matrix), 3 * matrix.shape[1] + 1), np.uint32)
    pieces[:, 0:-1:3] = _WHOLE.take(whole + 100 * np.signbit(matrix))
    pieces[:, 1:-1:3] = _THOUSANDTHS.take(thousandths - 1000 * whole)
    pieces[:, 2:-1:3] = _MILLIONTHS.take(millionths - 1000 * thousandths)
    pieces[:, -1] = _NEWLINE
    return pieces.tobytes().translate(None, b"\0").splitlines(keepends=True)

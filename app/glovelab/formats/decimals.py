"""Vectors as lines of text, with six decimals as C's printf writes them."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from glovelab.formats.vector_batches import check_before_writing, row_slices
from glovelab.glove.model import Floats


def text_lines(words: tuple[str, ...], matrix: Floats) -> Iterator[bytes]:
    for rows in row_slices(matrix):
        numbers = _six_decimals(check_before_writing(matrix[rows]))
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

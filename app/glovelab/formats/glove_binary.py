"""The C program's vectors.bin: float64 word rows, then context rows, each with its bias last."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from glovelab.errors import GloveLabError
from glovelab.formats.atomic import write_chunks
from glovelab.formats.text_file import TextFile
from glovelab.formats.vector_batches import (
    BLOCK_BYTES,
    Batch,
    check_before_writing,
    checked_batch,
    row_slices,
)
from glovelab.glove.model import Parameters

BINARY_VECTORS_FILE = "vectors.bin"


def is_glove_binary(head: bytes) -> bool:
    """Return whether a file's first bytes look like float64 parameters.

    Text read as float64 gives absurdly large or small numbers, and parameters never do.
    """
    magnitudes = np.abs(np.frombuffer(head, "<f8", min(len(head) // 8, 64)))
    with np.errstate(invalid="ignore"):
        return len(magnitudes) >= 4 and bool(
            magnitudes.any() and ((magnitudes == 0) | (magnitudes > 1e-20) & (magnitudes < 1e6)).all()
        )


def glove_binary_batches(read: Callable[[int], bytes], name: str, vocab: Path) -> Iterator[Batch]:
    """Yield batches of the vectors W + W̃, without the biases. Their words come from the file `vocab`."""
    if not vocab.is_file():
        raise GloveLabError(
            f"{name} is GloVe's binary format, which holds no words. It needs the vocab.txt of the same run "
            "in its folder. Otherwise use vectors.txt."
        )
    lines = TextFile(vocab).read().replace("\r", "").split("\n")
    words = [line.strip(" \t").rsplit(" ", 1)[0] for line in lines if line.strip(" \t")]
    numbers, leftover_bytes = bytearray(), 0
    while block := read(BLOCK_BYTES):
        with np.errstate(over="ignore"):
            numbers += np.frombuffer(block, "<f8", len(block) // 8).astype(np.float32).tobytes()
        leftover_bytes += len(block) % 8
    flat = np.frombuffer(numbers, np.float32)
    if leftover_bytes or not words or len(flat) % (2 * len(words)) or len(flat) < 4 * len(words):
        raise GloveLabError(
            f"{name} does not hold two rows for each of the {len(words):,} words in vocab.txt. "
            "It is cut short, or the two are from different runs."
        )
    word, context = flat.reshape(2, len(words), -1)[:, :, :-1]
    for start in range(0, len(words), 4096):
        rows = slice(start, start + 4096)
        yield checked_batch(name, words[rows], word[rows] + context[rows])


def write_glove_binary(path: Path, parameters: Parameters) -> None:
    """Write the parameters as the C program's vectors.bin."""
    write_chunks(path, glove_binary_chunks(parameters))


def glove_binary_chunks(parameters: Parameters) -> Iterator[bytes]:
    """Yield the word rows, then the context rows."""
    for matrix, bias in (
        (parameters.word, parameters.word_bias),
        (parameters.context, parameters.context_bias),
    ):
        for rows in row_slices(matrix):
            yield check_before_writing(np.column_stack([matrix[rows], bias[rows]])).astype("<f8").tobytes()

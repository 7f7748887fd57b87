"""Vectors as the two files that TensorFlow's Embedding Projector loads. Line n of each is word n."""

from collections.abc import Iterator
from itertools import islice

from glovelab.formats.word2vec_format import word2vec_chunks
from glovelab.glove.vectors import Vectors

_WORDS_A_CHUNK = 10_000


def number_chunks(vectors: Vectors) -> Iterator[bytes]:
    """Each vector's numbers, with tabs between them."""
    for chunk in islice(word2vec_chunks(vectors), 1, None):
        lines = chunk.split(b"\n")[:-1]
        yield b"".join(line.partition(b" ")[2] + b"\n" for line in lines).replace(b" ", b"\t")


def label_chunks(vectors: Vectors) -> Iterator[bytes]:
    """A word a line. The Projector wants no heading over a single column, and would take a tab for two."""
    for start in range(0, len(vectors), _WORDS_A_CHUNK):
        words = vectors.words[start : start + _WORDS_A_CHUNK]
        # It also skips blank lines, which would give every later label to the wrong point.
        yield "".join(f"{word.strip() or '␣'}\n" for word in words).replace("\t", " ").encode()

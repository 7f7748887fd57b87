"""Vectors as the two files that TensorFlow's Embedding Projector loads. Line n of each is word n."""

from collections.abc import Iterator
from itertools import islice

from glovelab.formats.word2vec_format import word2vec_chunks
from glovelab.glove.vectors import Vectors

_WORDS_PER_CHUNK = 10_000


def vector_chunks(vectors: Vectors) -> Iterator[bytes]:
    """Yield the file of vectors: one on each line, with tabs between its numbers."""
    for chunk in islice(word2vec_chunks(vectors), 1, None):
        lines = chunk.split(b"\n")[:-1]
        yield b"".join(line.partition(b" ")[2] + b"\n" for line in lines).replace(b" ", b"\t")


def label_chunks(vectors: Vectors) -> Iterator[bytes]:
    """Yield the file of labels: a word on each line.

    The Projector expects no heading over a single column, and would read a tab as the start of a second.
    """
    for start in range(0, len(vectors), _WORDS_PER_CHUNK):
        words = vectors.words[start : start + _WORDS_PER_CHUNK]
        # It also skips blank lines, which would give every later label to the wrong point.
        yield "".join(f"{word.strip() or '␣'}\n" for word in words).replace("\t", " ").encode()

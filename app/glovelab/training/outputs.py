"""The files that `train` and `count` write, and the writer of each format that `--also` can ask for."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from glovelab.formats.cooccurrence_binary import COOCCURRENCE_FILE
from glovelab.formats.glove_binary import BINARY_VECTORS_FILE, write_glove_binary
from glovelab.formats.glove_text import VECTORS_FILE
from glovelab.formats.vocab_text import VOCAB_FILE
from glovelab.formats.word2vec_format import write_word2vec
from glovelab.glove.model import Parameters
from glovelab.glove.vectors import Vectors

COUNTED_RECORD = "counted.json"
"""The record that `count` writes."""
TRAINED_RECORD = "settings.json"
"""The record that `train` writes."""


class ExtraFormat(NamedTuple):
    """A file name, and a writer that takes its path, the finished vectors and the parameters as fitted."""

    file: str
    write: Callable[[Path, Vectors, Parameters], None]


EXTRA_FORMATS = {
    "glove-binary": ExtraFormat(
        BINARY_VECTORS_FILE, lambda path, _, fitted: write_glove_binary(path, fitted)
    ),
    "word2vec": ExtraFormat("word2vec.txt", lambda path, vectors, _: write_word2vec(path, vectors)),
    "word2vec-binary": ExtraFormat(
        "word2vec.bin", lambda path, vectors, _: write_word2vec(path, vectors, binary=True)
    ),
}
EXTRA_FILES = tuple(extra.file for extra in EXTRA_FORMATS.values())
OUTPUT_FILES = (VOCAB_FILE, COOCCURRENCE_FILE, COUNTED_RECORD, TRAINED_RECORD, VECTORS_FILE, *EXTRA_FILES)

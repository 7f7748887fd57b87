"""`read_vectors`, `read_questions` and `read_pairs`."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

from glovelab.arguments import StrPath, checked_limit, checked_path, checks_call
from glovelab.errors import GloveLabError
from glovelab.evaluate.analogies import Section
from glovelab.evaluate.similarity import Pair
from glovelab.formats import analogy_questions, vector_files, word_pairs
from glovelab.formats.columns import ColumnNames
from glovelab.formats.vocab_text import VOCAB_FILE, read_vocab
from glovelab.glove.vectors import Vectors
from glovelab.training.outputs import OUTPUT_FILES

_CALLER = 3
"""The stack level of the line that called a function here, past `checks_call`."""


@checks_call
def read_vectors(
    path: StrPath,
    *,
    commonest: int | None = None,
    encoding: str | None = None,
    columns: ColumnNames | None = None,
) -> Vectors:
    """Return the vectors in a GloVe or word2vec file, a table, or a folder from `train` or the Projector.

    Those of `train` or the C program get their counts from the vocab.txt beside them.
    `columns` names a table's column of words, by its heading or its number from 1.
    """
    source, commonest = Path(checked_path("path", path)), checked_limit("commonest", commonest)
    vectors = vector_files.read_vectors(
        source, commonest=commonest, encoding=encoding, columns=columns, on_notice=warnings.warn
    )
    vocab = source / VOCAB_FILE if source.is_dir() else source.with_name(VOCAB_FILE)
    if (source.is_dir() or source.name in OUTPUT_FILES) and vocab.is_file():
        try:
            return _with_counts(vectors, vocab, encoding)
        except GloveLabError as error:
            warnings.warn(f"{error} So the vectors have no counts.", stacklevel=_CALLER)
    return vectors


@checks_call
def read_questions(
    path: StrPath, *, encoding: str | None = None, columns: ColumnNames | None = None
) -> tuple[Section, ...]:
    """Read analogy questions for `score_analogies`: four words a line, or BATS's pairs.

    `columns` names a, b, c and the answer. Without it, a warning says which were chosen, if there are others.
    """
    source = Path(checked_path("path", path))
    file = analogy_questions.read_question_file(source, encoding=encoding, columns=columns)
    if not (file.obvious or columns):
        warnings.warn(f"{path}: {file.reading}", stacklevel=_CALLER)
    return file.sections


@checks_call
def read_pairs(
    path: StrPath, *, encoding: str | None = None, columns: ColumnNames | None = None
) -> tuple[Pair, ...]:
    """Read word pairs for `score_pairs`: two words and a score on each line.

    `columns` names those three. Without it, a warning says which were chosen, if there are others.
    """
    file = word_pairs.read_pair_file(Path(checked_path("path", path)), encoding=encoding, columns=columns)
    if not (file.obvious or columns):
        warnings.warn(f"{path}: {file.reading}", stacklevel=_CALLER)
    return tuple(file.pairs)


def _with_counts(vectors: Vectors, vocab: Path, encoding: str | None) -> Vectors:
    """Return the vectors with the counts in `vocab`. Rows past its end, such as <unk>'s, count 0."""
    words, listed = read_vocab(vocab, encoding)
    shared = min(len(words), len(vectors))
    if not words or words[:shared] != vectors.words[:shared]:
        raise GloveLabError(f"{vocab} does not list these vectors' words in their order.")
    counts = np.pad(listed[:shared], (0, len(vectors) - shared))
    return replace(vectors, counts=counts) if listed.any() else vectors

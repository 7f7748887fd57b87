"""What keeps a test from being asked: words that the vectors lack, or vectors of another class."""

from collections.abc import Iterable

from glovelab.arguments import wrong_argument
from glovelab.glove.vectors import Vectors

_EXAMPLES, _MAX_WORD_LENGTH = 3, 60


def checked_vectors(vectors: object) -> Vectors:
    """Return the vectors to score, or raise an error that says how to get some."""
    if not isinstance(vectors, Vectors):
        raise wrong_argument(
            "vectors", vectors, "Vectors, from train, read_vectors or Vectors(words, matrix)"
        )
    return vectors


def unknown_words(vectors: Vectors, words: Iterable[str]) -> tuple[str, ...]:
    """Return the first three different words that the vectors lack."""
    found: dict[str, None] = {}
    for word in words:
        if vectors.folded_row(word) < 0:
            found[word[:_MAX_WORD_LENGTH]] = None
            if len(found) == _EXAMPLES:
                break
    return tuple(found)


def quote_words(words: Iterable[str]) -> str:
    """Return words as a message lists them: “a”, “b”, “c”."""
    return ", ".join(f"“{word}”" for word in words)

"""Examples of the words that keep a test from being asked."""

from collections.abc import Iterable

from glovelab.glove.vectors import Vectors

_EXAMPLES, _MAX_WORD_LENGTH = 3, 60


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

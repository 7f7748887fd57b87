"""The words that the explorer shows: those the reader typed, or examples that suit the vectors."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from glovelab.errors import GloveLabError
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors
from glovelab.pipeline import example_words, stages
from glovelab.pipeline.settings import VectorSettings
from glovelab.storage.corpora import describe_corpus
from glovelab.storage.vector_sets import describe_vectors

MAX_TYPED_WORDS = 150
_FUNCTION_WORDS = 300
"""At most this many of the commonest words are taken to be function words."""
_COMMA = r"[，、]|,(?!\d)|(?<!\d),"  # but not the one in 1,000
_SEPARATORS = (r",\s|\n", r"\s", "[,，、]")


def vectors_title(settings: VectorSettings) -> str:
    """Return the title of the chosen vectors or, for a fit, of its corpus."""
    if settings.vectors != stages.OWN_FIT:
        return describe_vectors(settings.vectors).title
    return "Your typed text" if settings.text is not None else describe_corpus(settings.corpus).title


def content_words_first(settings: VectorSettings) -> Iterator[str]:
    """Return an iterator over every word, with the content words first, as they make good examples.

    In any language the commonest words are function words.
    """
    words = stages.vectors(settings).words
    if settings.vectors == stages.OWN_FIT:
        return (words[rank] for rank in example_words.content_words(stages.corpus(settings)))
    candidates = words[min(_FUNCTION_WORDS, len(words) // 10) :][: 10 * _FUNCTION_WORDS]
    preferred = dict.fromkeys(word for word in candidates if word.isalpha() and len(word) >= 4)
    return chain(preferred, (word for word in words if word not in preferred))


def known_words(vectors: Vectors, words: str) -> list[str]:
    """Return those of the space-separated `words` that the vectors have, in the vectors' spelling."""
    return [vectors.words[vectors.find(word)] for word in words.split() if word in vectors]


def word_or_default(settings: VectorSettings, setting: str, defaults: str) -> str:
    """Return the word that a setting names, in the vectors' spelling.

    If the setting is empty, return the first of the space-separated `defaults` that the vectors have, or
    else one of their content words.
    """
    vectors = stages.vectors(settings)
    if (word := getattr(settings, setting)) is not None:
        return vectors.words[vectors.find(word, setting=setting)]
    return next(chain(known_words(vectors, defaults), content_words_first(settings)))


def dissimilar_words(settings: VectorSettings, count: int) -> list[str]:
    """Return up to `count` content words, each as dissimilar as possible to those before it."""
    vectors = stages.vectors(settings)
    candidates = [word for word in islice(content_words_first(settings), 60) if word != UNKNOWN_TOKEN] or [
        vectors.words[0]
    ]
    picked = [candidates.pop(0)]
    while candidates and len(picked) < count:
        picked.append(min(candidates, key=lambda word: max(vectors.cosine(word, other) for other in picked)))
        candidates.remove(picked[-1])
    return picked


def split_words(vectors: Vectors, typed: str, separators: Sequence[str] = _SEPARATORS) -> list[str]:
    """Split typed text into words at commas and spaces.

    "new york" and "1,000" stay whole if the vectors have them as words or phrases.
    """
    typed = typed.strip()
    if not typed or typed in vectors or not separators:
        return [typed] if typed else []
    if any(" " in piece.strip() and piece in vectors for piece in re.split(_COMMA, typed)):
        separators = [_COMMA, *separators]
    return [
        word
        for piece in re.split(separators[0], typed)
        for word in split_words(vectors, piece, separators[1:])
    ]


def known_and_missing(vectors: Vectors, typed: Sequence[str], setting: str) -> tuple[list[str], list[str]]:
    """Return the typed words that the vectors have, in their spelling, and those that they lack.

    Each word appears once. More than `MAX_TYPED_WORDS` words is an error, which names `setting`.
    """
    if len(typed) > MAX_TYPED_WORDS:
        raise GloveLabError(
            f"{setting} holds {len(typed)} words, and a map is unreadable past {MAX_TYPED_WORDS}. "
            "Remove some.",
            setting=setting,
        )
    found = (vectors.words[vectors.find(word)] for word in typed if word in vectors)
    return list(dict.fromkeys(found)), list(dict.fromkeys(word for word in typed if word not in vectors))

"""The words that the explorer shows: those the reader typed, or examples that suit the vectors."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from glovelab.errors import GloveLabError
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors
from glovelab.storage.corpora import describe_corpus
from glovelab.storage.vector_sets import describe_vectors
from glovelab.widgets.core import example_words, pipeline
from glovelab.widgets.core.settings import VectorSettings

MOST_TYPED = 150
_GRAMMAR = 300
_DIVIDERS = (r",\s|\n", r"\s", "[,，、]")


def title(settings: VectorSettings) -> str:
    if settings.vectors != pipeline.OWN_FIT:
        return describe_vectors(settings.vectors).title
    return "Your typed text" if settings.text is not None else describe_corpus(settings.corpus).title


def telling(settings: VectorSettings) -> Iterator[str]:
    """Every word, beginning with those that make good examples. In any language the commonest are grammar."""
    words = pipeline.vectors(settings).words
    if settings.vectors == pipeline.OWN_FIT:
        return (words[rank] for rank in example_words.content_words(pipeline.corpus(settings)))
    likely = words[min(_GRAMMAR, len(words) // 10) :][: 10 * _GRAMMAR]
    good = dict.fromkeys(word for word in likely if word.isalpha() and len(word) >= 4)
    return chain(good, (word for word in words if word not in good))


def known(vectors: Vectors, words: str) -> list[str]:
    """Those of some example words that the vectors have, as they spell them."""
    return [vectors.words[vectors.find(word)] for word in words.split() if word in vectors]


def chosen(settings: VectorSettings, setting: str, favourites: str) -> str:
    """The word in a setting. If none is given: a favourite, or else a telling word of these vectors."""
    vectors = pipeline.vectors(settings)
    if (word := getattr(settings, setting)) is not None:
        return vectors.words[vectors.find(word, setting=setting)]
    return next(chain(known(vectors, favourites), telling(settings)))


def unlike(settings: VectorSettings, count: int) -> list[str]:
    """A few telling words, each as far as can be from those before it."""
    vectors = pipeline.vectors(settings)
    pool = [word for word in islice(telling(settings), 60) if word != UNKNOWN_TOKEN] or [vectors.words[0]]
    picked = [pool.pop(0)]
    while pool and len(picked) < count:
        picked.append(min(pool, key=lambda word: max(vectors.cosine(word, other) for other in picked)))
        pool.remove(picked[-1])
    return picked


def split(vectors: Vectors, typed: str, dividers: Sequence[str] = _DIVIDERS) -> list[str]:
    """Words divided by commas or spaces. "new york" and "1,000" stay whole if the vectors have them so."""
    typed = typed.strip()
    if not typed or typed in vectors or not dividers:
        return [typed] if typed else []
    return [word for piece in re.split(dividers[0], typed) for word in split(vectors, piece, dividers[1:])]


def sort_out(vectors: Vectors, typed: Sequence[str], setting: str) -> tuple[list[str], list[str]]:
    """The words that the vectors have, as they spell them, and those they lack. Each appears once."""
    if len(typed) > MOST_TYPED:
        raise GloveLabError(
            f"{setting} holds {len(typed)} words, and a map is unreadable past {MOST_TYPED}. Remove some.",
            setting=setting,
        )
    found = (vectors.words[vectors.find(word)] for word in typed if word in vectors)
    return list(dict.fromkeys(found)), list(dict.fromkeys(word for word in typed if word not in vectors))

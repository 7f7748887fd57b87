"""Choosing example words from any corpus: common enough to be well counted, but not function words."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.corpus import Corpus

MAP_SIZE = 60

_content_words_cache: WeakKeyDictionary[Corpus, NDArray[np.int64]] = WeakKeyDictionary()


def content_words(corpus: Corpus) -> NDArray[np.int64]:
    """Return the ranks (V,) of all words, with content words first and the commonest of them first.

    With topics, the order alternates between them, and the shared words come last. Without topics, words of
    under four letters follow the longer ones, and the likely function words come last.
    """
    if corpus not in _content_words_cache:
        # In any language the words that make up the first half of a text are mostly function words.
        is_function_word = np.cumsum(corpus.counts) <= corpus.length / 2
        is_short = np.array([len(word) < 4 for word in corpus.words])
        rank_in_topic = np.zeros(len(corpus.words), np.int64)
        if corpus.topics:
            is_function_word = corpus.topic_of < 0
            for topic in range(len(corpus.topics)):
                in_topic = corpus.topic_of == topic
                rank_in_topic[in_topic] = np.arange(in_topic.sum())
        _content_words_cache[corpus] = np.lexsort(
            (rank_in_topic, is_short & (not corpus.topics), is_function_word)
        )
    return _content_words_cache[corpus]


def example_word(corpus: Corpus, favourites: Sequence[str], position: int = 0) -> int:
    """Return the rank of the first favourite in the corpus, or else of the content word at `position`."""
    known = [corpus.index[word] for word in favourites if word in corpus.index]
    return known[0] if known else int(content_words(corpus)[position % len(corpus.words)])


def map_words(corpus: Corpus) -> NDArray[np.int64]:
    """Return the ranks of the words on the map, ascending: the first `MAP_SIZE` of `content_words`."""
    return np.sort(content_words(corpus)[:MAP_SIZE])

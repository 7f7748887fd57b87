"""Which words to show of a text that nobody has read: common enough to be well counted, and not "the"."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.corpus import Corpus

MAP_SIZE = 60

_telling: WeakKeyDictionary[Corpus, NDArray[np.int64]] = WeakKeyDictionary()


def content_words(corpus: Corpus) -> NDArray[np.int64]:
    """Ranks, most telling first. With topics, these take turns to give their commonest word."""
    if corpus not in _telling:
        # In any language the words that make up the first half of a text are mostly grammar.
        grammar = np.cumsum(corpus.counts) <= corpus.length / 2
        short = np.array([len(word) < 4 for word in corpus.words])
        turn = np.zeros(len(corpus.words), np.int64)
        if corpus.topics:
            grammar = corpus.topic_of < 0
            for topic in range(len(corpus.topics)):
                own = corpus.topic_of == topic
                turn[own] = np.arange(own.sum())
        _telling[corpus] = np.lexsort((turn, short & (not corpus.topics), grammar))
    return _telling[corpus]


def example(corpus: Corpus, favourites: Sequence[str], place: int = 0) -> int:
    """The first favourite that the corpus has, or else the telling word in this place."""
    known = [corpus.index[word] for word in favourites if word in corpus.index]
    return known[0] if known else int(content_words(corpus)[place % len(corpus.words)])


def map_words(corpus: Corpus) -> NDArray[np.int64]:
    """The words on the map, in vocabulary order: all of a small vocabulary."""
    return np.sort(content_words(corpus)[:MAP_SIZE])

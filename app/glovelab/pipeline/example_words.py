"""Choosing example words from any corpus: common enough to be well counted, but not function words."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis.function_words import ENGLISH_FUNCTION_WORDS
from glovelab.glove.corpus import Corpus

MAP_SIZE = 60

_SHORT = 3
"""A word of this many letters or fewer is often a function word, in any language that has an alphabet."""

_content_words_cache: WeakKeyDictionary[Corpus, NDArray[np.int64]] = WeakKeyDictionary()
_map_order_cache: WeakKeyDictionary[Corpus, NDArray[np.int64]] = WeakKeyDictionary()


def is_function_word(word: str, in_first_half: bool) -> bool:
    """Return whether a word is likely to say nothing of a text's subject.

    `in_first_half` is whether it is among the commonest words, which make up half of the text.
    """
    return word in ENGLISH_FUNCTION_WORDS or len(word) <= (_SHORT if in_first_half else 1)


def content_words(corpus: Corpus) -> NDArray[np.int64]:
    """Return the ranks (V,) of all words, best example first: by `_tiers`, then the commonest.

    With topics, the order alternates between them.
    """
    if corpus not in _content_words_cache:
        tiers = _tiers(corpus)
        groups = tiers * (len(corpus.topics) + 1) + corpus.topic_of
        _content_words_cache[corpus] = np.lexsort((_places_within(groups), tiers))
    return _content_words_cache[corpus]


def example_word(corpus: Corpus, favourites: Sequence[str], position: int = 0) -> int:
    """Return the rank of the first favourite that the corpus has, or else of the content word at `position`.

    If the corpus has topics, a favourite must belong to one.
    """
    known = [corpus.index[word] for word in favourites if word in corpus.index]
    known = [rank for rank in known if not corpus.topics or corpus.topic_of[rank] >= 0]
    return known[0] if known else int(content_words(corpus)[position % len(corpus.words)])


def example_partner(corpus: Corpus, row: NDArray[np.float64]) -> int:
    """Return the column of the largest count in `row` (V,), passing over function words if it has others."""
    ranks = content_words(corpus)
    filled = ranks[row[ranks] > 0]
    telling = filled[_tiers(corpus, filled) < 2]
    candidates = next(each for each in (telling, filled, ranks) if len(each))
    return int(candidates[row[candidates].argmax()])


def map_order(corpus: Corpus) -> NDArray[np.int64]:
    """Return the ranks (V,) of all words, in the order in which they are taken to be drawn or scored.

    With topics, the order alternates between them, and the shared words come last. Without topics, short
    words follow the longer ones, and the commonest come last. Stored fits and scores depend on this order.
    """
    if corpus not in _map_order_cache:
        if corpus.topics:
            keys = [_places_within(corpus.topic_of), corpus.topic_of < 0]
        else:
            keys = [np.array([len(word) <= _SHORT for word in corpus.words]), _in_first_half(corpus)]
        _map_order_cache[corpus] = np.lexsort(np.array(keys))
    return _map_order_cache[corpus]


def map_words(corpus: Corpus) -> NDArray[np.int64]:
    """Return the ranks of the words on the map, ascending: the first `MAP_SIZE` of `map_order`."""
    return np.sort(map_order(corpus)[:MAP_SIZE])


def _tiers(corpus: Corpus, ranks: NDArray[np.int64] | None = None) -> NDArray[np.int64]:
    """Return 0 for each good example, 1 for a short word, and 2 or 3 for one that tells nothing.

    Those are function words, and the words that topics share or, without topics, the commonest.
    """
    ranks = np.arange(len(corpus.words)) if ranks is None else ranks
    words = [corpus.words[rank] for rank in ranks]
    common = corpus.topic_of < 0 if corpus.topics else _in_first_half(corpus)
    listed = np.array([is_function_word(word, False) for word in words], bool)
    return 2 * (common[ranks] | listed) + np.array([len(word) <= _SHORT for word in words], np.int64)


def _in_first_half(corpus: Corpus) -> NDArray[np.bool_]:
    """Return (V,) whether each word is among the commonest, which make up half of the text."""
    return np.cumsum(corpus.counts) <= corpus.length / 2


def _places_within(groups: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return each item's place among those of its group: [7, 5, 7] gives [0, 0, 1]."""
    places = np.zeros(len(groups), np.int64)
    for group in np.unique(groups):
        places[groups == group] = np.arange(np.count_nonzero(groups == group))
    return places

"""A corpus is a text as numbers: each word replaced by its rank in the vocabulary."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.glove.kernels.token_ids import TokenEncoder, Tokens
from glovelab.glove.tokenize import Split, Text, tokenize


class Topic(NamedTuple):
    """A named part of a corpus: `tokens[start:stop]`."""

    name: str
    start: int
    stop: int


@dataclass(frozen=True, eq=False)
class Corpus:
    """The text "b a b" is words ("b", "a"), counts [2, 1] and tokens [0, 1, 0, BREAK]."""

    words: tuple[str, ...]
    """The vocabulary: commonest first, then by code point."""
    counts: NDArray[np.int64]
    tokens: NDArray[np.int32]
    topics: tuple[Topic, ...] = ()
    shared: tuple[str, ...] = ()
    """Words of no one topic, in vocabulary order: those found in several, and those listed as shared."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(self.words)}

    @cached_property
    def length(self) -> int:
        """The number of running words."""
        return int(self.counts.sum())

    @property
    def documents(self) -> int:
        return len(self.tokens) - self.length

    @cached_property
    def topic_of(self) -> NDArray[np.int64]:
        """(V,) each word's place in `topics`, or -1 if it is shared or there are no topics."""
        topic_of = np.full(len(self.words) + 1, -1)  # BREAK indexes the spare last place
        for number, topic in enumerate(self.topics):
            topic_of[self.tokens[topic.start : topic.stop]] = number
        topic_of[[self.index[word] for word in self.shared]] = -1
        return topic_of[:-1]

    def trimmed(self, min_count: int, max_vocab: int | None = None) -> "Corpus":
        """Without the rare words. Their neighbours close up, and every document keeps its BREAK."""
        size = vocabulary_size(self.words, self.counts, min_count, max_vocab)
        if size == len(self.words):
            return self
        kept = self.tokens < size
        topics, start = [], 0
        for topic in self.topics:
            stop = start + int(np.count_nonzero(kept[topic.start : topic.stop]))
            topics.append(Topic(topic.name, start, stop))
            start = stop
        shared = tuple(word for word in self.shared if self.index[word] < size)
        return Corpus(self.words[:size], self.counts[:size], self.tokens[kept], tuple(topics), shared)


def vocabulary_size(
    vocabulary: Sequence[str], counts: NDArray[np.int64], min_count: int, max_vocab: int | None
) -> int:
    """How many of the commonest words stay. To drop them all is an error."""
    size = int(np.count_nonzero(counts[:max_vocab] >= min_count))
    if vocabulary and not size:
        raise GloveLabError(
            f"min_count {min_count} leaves no words: the commonest, “{vocabulary[0][:60]}”, has a count of "
            f"{counts[0]:,}. Lower min_count or add text.",
            setting="min_count",
        )
    return size


def from_text(text: Text, *, split: Split = "line", max_words: int | None = None) -> Corpus:
    """The corpus of one text, which has no topics. More than `max_words` distinct words is a LimitError."""
    vocabulary, counts, tokens, _ = _encode([text], split, max_words)
    return Corpus(vocabulary, counts, tokens)


def from_topics(
    texts: Mapping[str, Text],
    *,
    split: Split = "line",
    shared: Iterable[str] = (),
    max_words: int | None = None,
) -> Corpus:
    """The corpus of several named texts. `shared` lists words to be treated as belonging to none."""
    vocabulary, counts, tokens, edges = _encode(texts.values(), split, max_words)
    topics = tuple(map(Topic, texts, edges, edges[1:]))
    homes = np.zeros(len(vocabulary) + 1, np.int64)
    for topic in topics:
        homes[tokens[topic.start : topic.stop]] += 1  # once for each distinct word
    listed = {word for entry in shared for word in tokenize(entry)}
    in_common = tuple(word for rank, word in enumerate(vocabulary) if homes[rank] > 1 or word in listed)
    return Corpus(vocabulary, counts, tokens, topics, in_common)


def _encode(
    texts: Iterable[Text], split: Split, max_words: int | None
) -> tuple[tuple[str, ...], NDArray[np.int64], Tokens, list[int]]:
    """The vocabulary, its counts, the tokens, and where each text's tokens begin and end."""
    numbering, chunks, edges = TokenEncoder(max_words=max_words), [np.empty(0, np.int32)], [0]
    for text in texts:
        mine = list(numbering.encode(text, split))
        chunks += mine
        edges.append(edges[-1] + sum(map(len, mine)))
    vocabulary, counts, ranks = numbering.ranked()
    for chunk in chunks:
        chunk[:] = ranks[chunk]
    return vocabulary, counts, np.concatenate(chunks), edges

"""Prefixes of a corpus, for experiments that vary the amount of text."""

import numpy as np

from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import BREAK


def corpus_prefix(corpus: Corpus, tokens: int) -> Corpus:
    """Return the first `tokens` tokens, with the whole vocabulary. Some words may have a count of 0."""
    kept = corpus.tokens[:tokens]
    if len(kept) and kept[-1] != BREAK:
        kept = np.append(kept, np.int32(BREAK))
    return Corpus(corpus.words, np.bincount(kept[kept != BREAK], minlength=len(corpus.words)), kept)


def reindexed_prefix(corpus: Corpus, tokens: int) -> Corpus:
    """Return the first `tokens` tokens, with a vocabulary of only their words, ranked by their counts."""
    prefix = corpus_prefix(corpus, tokens)
    order = sorted(
        np.flatnonzero(prefix.counts).tolist(), key=lambda old: (-prefix.counts[old], prefix.words[old])
    )
    ranks = np.full(len(prefix.words) + 1, BREAK, np.int32)  # BREAK indexes the extra last entry
    ranks[order] = np.arange(len(order))
    return Corpus(tuple(prefix.words[old] for old in order), prefix.counts[order], ranks[prefix.tokens])

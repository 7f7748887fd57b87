"""The opening stretch of a corpus, for experiments that vary how much text there is."""

import numpy as np

from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import BREAK


def corpus_prefix(corpus: Corpus, tokens: int) -> Corpus:
    """The first so many tokens. The vocabulary stays whole, so some of its words may have a count of 0."""
    kept = corpus.tokens[:tokens]
    if len(kept) and kept[-1] != BREAK:
        kept = np.append(kept, np.int32(BREAK))
    return Corpus(corpus.words, np.bincount(kept[kept != BREAK], minlength=len(corpus.words)), kept)


def reindexed_prefix(corpus: Corpus, tokens: int) -> Corpus:
    """The first so many tokens as a text in its own right, with its own vocabulary in its own order."""
    part = corpus_prefix(corpus, tokens)
    order = sorted(np.flatnonzero(part.counts).tolist(), key=lambda old: (-part.counts[old], part.words[old]))
    ranks = np.full(len(part.words) + 1, BREAK, np.int32)  # BREAK indexes the spare last place
    ranks[order] = np.arange(len(order))
    return Corpus(tuple(part.words[old] for old in order), part.counts[order], ranks[part.tokens])

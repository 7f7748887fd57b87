"""Texts for the engine's tests."""

from functools import cache

import numpy as np
from hypothesis import strategies as st

from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text, from_topics
from glovelab.resources import CORPUS

TOPICS = {name: (CORPUS / "two-topics" / f"{name}.txt").read_text() for name in ("cooking", "astronomy")}
TOY = "\n".join(TOPICS.values())


@cache
def two_topics():
    return from_topics(TOPICS)


def zipf_text(length, distinct, *, line=20, seed=0):
    """Words w0, w1, … in random order, as common as words of those ranks are in real text."""
    shares = 1 / np.arange(1, distinct + 1)
    drawn = np.random.default_rng(seed).choice(distinct, length, p=shares / shares.sum())
    return "".join(f"w{word}" + ("\n" if place % line == 0 else " ") for place, word in enumerate(drawn, 1))


def cells_of(text, *, split="line", **window):
    """{(word, context): count}."""
    corpus = from_text(text, split=split)
    table = count(corpus, **window)
    cells = zip(table.rows, table.columns, table.counts, strict=True)
    return {(corpus.words[i], corpus.words[j]): x for i, j, x in cells}


PIECES = [*"aabbÉΣİ4 \t\n\n\r'’.!?\"-_,。字\u0301\u00ad\u00a0\ufeff", "Dr.", "e.g.", "हिन्दी", "😀", "𝐀", ". "]
awkward_texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)

"""Skip-gram and CBOW, trained by gensim on exactly our tokens and our vocabulary."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import BREAK

# gensim silently drops whatever a sentence holds past this many words.
LONGEST_SENTENCE = 10_000


@dataclass(frozen=True)
class Word2VecSettings:
    """How a predicting model is trained. The defaults are gensim's."""

    model: Literal["skip-gram", "cbow"]
    width: int = 100
    reach: int = 5
    passes: int = 5
    rate: float = 0.025
    negatives: int = 5  # words drawn at random to be told from each true one
    thin: float = 1e-3  # a word commoner than this share of the text is sometimes skipped; 0 skips none
    seed: int = 0


@dataclass(frozen=True)
class Sentences:
    """A corpus as gensim reads it: lists of words that never cross a document, as often as it asks."""

    corpus: Corpus

    def __iter__(self) -> Iterator[list[str]]:
        words, tokens = np.array(self.corpus.words, dtype=object), self.corpus.tokens
        start = 0
        for stop in np.flatnonzero(tokens == BREAK).tolist():
            for first in range(start, stop, LONGEST_SENTENCE):
                yield words[tokens[first : min(stop, first + LONGEST_SENTENCE)]].tolist()
            start = stop + 1


def train_word2vec(
    corpus: Corpus,
    settings: Word2VecSettings,
    *,
    threads: int = 1,
    on_pass: Callable[[int], None] | None = None,
) -> NDArray[np.float32]:
    """Word vectors, shape (V, width), in the corpus's order. On one thread a seed repeats exactly."""
    from gensim.models import Word2Vec
    from gensim.models.callbacks import CallbackAny2Vec

    class Progress(CallbackAny2Vec):  # type: ignore[misc]
        done = 0

        def on_epoch_end(self, _: Word2Vec) -> None:
            self.done += 1
            if on_pass:
                on_pass(self.done)

    model = Word2Vec(
        sg=int(settings.model == "skip-gram"),
        vector_size=settings.width,
        window=settings.reach,
        alpha=settings.rate,
        negative=settings.negatives,
        sample=settings.thin,
        seed=settings.seed,
        workers=threads,
        min_count=1,
        sorted_vocab=0,
    )
    model.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    model.train(Sentences(corpus), total_words=corpus.length, epochs=settings.passes, callbacks=[Progress()])
    return model.wv[corpus.words]


def estimate_seconds(words: int, settings: Word2VecSettings) -> float:
    """Roughly how long `train_word2vec` takes on one core, for a text of so many running words."""
    predictions = settings.reach + 1 if settings.model == "skip-gram" else 2
    each = 1e-9 * (60 + settings.width) * (1 + settings.negatives) * predictions
    return settings.passes * (1e-3 + words * each)

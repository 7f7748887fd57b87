"""The tour's 72 words in six groups, and their counts in the `encyclopedia` text. See corpus/README.md."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from glovelab.caching import cached_property
from glovelab.datasets import packing
from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import BREAK
from glovelab.resources import CORPUS

GROUPS = {
    "food": "bread cheese butter rice meat eggs sugar salt milk wine fruit wheat",
    "sky": "sun moon earth planet star orbit mars galaxy comet telescope solar jupiter",
    "sport": "football baseball team league coach player season championship match cup tournament club",
    "music": "song guitar piano album band singer jazz opera music concert dance orchestra",
    "government": "government law president parliament election minister senate vote constitution party "
    "congress council",
    "body": "heart blood brain skin bone muscle liver disease nerve stomach cells tissue",
}
"""The groups were chosen because they sort well. They colour and score a fit, which never sees them."""
WORDS = tuple(word for words in GROUPS.values() for word in words.split())
GROUP_OF = np.array([group for group, words in enumerate(GROUPS.values()) for _ in words.split()])
"""(72,) the index in `GROUPS` of each of `WORDS`."""
GROUP_BY_WORD: dict[str, int] = dict(zip(WORDS, GROUP_OF.tolist(), strict=True))
MAX_REACH = 10
COUNTS_FILE = CORPUS / "tour" / "counts.npz"


@dataclass(frozen=True, eq=False)
class CountsByDistance:
    """How often each word of a vocabulary stands at each distance, on either side, from each of `WORDS`."""

    vocabulary: tuple[str, ...]
    """Commonest first."""
    counts: NDArray[np.unsignedinteger]
    """(vocabulary, MAX_REACH, 72) where [i, d − 1, j] counts word i at distance d from `WORDS[j]`."""
    length: int
    """The number of running words in the text."""

    @cached_property
    def index(self) -> dict[str, int]:
        """The rank of each word of the vocabulary."""
        return {word: rank for rank, word in enumerate(self.vocabulary)}


@cache
def counts_by_distance(path: Path = COUNTS_FILE) -> CountsByDistance:
    """Return the built-in counts. They are loaded once."""
    stored = packing.load_arrays(path)
    return CountsByDistance(packing.decode_words(stored["words"]), stored["counts"], int(stored["length"]))


def save_counts(path: Path, corpus: Corpus, *, size: int) -> None:
    """Count the `size` commonest words of a corpus at each distance from `WORDS`, and write the counts."""
    vocabulary, tokens = corpus.words[:size], corpus.tokens
    column_of = np.full(len(corpus.words) + 1, -1)  # BREAK indexes the extra last entry
    column_of[[corpus.index[word] for word in WORDS]] = np.arange(len(WORDS))
    document = np.cumsum(tokens == BREAK)
    centres = np.flatnonzero(column_of[tokens] >= 0)
    counts = np.zeros((len(vocabulary), MAX_REACH, len(WORDS)), np.uint32)
    for offset in (*range(-MAX_REACH, 0), *range(1, MAX_REACH + 1)):
        at = centres[(centres + offset >= 0) & (centres + offset < len(tokens))]
        context = tokens[at + offset]
        is_counted = (document[at] == document[at + offset]) & (context != BREAK) & (context < size)
        np.add.at(counts, (context[is_counted], abs(offset) - 1, column_of[tokens[at[is_counted]]]), 1)
    smallest = counts.astype(np.min_scalar_type(counts.max()))
    packing.save_arrays(path, words=packing.encode_words(vocabulary), counts=smallest, length=corpus.length)

"""How often each side uses each word, and so which words can be compared."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from glovelab.caching import cached_property
from glovelab.errors import GloveLabError, UnknownWordError, join_names, with_noun
from glovelab.glove.spelling import spelling_in
from glovelab.usage.pooled_text import Indices, PooledText
from glovelab.usage.usage_settings import MIN_DOCUMENTS


class SideSize(BaseModel):
    name: str
    documents: int
    length: int = Field(description="Its running words.")


@dataclass(frozen=True, eq=False)
class SideCounts:
    """The pooled vocabulary, with each side's counts."""

    sides: list[SideSize]
    unit: str
    """What a document is."""
    words: tuple[str, ...]
    uses: np.ndarray
    """(sides, words) how often each side has each word."""
    documents: np.ndarray
    """(sides, words) in how many of its documents."""
    min_uses: int

    @property
    def min_documents(self) -> int:
        """In how many of a side's documents a frequent word must be."""
        return min(self.min_uses, MIN_DOCUMENTS)

    @cached_property
    def is_frequent(self) -> NDArray[np.bool_]:
        """(sides, words) whether a side uses a word enough for its vector to mean something."""
        return (self.uses >= self.min_uses) & (self.documents >= self.min_documents)

    @cached_property
    def compared(self) -> Indices:
        """The ranks of the words that are frequent on every side."""
        return np.flatnonzero(self.is_frequent.all(axis=0))

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(self.words)}

    def find(self, typed: str) -> int:
        """Return a word's place in `compared`, or raise an error that says why it has none."""
        word = spelling_in(self._ranks, typed)
        if (rank := self._ranks.get(word)) is None:
            raise UnknownWordError(word, [self.words[each] for each in self.compared], setting="word")
        if not self.is_frequent[:, rank].all():
            found = [
                f"{with_noun(uses, 'use')} in {with_noun(documents, self.unit)} of “{side.name}”"
                for side, uses, documents in zip(
                    self.sides, self.uses[:, rank], self.documents[:, rank], strict=True
                )
            ]
            can_lower = self.documents[:, rank].min() >= 2
            raise GloveLabError(
                f"“{word[:60]}” has {join_names(found)}, and a side needs {self.requirement()}. "
                f"Choose another word{', or lower min_uses' * bool(can_lower)}.",
                setting="word",
            )
        return int(np.searchsorted(self.compared, rank))

    def requirement(self) -> str:
        """Return what makes a word frequent, such as "20 uses in 5 rows"."""
        return f"{self.min_uses:,} uses in {with_noun(self.min_documents, self.unit)}"


def count_sides(text: PooledText, min_uses: int) -> SideCounts:
    """Return the sides' counts, or raise an error if no word can be compared."""
    sides = [
        SideSize(name=name, documents=len(text.documents_of(side)), length=text.length_of(side))
        for side, name in enumerate(text.names)
    ]
    counts = SideCounts(sides, text.unit, text.corpus.words, *text.uses(), min_uses)
    if not len(counts.compared):
        where = " on each side" if len(sides) == 2 else ""
        way_out = "Lower min_uses, or add text." if min_uses > 2 else "Add text."
        raise GloveLabError(f"No word has {counts.requirement()}{where}. {way_out}", setting="min_uses")
    return counts

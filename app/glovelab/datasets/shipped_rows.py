"""Rows of a co-occurrence matrix that were counted beforehand, from a text too large to ship."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from glovelab.caching import cached_property
from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove.hyperparameters import Window
from glovelab.glove.spelling import fold


@dataclass(frozen=True, eq=False)
class ShippedRows:
    """The rows of some `words` in a co-occurrence matrix whose columns are `contexts`."""

    words: frozenset[str]
    contexts: tuple[str, ...]
    """Commonest first. Every one of `words` is among them."""
    dense_row: Callable[[int], NDArray[np.float64]]
    """Returns (contexts,) counts, zeros included, for the index in `contexts` of one of `words`."""
    totals: NDArray[np.float64]
    """(contexts,) the sum of each column over the rows of all the contexts."""
    length: int
    """The number of running words in the text."""
    window: Window

    @cached_property
    def index(self) -> dict[str, int]:
        """The index of each word in `contexts`."""
        return {word: position for position, word in enumerate(self.contexts)}

    def find_context(self, word: str, *, setting: str | None = None) -> int:
        """Return the index of a word in `contexts`, ignoring case and surrounding spaces."""
        if fold(word) not in self.index:
            raise UnknownWordError(word, self.contexts, setting=setting)
        return self.index[fold(word)]

    def find(self, word: str, *, setting: str | None = None) -> int:
        """Return the index in `contexts` of a word that has a row."""
        if fold(word) not in self.index:
            raise UnknownWordError(word, sorted(self.words, key=self.index.__getitem__), setting=setting)
        if fold(word) not in self.words:
            raise GloveLabError(
                f"“{word[:60]}” is in the text, but only {len(self.words)} words have their rows kept. "
                "Choose one of those, or use this one as a probe.",
                setting=setting,
            )
        return self.index[fold(word)]

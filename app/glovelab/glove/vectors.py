"""A word embedding and its queries: cosine similarity, nearest neighbours and analogies."""

import operator
import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.caching import cached_property
from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove.model import Floats
from glovelab.glove.tokenize import normalise
from glovelab.optional_packages import require_package

# The last row of a GloVe file. It stands for every unknown word, so no query returns it.
UNKNOWN_TOKEN = "<unk>"
_MAX_COPIED_BYTES = 50_000_000
_SPACES = re.compile(r"[^\S\t\r\n]+")


class Neighbour(NamedTuple):
    """A word, and its cosine similarity to the query."""

    word: str
    cosine: float


def fold(word: str) -> str:
    """Return a word stripped, and spelt as the tokenizer would: " Don’t " gives "don't", and "ﬁsh" "fish".

    A word is looked up by this folded form when its exact form is absent.
    """
    word = word.strip()
    return word.lower() if word.isascii() else normalise(word)


def as_phrase(words: str) -> str:
    """Return words as a vocabulary spells a phrase: "new york" gives "new_york"."""
    return _SPACES.sub("_", words)


def spelling_in(vocabulary: Container[str], typed: str) -> str:
    """Return what was typed, folded. If the vocabulary has that only as a phrase, return the phrase."""
    word = fold(typed)
    return phrase if word not in vocabulary and (phrase := as_phrase(word)) in vocabulary else word


def has_spaces(words: Iterable[str]) -> bool:
    """Return whether any of these words may be found as a phrase, which release 14c127d did not try."""
    return _SPACES.search("\n".join(words)) is not None


def folded_otherwise_before(words: Iterable[str]) -> bool:
    """Return whether word rule 1 gave any of these words another spelling, and so matched it differently."""
    text = "\n".join(words)
    return normalise(text, word_rule=1) != normalise(text)


def unit_rows(matrix: Floats) -> Floats:
    """Return the matrix with each row scaled to length one. A row of zeros stays zero."""
    return np.divide(matrix, row_norms(matrix)[:, None], out=np.empty_like(matrix), casting="same_kind")


def row_norms(matrix: Floats) -> Floats:
    """Return the length of each row, with 1 for a row of zeros so that it is safe to divide by."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix, dtype=np.float64))
    return np.where(lengths > 0, lengths, 1)


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """One vector per word. `matrix` has shape (words, width), and `words` runs from commonest to rarest."""

    words: tuple[str, ...]
    matrix: Floats

    def __post_init__(self) -> None:
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise GloveLabError(
                f"{len(self.words)} words need a matrix of as many rows, not of shape {self.matrix.shape}."
            )

    def __repr__(self) -> str:
        return f"Vectors({len(self):,} words, width {self.width})"

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return self._row(word) is not None

    def __getitem__(self, word: str) -> Floats:
        return self.matrix[self.find(word)]

    @property
    def width(self) -> int:
        return self.matrix.shape[1]

    @cached_property
    def index(self) -> dict[str, int]:
        """The row of each word, by its exact spelling."""
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def folded_index(self) -> dict[str, int]:
        """The row of each folded spelling. "Paris" and "paris" both get the row of the commoner."""
        if len(self.index) == len(self) and all(map(operator.eq, self.words, map(fold, self.words))):
            return self.index
        return {fold(self.words[row]): row for row in reversed(range(len(self)))}

    @cached_property
    def folded_rows(self) -> NDArray[np.intp]:
        """(words,) for each row, the row that `folded_index` gives its word."""
        return np.array([self.folded_index[fold(word)] for word in self.words], np.intp)

    @cached_property
    def column_lengths(self) -> Floats:
        """(width,) the length of each column of the matrix, with 1 for a column of zeros."""
        return row_norms(self.matrix.T)

    @cached_property
    def unit(self) -> Floats:
        """(words, width) the matrix with rows of length one, so that a dot product is a cosine."""
        return unit_rows(self.matrix)

    @cached_property
    def _lengths(self) -> Floats:
        return row_norms(self.matrix)

    def unit_at(self, rows: Any) -> Floats:
        """Return `unit[rows]`. A large matrix, which may be gigabytes, is not copied for that."""
        if self.matrix.nbytes <= _MAX_COPIED_BYTES:
            return self.unit[rows]
        chosen = self.matrix[rows]
        return unit_rows(np.atleast_2d(chosen)).reshape(chosen.shape)

    def find(self, word: str, *, setting: str | None = None) -> int:
        """Return the row of a word, ignoring case and surrounding spaces if there is no exact match.

        "new york" also finds "new_york". An unknown word raises UnknownWordError, which names `setting` as
        the cause.
        """
        row = self._row(word)
        if row is None:
            raise UnknownWordError(fold(word), self.words, setting=setting)
        return row

    def folded_row(self, word: str) -> int:
        """Return the row that `folded_index` gives a word or phrase, or −1 if it has none."""
        return self.folded_index.get(spelling_in(self.folded_index, word), -1)

    def commonest(self, count: int | None) -> "Vectors":
        """Return the vectors of the first `count` words, or of all words for None."""
        if count is None or count >= len(self):
            return self
        return Vectors(self.words[:count], self.matrix[:count])

    def cosine(self, first: str, second: str) -> float:
        """Return the cosine similarity of two words."""
        return float(self.unit_at(self.find(first)) @ self.unit_at(self.find(second)))

    def neighbours(self, word: str, count: int = 10) -> list[Neighbour]:
        """Return the `count` words with the largest cosine to `word`, nearest first."""
        row = self.find(word)
        return self._nearest(self.unit_at(row), count, without=[row])

    def place(self, word: str, *, around: str) -> int:
        """Return the rank of `word` among the neighbours of `around`: 1 if it is the nearest."""
        row, centre = self.find(word), self.find(around)
        cosines = self._cosines(self.unit_at(centre), without=[centre])
        return int(1 + (cosines[:row] >= cosines[row]).sum() + (cosines[row:] > cosines[row]).sum())

    def analogy(self, a: str, b: str, c: str, count: int = 10, exclude: bool = True) -> list[Neighbour]:
        """Answer "a is to b as c is to what?" with the `count` words nearest b − a + c.

        The three vectors are scaled to length one first. With `exclude`, a, b and c are never answers.
        """
        rows = [self.find(word) for word in (a, b, c)]
        unit_a, unit_b, unit_c = self.unit_at(rows)
        [target] = unit_rows((unit_b - unit_a + unit_c)[None])
        return self._nearest(target, count, without=rows if exclude else [])

    def to_gensim(self) -> Any:
        """Return the same vectors as gensim's `KeyedVectors`."""
        require_package("gensim", "to_gensim")
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.width)
        keyed.add_vectors(list(self.words), self.matrix.astype(np.float32))
        return keyed

    def _row(self, word: str) -> int | None:
        for spelling in (word, word.strip()):
            if spelling in self.index:
                return self.index[spelling]
        if (folded := fold(word)) in self.folded_index:
            return self.folded_index[folded]
        return self.index.get(as_phrase(word.strip()), self.folded_index.get(as_phrase(folded)))

    def _cosines(self, direction: Floats, without: list[int]) -> Floats:
        """Return each row's cosine to a unit vector, with −∞ for the rows `without` and for UNKNOWN_TOKEN."""
        cosines = self.matrix @ direction / self._lengths
        cosines[without] = -np.inf
        if UNKNOWN_TOKEN in self.index:
            cosines[self.index[UNKNOWN_TOKEN]] = -np.inf
        return cosines

    def _nearest(self, direction: Floats, count: int, without: list[int]) -> list[Neighbour]:
        if count < 1:
            raise GloveLabError(f"count is {count}. Ask for at least 1 word.", setting="count")
        cosines = self._cosines(direction, without)
        # The top `count` of a sample give a lower bound for the top `count` of all, so few rows need sorting.
        sample = cosines[: max(count, len(cosines) // 16)]
        threshold = np.partition(sample, -count)[-count] if count <= len(sample) else -np.inf
        rows = np.flatnonzero(cosines >= threshold)
        rows = rows[np.argsort(-cosines[rows], kind="stable")[:count]]  # ties stay in vocabulary order
        return [Neighbour(self.words[row], float(cosines[row])) for row in rows if cosines[row] > -np.inf]

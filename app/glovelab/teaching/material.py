"""What questions are made from: the reader's corpus and settings, and a seeded random generator."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis.excerpts import excerpt
from glovelab.caching import cached_property
from glovelab.config import limits
from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import CooccurrenceMatrix, count
from glovelab.glove.corpus import Corpus
from glovelab.glove.fit import Fit
from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS
from glovelab.glove.tokenize import BREAK
from glovelab.pipeline import example_words, stages
from glovelab.pipeline.settings import (
    SHARED_SETTINGS,
    URL_ALIASES,
    Settings,
    Value,
    VectorSettings,
)
from glovelab.setting_spec import resolve_aliases

T = TypeVar("T")
Line = tuple[int, ...]
"""A sequence of words, as their frequency ranks (token ids)."""

MAX_LINE_LENGTH = 11
MAX_FITS = 5
"""No question runs more fits than this."""
PASSAGE_LENGTH = 2000
"""How many characters of a large corpus the questions use. They must fit in the `text` setting.

A change would alter the answers to worksheets that are already handed out.
"""


class SeededRandom:
    """A random generator whose draws depend only on its seed.

    It calls only `random()`, whose sequence Python keeps the same in every version.
    """

    def __init__(self, *seed: object) -> None:
        self._random = random.Random("\n".join(map(str, seed))).random

    def choice(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())

    def nonzero_tenths(self, size: int) -> list[float]:
        """Return `size` random multiples of 0.1 from −0.9 to 0.9, none of them zero."""
        return [self.choice([*range(-9, 0), *range(1, 10)]) / 10 for _ in range(size)]


class PrintedCell(NamedTuple):
    """A filled cell, with its count rounded as a question prints it."""

    row: str
    column: str
    x: float

    def __str__(self) -> str:
        return f"row “{self.row}”, column “{self.column}”"


class Material:
    """The corpus and settings that questions are made from.

    A large corpus is replaced by a passage from it, so that no question needs a background job. `sampled`
    says whether it was. `reader_settings` are the reader's, and `settings` those after any replacement.
    """

    def __init__(self, query: Mapping[str, Value]) -> None:
        query = resolve_aliases(query, URL_ALIASES)
        shared = {name: query[name] for name in SHARED_SETTINGS if name in query}
        given = VectorSettings.parse(VectorSettings.with_page_defaults(shared))
        unfiltered = self._whole_corpus(given)
        self.sampled = unfiltered.length >= SMALL_TEXT_WORDS
        self.reader_settings = settings = stages.with_preset(given, "large") if self.sampled else given
        if self.sampled:
            text = _middle_passage(unfiltered)
            settings = settings.replace(text=text, split="line", min_count=1, order="exact")
        self.settings = settings
        self.corpus = self._corpus(settings)
        self.words = self.corpus.words

    @property
    def window_description(self) -> str:
        """The context window in words, such as "reach 2, looking on both sides"."""
        side = "on both sides" if self.settings.side == "both" else "to the left only"
        return f"reach {self.settings.reach}, looking {side}"

    def table(self, **changes: Value) -> CooccurrenceMatrix:
        """Return the co-occurrence matrix of the corpus, with `changes` made to the settings."""
        return stages.table(self.settings.replace(**changes))

    def fit(self, **changes: Value) -> Fit:
        """Return the fit with `changes` made to the settings.

        Raise GloveLabError if MAX_FITS such fits would take longer than a request may.
        """
        settings = self.settings.replace(**changes)
        if stages.fit_seconds(settings) * MAX_FITS > limits().request_seconds:
            raise GloveLabError(
                "At these settings training is too slow for an exercise. Lower the epochs or the width."
            )
        return stages.fit(settings)

    def count(self, lines: Sequence[Sequence[int]], **changes: Value) -> CooccurrenceMatrix:
        """Return the co-occurrence matrix of these lines alone, over the corpus's vocabulary."""
        settings = self.settings.replace(**changes)
        tokens = np.array([rank for line in lines for rank in (*line, BREAK)], np.int32)
        corpus = excerpt(self.words, tokens)
        return count(corpus, reach=settings.reach, distance=settings.distance, side=settings.side)

    @cached_property
    def documents(self) -> list[Line]:
        tokens = self.corpus.tokens.tolist()
        ends = [position for position, rank in enumerate(tokens) if rank == BREAK]
        return [tuple(tokens[start + 1 : end]) for start, end in zip([-1, *ends], ends, strict=False)]

    def random_lines(self, rng: SeededRandom) -> list[Line]:
        """Return two random lines, or one if there is no other, short enough to count by hand."""
        pieces = [
            document[start : start + MAX_LINE_LENGTH]
            for document in self.documents
            for start in range(0, len(document), MAX_LINE_LENGTH)
        ]
        varied = [piece for piece in dict.fromkeys(pieces) if len(set(piece)) > 1]
        if not varied:
            raise GloveLabError("This question needs a line with two different words on it.")
        return rng.shuffled([piece for piece in varied if len(piece) > 3] or varied)[:2]

    def format_lines(self, lines: Sequence[Line]) -> list[str]:
        """Return each line as text."""
        return [" ".join(self.words[rank] for rank in line) for line in lines]

    def random_cell(self, rng: SeededRandom) -> PrintedCell:
        """Return a random filled cell. Each distinct count is equally likely.

        A count of 1 is avoided if possible, because ln 1 = 0 hides mistakes.
        """
        table = self.table()
        counts = table.counts.round(2)
        x = rng.choice([x for x in np.unique(counts).tolist() if x != 1] or [1.0])
        index = rng.choice(np.flatnonzero(counts == x).tolist())
        return PrintedCell(self.words[table.rows[index]], self.words[table.columns[index]], x)

    def content_words(self, rng: SeededRandom) -> list[int]:
        """Return the ranks of up to twelve content words, in a random order."""
        return rng.shuffled(self._ranked_words()[:12].tolist())

    def _whole_corpus(self, settings: Settings) -> Corpus:
        return stages.whole_corpus(settings)

    def _corpus(self, settings: Settings) -> Corpus:
        return stages.corpus(settings)

    def _ranked_words(self) -> NDArray[np.int64]:
        return example_words.content_words(self.corpus)


def cells_as_dict(table: CooccurrenceMatrix) -> dict[tuple[int, int], float]:
    """Return the filled cells as {(row, column): count}."""
    coordinates = zip(table.rows.tolist(), table.columns.tolist(), strict=True)
    return dict(zip(coordinates, table.counts.tolist(), strict=True))


def _middle_passage(corpus: Corpus) -> str:
    """Return up to `PASSAGE_LENGTH` characters of text, starting at the middle of the corpus.

    The start is avoided because a book begins with its contents and licence.
    """
    ranks = corpus.tokens[len(corpus.tokens) // 2 :][:PASSAGE_LENGTH].tolist()
    text = "".join("\n" if rank == BREAK else f"{corpus.words[rank]} " for rank in ranks)
    return text[:PASSAGE_LENGTH].rpartition(" ")[0].replace(" \n", "\n").strip()

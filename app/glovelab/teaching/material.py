"""What questions are made from: the reader's text and settings, and a seeded way to choose among them."""

import random
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from glovelab.config import limits
from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import CooccurrenceMatrix, count
from glovelab.glove.corpus import Corpus
from glovelab.glove.fit import Fit
from glovelab.glove.tokenize import BREAK
from glovelab.jobs import work
from glovelab.widgets.core import example_words, pipeline
from glovelab.widgets.core.settings import LARGE_CORPUS, MAX_TEXT_LENGTH, SHARED, Value, VectorSettings

T = TypeVar("T")
Line = tuple[int, ...]
"""A few words, by rank."""

LONGEST_LINE = 11
MOST_FITS = 5
"""No question runs more fits than this."""


class SeededRandom:
    """Choices that follow from a seed. Only `random()` is used, which Python keeps the same for ever."""

    def __init__(self, *seed: object) -> None:
        self._random = random.Random("\n".join(map(str, seed))).random

    def choice(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return sorted(options, key=lambda _: self._random())

    def tenths(self, number: int) -> list[float]:
        """Numbers from −0.9 to 0.9, none of them zero."""
        return [self.choice([*range(-9, 0), *range(1, 10)]) / 10 for _ in range(number)]


class PrintedCell(NamedTuple):
    """A filled cell, with its count rounded as a question prints it."""

    row: str
    column: str
    x: float

    def __str__(self) -> str:
        return f"row “{self.row}”, column “{self.column}”"


class Material:
    """A large corpus is replaced by a passage from it, so that no question needs a job."""

    def __init__(self, query: Mapping[str, Value]) -> None:
        given = VectorSettings.parse({name: query[name] for name in SHARED if name in query})
        self.given = settings = pipeline.with_defaults(given)
        whole = pipeline.whole_corpus(settings)
        self.sampled = whole.length >= LARGE_CORPUS
        if self.sampled:
            text = work.cached(pipeline.corpus_key("passage", settings), lambda: _passage(whole))
            settings = settings.replace(text=text, split="line", min_count=1, order="exact")
        self.settings = settings
        self.corpus = pipeline.corpus(settings)
        self.words = self.corpus.words

    @property
    def window(self) -> str:
        side = "on both sides" if self.settings.side == "both" else "to the left only"
        return f"reach {self.settings.reach}, looking {side}"

    def table(self, **changes: Value) -> CooccurrenceMatrix:
        return pipeline.table(self.settings.replace(**changes))

    def fit(self, **changes: Value) -> Fit:
        settings = self.settings.replace(**changes)
        if pipeline.fit_seconds(settings) * MOST_FITS > limits().request_seconds:
            raise GloveLabError(
                "At these settings the fit is too long for an exercise. Lower passes or width."
            )
        return pipeline.fit(settings)

    def count(self, lines: Sequence[Sequence[int]], **changes: Value) -> CooccurrenceMatrix:
        """The table of some lines alone."""
        settings = self.settings.replace(**changes)
        tokens = np.array([rank for line in lines for rank in (*line, BREAK)], np.int32)
        corpus = Corpus(self.words, np.bincount(tokens[tokens != BREAK], minlength=len(self.words)), tokens)
        return count(corpus, reach=settings.reach, distance=settings.distance, side=settings.side)

    @cached_property
    def documents(self) -> list[Line]:
        tokens = self.corpus.tokens.tolist()
        ends = [place for place, rank in enumerate(tokens) if rank == BREAK]
        return [tuple(tokens[start + 1 : end]) for start, end in zip([-1, *ends], ends, strict=False)]

    def lines(self, rng: SeededRandom) -> list[Line]:
        """Two lines, if the text has two, short enough for a pencil."""
        pieces = [
            document[start : start + LONGEST_LINE]
            for document in self.documents
            for start in range(0, len(document), LONGEST_LINE)
        ]
        varied = [piece for piece in dict.fromkeys(pieces) if len(set(piece)) > 1]
        if not varied:
            raise GloveLabError("This question needs a line with two different words on it.")
        return rng.shuffled([piece for piece in varied if len(piece) > 3] or varied)[:2]

    def spelt(self, lines: Sequence[Line]) -> list[str]:
        return [" ".join(self.words[rank] for rank in line) for line in lines]

    def pair(self, rng: SeededRandom) -> PrintedCell:
        """A filled cell. Each different count is as likely, and 1 is avoided: its logarithm hides slips."""
        table = self.table()
        counts = table.counts.round(2)
        x = rng.choice([x for x in np.unique(counts).tolist() if x != 1] or [1.0])
        place = rng.choice(np.flatnonzero(counts == x).tolist())
        return PrintedCell(self.words[table.rows[place]], self.words[table.columns[place]], x)

    def telling(self, rng: SeededRandom) -> list[int]:
        """Up to a dozen words that are worth asking about, in a random order."""
        return rng.shuffled(example_words.content_words(self.corpus)[:12].tolist())


def cells_of(table: CooccurrenceMatrix) -> dict[tuple[int, int], float]:
    places = zip(table.rows.tolist(), table.columns.tolist(), strict=True)
    return dict(zip(places, table.counts.tolist(), strict=True))


def _passage(corpus: Corpus) -> str:
    """As much as the `text` setting holds, from the middle: a book begins with its contents and licence."""
    ranks = corpus.tokens[len(corpus.tokens) // 2 :][:MAX_TEXT_LENGTH].tolist()
    text = "".join("\n" if rank == BREAK else f"{corpus.words[rank]} " for rank in ranks)
    return text[:MAX_TEXT_LENGTH].rpartition(" ")[0].replace(" \n", "\n").strip()

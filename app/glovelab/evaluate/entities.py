"""Named entities: what a tagger sees of each word, and how its answers are marked.

A tag says where a word stands: B-PER begins a person's name, I-PER continues one, and O is outside any name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.evaluate.intervals import Interval
from glovelab.glove.vectors import Vectors, fold

Tags = Sequence[str]
Features = dict[str, float]

_TEST_EVERY = 4
_RESAMPLES = 1000
# The squares of a vector's numbers sum to about as much as the eleven plain features do.
_VECTOR_LENGTH = 3.0
_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|['’]s\b|\d+(?:[.,]\d+)+|\w+(?:(?:-|['’](?!s\b))\w+)*|\S")


class Sentence(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]


Document = tuple[Sentence, ...]


class Entity(NamedTuple):
    """Words `start` up to but not including `stop` name one thing of this kind."""

    kind: str
    start: int
    stop: int


@dataclass(frozen=True)
class F1Score:
    """Of `named` entities, a tagger offered `found`, of which `right` had the kind and both ends."""

    right: int
    found: int
    named: int
    precision: float
    recall: float
    f1: float


def split_tokens(sentence: str) -> list[str]:
    """Split typed text as CoNLL files are split, keeping case: "Ada's U.S. tour." has five tokens."""
    return _TOKEN.findall(sentence)


def extract_entities(tags: Tags) -> list[Entity]:
    """The entities that tags mark, in IOB1, IOB2 or BIOES alike. This is conlleval's reading."""
    found: list[Entity] = []
    open_kind = None
    for at, tag in enumerate(tags):
        place, _, kind = tag.partition("-")
        if place in ("I", "E") and kind == open_kind:
            found[-1] = found[-1]._replace(stop=at + 1)
        elif place != "O":
            found.append(Entity(kind, at, at + 1))
        open_kind = kind if place in ("B", "I") else None
    return found


def iob2(tags: Tags) -> tuple[str, ...]:
    """The same entities with B- on the first word of each: I-PER I-PER becomes B-PER I-PER."""
    result = ["O"] * len(tags)
    for kind, start, stop in extract_entities(tags):
        result[start:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - start - 1)
    return tuple(result)


def train_test_split(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Training and test documents. Whole ones are held out, since a name recurs within its own."""
    if len(documents) < _TEST_EVERY:
        raise GloveLabError(f"Training and testing a tagger needs at least {_TEST_EVERY} sentences.")
    held_out = range(_TEST_EVERY - 1, len(documents), _TEST_EVERY)
    return [each for at, each in enumerate(documents) if at not in held_out], [
        documents[at] for at in held_out
    ]


def features(words: Sequence[str], vectors: Vectors | None = None) -> list[Features]:
    """For each word, its spelling and its neighbours'. With `vectors`, the numbers of its vector too."""
    padded = ["", *words, ""]
    shapes = [_shape(word) for word in padded]
    seen = []
    for at, word in enumerate(words, 1):
        lower = word.lower()
        plain = [
            "bias", f"word={lower}", f"begins={lower[:3]}", f"ends={lower[-3:]}", f"ends={lower[-2:]}",
            f"shape={shapes[at]}", f"shapes={shapes[at - 1]} {shapes[at]} {shapes[at + 1]}",
            f"before={padded[at - 1].lower()}", f"shape before={shapes[at - 1]}",
            f"after={padded[at + 1].lower()}", f"shape after={shapes[at + 1]}",
        ]  # fmt: skip
        seen.append(dict.fromkeys(plain, 1.0) | (_vector_features(word, vectors) if vectors else {}))
    return seen


def _shape(word: str) -> str:
    """Runs of capitals, small letters and digits: "McCoy-2" gives "XxXx-9"."""
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def _vector_features(word: str, vectors: Vectors) -> Features:
    row = vectors.index.get(word, vectors.folded_index.get(fold(word)))
    if row is None:
        return {"no vector": 1.0}
    return {f"v{number}": value for number, value in enumerate((_VECTOR_LENGTH * vectors.unit[row]).tolist())}


def f1_score(truth: Sequence[Tags], guesses: Sequence[Tags], *, kind: str | None = None) -> F1Score:
    """Entity-level scores over sentences, for one kind of entity or for all."""
    named, found = (
        {
            (at, entity)
            for at, tags in enumerate(side)
            for entity in extract_entities(tags)
            if kind in (None, entity.kind)
        }
        for side in (truth, guesses)
    )
    right = len(named & found)
    return F1Score(
        right,
        len(found),
        len(named),
        precision=right / max(len(found), 1),
        recall=right / max(len(named), 1),
        f1=2 * right / max(len(found) + len(named), 1),
    )


def gain_interval(before: Sequence[F1Score], after: Sequence[F1Score]) -> Interval | None:
    """A 95% interval for the gain in F1, given each test document's marks, by drawing documents afresh."""
    if len(before) < 2:
        return None
    draws = np.random.default_rng(0).multinomial(len(before), [1 / len(before)] * len(before), _RESAMPLES)

    def f1(marks: Sequence[F1Score]) -> NDArray[np.float64]:
        right, offered = (draws @ np.array([(each.right, each.found + each.named) for each in marks])).T
        return 2 * right / np.maximum(offered, 1)

    low, high = np.quantile(f1(after) - f1(before), [0.025, 0.975])
    return Interval(float(low), float(high))


@dataclass(frozen=True)
class TaggedCorpus:
    """Documents tagged in IOB2. If the file marked too few to split, they are runs of its sentences."""

    documents: tuple[Document, ...]
    marked: bool

    @property
    def kinds(self) -> list[str]:
        return sorted({tag[2:] for each in self.documents for _, tags in each for tag in tags} - {""})

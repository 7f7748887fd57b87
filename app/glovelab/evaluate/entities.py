"""Named entity recognition: the tags, a tagger's features for each word, and entity-level F1.

A tag gives a word's part in a name: B-PER begins a person's name, I-PER continues one, and O is outside any.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from glovelab.errors import GloveLabError
from glovelab.evaluate.intervals import Interval
from glovelab.glove.spelling import fold
from glovelab.glove.vectors import Vectors

Tags = Sequence[str]
Features = dict[str, float]

_TEST_EVERY = 4
_RESAMPLES = 1000
# A vector is scaled to this length, so that its squares sum to about as much as the eleven plain features'.
_VECTOR_LENGTH = 3.0
_TOKEN = re.compile(r"(?:[^\W\d_]\.){2,}|['’]s\b|\d+(?:[.,]\d+)+|\w+(?:(?:-|['’](?!s\b))\w+)*|\S")


class Sentence(NamedTuple):
    """The words of a sentence, and a tag for each."""

    words: tuple[str, ...]
    tags: tuple[str, ...]


Document = tuple[Sentence, ...]


class Entity(NamedTuple):
    """A name of this kind, which spans `words[start:stop]` of a sentence."""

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

    @property
    def defined_f1(self) -> float | None:
        """F1, or None if nothing was offered or nothing named. Precision or recall is then 0 ÷ 0."""
        return self.f1 if self.found and self.named else None


def split_tokens(sentence: str) -> list[str]:
    """Split typed text as CoNLL files are split, keeping case: "Ada's U.S. tour." has five tokens."""
    return _TOKEN.findall(sentence)


def extract_entities(tags: Tags) -> list[Entity]:
    """Return the entities that tags mark, in IOB1, IOB2 or BIOES alike, by the rules of conlleval."""
    entities: list[Entity] = []
    open_kind = None
    for index, tag in enumerate(tags):
        prefix, _, kind = tag.partition("-")
        if prefix in ("I", "E") and kind == open_kind:
            entities[-1] = entities[-1]._replace(stop=index + 1)
        elif prefix != "O":
            entities.append(Entity(kind, index, index + 1))
        open_kind = kind if prefix in ("B", "I") else None
    return entities


def iob2(tags: Tags) -> tuple[str, ...]:
    """Return the tags in IOB2, where each entity begins with B-: I-PER I-PER becomes B-PER I-PER."""
    result = ["O"] * len(tags)
    for kind, start, stop in extract_entities(tags):
        result[start:stop] = [f"B-{kind}"] + [f"I-{kind}"] * (stop - start - 1)
    return tuple(result)


def train_test_split(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Return the training documents and the test documents, which are every fourth.

    Whole documents are held out, because a name tends to recur within its document.
    """
    if len(documents) < _TEST_EVERY:
        raise GloveLabError(f"Training and testing a tagger needs at least {_TEST_EVERY} sentences.")
    held_out = range(_TEST_EVERY - 1, len(documents), _TEST_EVERY)
    return [document for index, document in enumerate(documents) if index not in held_out], [
        documents[index] for index in held_out
    ]


def features(words: Sequence[str], vectors: Vectors | None = None) -> list[Features]:
    """Return each word's features: its spelling, its neighbours' and, with `vectors`, its vector."""
    padded = ["", *words, ""]
    shapes = [_shape(word) for word in padded]
    result = []
    for index, word in enumerate(words, 1):
        lower = word.lower()
        plain = [
            "bias", f"word={lower}", f"begins={lower[:3]}", f"ends={lower[-3:]}", f"ends={lower[-2:]}",
            f"shape={shapes[index]}", f"shapes={shapes[index - 1]} {shapes[index]} {shapes[index + 1]}",
            f"before={padded[index - 1].lower()}", f"shape before={shapes[index - 1]}",
            f"after={padded[index + 1].lower()}", f"shape after={shapes[index + 1]}",
        ]  # fmt: skip
        result.append(dict.fromkeys(plain, 1.0) | (_vector_features(word, vectors) if vectors else {}))
    return result


def _shape(word: str) -> str:
    """Return a word's shape, its runs of capitals, small letters and digits: "McCoy-2" gives "XxXx-9"."""
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "9" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", "".join(kinds))


def _vector_features(word: str, vectors: Vectors) -> Features:
    row = vectors.index.get(word, vectors.folded_index.get(fold(word)))
    if row is None:
        return {"no vector": 1.0}
    return {
        f"v{number}": value for number, value in enumerate((_VECTOR_LENGTH * vectors.unit_at(row)).tolist())
    }


def f1_score(truth: Sequence[Tags], predictions: Sequence[Tags], *, kind: str | None = None) -> F1Score:
    """Return entity-level precision, recall and F1 over sentences, for one kind of entity or for all."""
    true_entities, predicted_entities = (
        {
            (index, entity)
            for index, tags in enumerate(sentences)
            for entity in extract_entities(tags)
            if kind in (None, entity.kind)
        }
        for sentences in (truth, predictions)
    )
    correct = len(true_entities & predicted_entities)
    return F1Score(
        correct,
        len(predicted_entities),
        len(true_entities),
        precision=correct / max(len(predicted_entities), 1),
        recall=correct / max(len(true_entities), 1),
        f1=2 * correct / max(len(predicted_entities) + len(true_entities), 1),
    )


def gain_interval(before: Sequence[F1Score], after: Sequence[F1Score]) -> Interval | None:
    """Return a 95% interval for the gain in F1, by a paired bootstrap over the test documents.

    `before` and `after` hold each document's score. With fewer than two documents, return None.
    """
    if len(before) < 2:
        return None
    draws = np.random.default_rng(0).multinomial(len(before), [1 / len(before)] * len(before), _RESAMPLES)

    def f1(scores: Sequence[F1Score]) -> NDArray[np.float64]:
        correct, denominator = (
            draws @ np.array([(each.right, each.found + each.named) for each in scores])
        ).T
        return 2 * correct / np.maximum(denominator, 1)

    low, high = np.quantile(f1(after) - f1(before), [0.025, 0.975])
    return Interval(float(low), float(high))


@dataclass(frozen=True)
class TaggedCorpus:
    """Documents tagged in IOB2."""

    documents: tuple[Document, ...]
    has_documents: bool
    """False if the file marked too few documents to split, so that these are runs of its sentences."""

    @property
    def kinds(self) -> list[str]:
        """The kinds of entity that occur, sorted."""
        return sorted({tag[2:] for document in self.documents for _, tags in document for tag in tags} - {""})

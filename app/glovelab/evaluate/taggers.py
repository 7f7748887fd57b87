"""Two conditional random fields, alike but for word vectors. CRFsuite hands over a model as a file."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pycrfsuite
from numpy.typing import NDArray

from glovelab.evaluate.entities import (
    Document,
    F1Score,
    TaggedCorpus,
    f1_score,
    features,
    gain_interval,
    train_test_split,
)
from glovelab.evaluate.intervals import Interval
from glovelab.glove.vectors import Vectors

Model = NDArray[np.uint8]

# Chosen within WikiGold's training documents. Both taggers did best at this penalty.
_STEPS = 60
_PENALTY = 1.0


@dataclass(frozen=True)
class TaggerComparison:
    """Both taggers' marks on the test documents, for one kind of entity or overall."""

    name: str
    plain: F1Score
    with_vectors: F1Score


@dataclass(frozen=True)
class EntityScore:
    """`coverage` is the share of the words in the test documents' entities that have a vector."""

    training_documents: int
    test_documents: int
    documents_marked: bool
    coverage: float
    overall: TaggerComparison
    gain: float
    gain_interval: Interval | None
    kinds: tuple[TaggerComparison, ...]


@dataclass(frozen=True)
class Taggers:
    plain: Model
    with_vectors: Model


def estimate_seconds(tagged_corpus: TaggedCorpus, width: int) -> float:
    words = sum(len(sentence.words) for document in tagged_corpus.documents for sentence in document)
    return words * (width + 40) * (2 * len(tagged_corpus.kinds) + 1) * 3e-7


def train_taggers(
    tagged_corpus: TaggedCorpus, vectors: Vectors, on_progress: Callable[[float], None] = lambda done: None
) -> Taggers:
    """Train both on three documents in four. `on_progress` is told the share of the work that is done."""
    training, _ = train_test_split(tagged_corpus.documents)
    return Taggers(
        plain=_train(training, None, lambda done: on_progress(0.2 * done)),
        with_vectors=_train(training, vectors, lambda done: on_progress(0.2 + 0.8 * done)),
    )


def tag(model: Model, sentences: Sequence[Sequence[str]], vectors: Vectors | None = None) -> list[list[str]]:
    """The likeliest tags for each sentence's words."""
    tagger, held = pycrfsuite.Tagger(), model.tobytes()  # the tagger reads these bytes in place
    with tagger.open_inmemory(held):
        return [tagger.tag(features(words, vectors)) for words in sentences]


def score_taggers(taggers: Taggers, tagged_corpus: TaggedCorpus, vectors: Vectors) -> EntityScore:
    """Mark both on the documents that training left out."""
    training, test = train_test_split(tagged_corpus.documents)
    sentences = [sentence for document in test for sentence in document]
    words, truth = [each.words for each in sentences], [each.tags for each in sentences]
    plain, helped = tag(taggers.plain, words), tag(taggers.with_vectors, words, vectors)

    def compared(kind: str | None, part: slice = slice(None)) -> TaggerComparison:
        before, after = (f1_score(truth[part], guesses[part], kind=kind) for guesses in (plain, helped))
        return TaggerComparison(kind or "overall", before, after)

    ends = np.cumsum([len(document) for document in test])
    each = [compared(None, slice(end - len(document), end)) for end, document in zip(ends, test, strict=True)]
    names = [word for sentence in sentences for word, label in zip(*sentence, strict=True) if label != "O"]
    overall = compared(None)
    return EntityScore(
        training_documents=len(training),
        test_documents=len(test),
        documents_marked=tagged_corpus.marked,
        coverage=sum(word in vectors for word in names) / max(len(names), 1),
        overall=overall,
        gain=overall.with_vectors.f1 - overall.plain.f1,
        gain_interval=gain_interval([one.plain for one in each], [one.with_vectors for one in each]),
        kinds=tuple(map(compared, tagged_corpus.kinds)),
    )


def entity_f1(tagged_corpus: TaggedCorpus, vectors: Vectors | None) -> float:
    """One tagger's F1 on the test documents, with these vectors or with none."""
    training, test = train_test_split(tagged_corpus.documents)
    words, truth = zip(*(sentence for document in test for sentence in document), strict=True)
    return f1_score(truth, tag(_train(training, vectors, lambda done: None), words, vectors)).f1


def _train(documents: Sequence[Document], vectors: Vectors | None, tell: Callable[[float], None]) -> Model:
    class Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
        def message(self, message: str) -> None:
            if self.logparser.feed(message) == "iteration":
                tell(self.logparser.last_iteration["num"] / _STEPS)

    # CRFsuite drops a feature whose values sum to less than `minfreq`, as half of a vector's do.
    trainer = Trainer("lbfgs", {"c2": _PENALTY, "max_iterations": _STEPS, "feature.minfreq": -1e9})
    for document in documents:
        for sentence in document:
            trainer.append(features(sentence.words, vectors), sentence.tags)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model"
        trainer.train(str(path))
        return np.fromfile(path, np.uint8)

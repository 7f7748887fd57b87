"""The analogy test, marked as GloVe's authors mark it.

The answer to "a is to b as c is to what?" is the word nearest b − a + c among rows of length one, other than
a, b and c. A question with an unknown word is not asked, so a score means little without its coverage.
Letter case is ignored, as in gensim.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from glovelab.evaluate.intervals import Interval, wilson_interval
from glovelab.glove.kernels.jit import kernel
from glovelab.glove.model import Floats
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors, fold

RowIndices = NDArray[np.intp]
AnalogyQuestion = tuple[str, str, str, str]
Half = Literal["choosing", "held-out"]
SectionKind = Literal["semantic", "syntactic"]

# Candidate answers are tried this many at a time, so that their cosines stay in cache.
_CANDIDATES = 1024


@dataclass(frozen=True)
class Section:
    """Questions (a, b, c, expected answer) about one relation."""

    name: str
    questions: tuple[AnalogyQuestion, ...]
    kind: SectionKind | None = None


@dataclass(frozen=True)
class Accuracy:
    """Of `total` questions, `asked` had four known words. With none asked there is no accuracy."""

    name: str
    kind: SectionKind | None
    right: int
    asked: int
    total: int
    coverage: float
    accuracy: float | None
    interval: Interval | None


@dataclass(frozen=True)
class AnalogyScore:
    overall: Accuracy
    semantic: Accuracy
    syntactic: Accuracy
    sections: tuple[Accuracy, ...]


def half(sections: Iterable[Section], which: Half) -> tuple[Section, ...]:
    """Every other question of each section: one half to choose settings on, the other to report."""
    start = ("choosing", "held-out").index(which)
    return tuple(Section(each.name, each.questions[start::2], each.kind) for each in sections)


def score_analogies(
    vectors: Vectors, sections: Sequence[Section], *, commonest: int | None = None, exclude: bool = True
) -> AnalogyScore:
    """Ask every question whose words are among the `commonest`, and take answers from those words too."""
    vectors = vectors.commonest(commonest)
    known = [known_questions(vectors, section) for section in sections]
    return score_answers(sections, known, answer_analogies(vectors, np.concatenate(known), exclude=exclude))


def score_answers(
    sections: Sequence[Section], known: Sequence[RowIndices], answers: RowIndices
) -> AnalogyScore:
    """Tally the answers to each section's known questions, given end to end."""
    asked = np.concatenate(known)
    right = answers == asked[:, 3]
    section_of = np.repeat(np.arange(len(sections)), [len(rows) for rows in known])

    def tally(name: str, kind: SectionKind | None, numbers: Sequence[int]) -> Accuracy:
        chosen = np.isin(section_of, numbers)
        total = sum(len(sections[number].questions) for number in numbers)
        return _tally(name, kind, asked[chosen], right[chosen], total)

    def of_kind(kind: SectionKind) -> Accuracy:
        return tally(kind, kind, [number for number, section in enumerate(sections) if section.kind == kind])

    return AnalogyScore(
        overall=tally("overall", None, range(len(sections))),
        semantic=of_kind("semantic"),
        syntactic=of_kind("syntactic"),
        sections=tuple(tally(each.name, each.kind, [number]) for number, each in enumerate(sections)),
    )


def known_questions(vectors: Vectors, section: Section) -> RowIndices:
    """The rows of a, b, c and the expected answer, shape (asked, 4), for questions with no unknown word."""
    spellings = {word for question in section.questions for word in question}
    row_of = {word: vectors.folded_index.get(fold(word), -1) for word in spellings}
    rows = np.array([row_of[word] for question in section.questions for word in question], np.intp)
    rows = rows.reshape(-1, 4)
    return rows[(rows >= 0).all(axis=1)]


def answer_analogies(vectors: Vectors, questions: RowIndices, *, exclude: bool = True) -> RowIndices:
    """For each question, the row of the word nearest b − a + c, or −1 if no word is left to offer.

    A candidate's score is cos(b) − cos(a) + cos(c), and the 19,544 questions use only 905 words. So each
    cosine is taken once, and a question costs two additions a candidate whatever the width.
    """
    used, places = np.unique(questions[:, :3], return_inverse=True)
    inputs, places = vectors.unit[used], places.reshape(-1, 3)
    barred = np.full_like(questions, vectors.folded_index.get(UNKNOWN_TOKEN, -1))
    if exclude:
        barred[:, :3] = questions[:, :3]
    answers = np.full(len(questions), -1, np.intp)
    scores = np.full(len(questions), -np.inf, inputs.dtype)
    for start in range(0, len(vectors), _CANDIDATES):
        batch = slice(start, start + _CANDIDATES)
        _keep_best(
            inputs @ vectors.unit[batch].T, places, vectors.folded_rows[batch], barred, answers, scores
        )
    return answers


@kernel
def _keep_best(
    cosines: Floats,
    places: RowIndices,
    candidates: RowIndices,
    barred: RowIndices,
    answers: RowIndices,
    scores: Floats,
) -> None:
    """Replace each question's answer and its score wherever one of these candidates does better."""
    for question in range(len(places)):
        a, b, c = cosines[places[question, 0]], cosines[places[question, 1]], cosines[places[question, 2]]
        # Usually none does, and a loop with no branch finds that out many candidates at a time.
        to_beat, beaten = scores[question], False
        for k in range(len(candidates)):
            beaten |= b[k] - a[k] + c[k] > to_beat
        if not beaten:
            continue
        for k in range(len(candidates)):
            score = b[k] - a[k] + c[k]
            if score > to_beat and candidates[k] not in barred[question]:
                answers[question], scores[question], to_beat = candidates[k], score, score


def _tally(
    name: str, kind: SectionKind | None, asked: RowIndices, right: NDArray[np.bool_], total: int
) -> Accuracy:
    if not len(asked):
        return Accuracy(name, kind, 0, 0, total, coverage=0.0, accuracy=None, interval=None)
    accuracy = float(right.mean())
    interval = wilson_interval(accuracy, _independent_questions(asked, right))
    return Accuracy(name, kind, int(right.sum()), len(asked), total, len(asked) / total, accuracy, interval)


def _independent_questions(asked: RowIndices, right: NDArray[np.bool_]) -> float:
    """How many unrelated questions these are worth.

    A section crosses a few dozen word pairs with each other, so one badly placed word spoils dozens of
    questions together. The variance of the score therefore counts every two questions that share a pair.
    """
    pairs = asked[:, 0::2].astype(np.int64) << 32 | asked[:, 1::2]
    distinct, pair_of = np.unique(pairs.ravel(), return_inverse=True)
    surprise = right - right.mean()
    alone = surprise @ surprise
    if alone == 0:  # all right or all wrong, so there is no variance to learn from
        return min(len(asked), len(distinct))
    by_pair = np.bincount(pair_of, weights=np.repeat(surprise, 2))
    together = by_pair @ by_pair - alone
    return float(len(asked) * alone / max(together, alone))

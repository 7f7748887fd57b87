"""The word analogy test, scored as GloVe's authors score it.

The answer to "a is to b as c is to what?" is the word nearest b − a + c among rows of length one, other than
a, b and c. A question with an unknown word is not asked, so a score means little without its coverage.
Letter case is ignored, as in gensim.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from glovelab.arguments import checks_call, is_iterable, wrong_argument
from glovelab.evaluate.coverage import checked_vectors, unknown_words
from glovelab.evaluate.intervals import Interval, wilson_interval
from glovelab.glove import kernels
from glovelab.glove.model import Floats
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors
from glovelab.setting_spec import checked_boolean

RowIndices = NDArray[np.intp]
AnalogyQuestion = tuple[str, str, str, str]
Half = Literal["choosing", "held-out"]
SectionKind = Literal["semantic", "syntactic"]

# Candidate answers are tried this many at a time, so that their cosines stay in cache.
_CANDIDATES_PER_BATCH = 1024
_QUESTIONS_PER_BATCH = 128


@dataclass(frozen=True)
class Section:
    """Questions (a, b, c, expected answer) about one relation."""

    name: str
    questions: tuple[AnalogyQuestion, ...]
    kind: SectionKind | None = None
    alternatives: tuple[tuple[str, ...], ...] = ()
    """For each question, the other answers that are right. Empty if no question has any."""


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
    unknown: tuple[str, ...] = ()
    """With none asked, three of the words that were looked up and not found."""


@dataclass(frozen=True)
class AnalogyScore:
    """The accuracy overall, for each kind of section, and for each section."""

    overall: Accuracy
    semantic: Accuracy
    syntactic: Accuracy
    sections: tuple[Accuracy, ...]


def split_half(sections: Iterable[Section], which: Half) -> tuple[Section, ...]:
    """Return every other question of each section. One half is for choosing settings, the other to report."""
    start = ("choosing", "held-out").index(which)
    return tuple(
        replace(each, questions=each.questions[start::2], alternatives=each.alternatives[start::2])
        for each in sections
    )


@checks_call
def score_analogies(
    vectors: Vectors, sections: Sequence[Section], *, commonest: int | None = None, exclude: bool = True
) -> AnalogyScore:
    """Return the accuracy of the vectors on these sections.

    With `commonest`, both questions and answers are restricted to that many of the commonest words. With
    `exclude`, a question's a, b and c are never its answer.
    """
    vectors, exclude = checked_vectors(vectors).commonest(commonest), checked_boolean("exclude", exclude)
    sections = _checked_sections(sections)
    known = [known_questions(vectors, section) for section in sections]
    answers = answer_analogies(vectors, _stack(known), exclude=exclude)
    return score_marks(vectors, sections, known, mark_answers(vectors, sections, known, answers))


def _checked_sections(given: Any) -> list[Section]:
    sections = list(given) if is_iterable(given) else [given]
    if not all(hasattr(section, "questions") for section in sections):
        raise wrong_argument("sections", given, "what read_questions or standard_questions returns")
    return sections


def mark_answers(
    vectors: Vectors, sections: Sequence[Section], known: Sequence[RowIndices], answers: RowIndices
) -> NDArray[np.bool_]:
    """Return (asked,) whether each answer is the expected word or one of its alternatives.

    `known` holds each section's `known_questions`, and `answers` one row index for each of them, in order.
    """
    right, start = answers == _stack(known)[:, 3], 0
    rows_of = cache(lambda words: set(map(vectors.folded_row, words)) - {-1})
    for section, rows in zip(sections, known, strict=True):
        if section.alternatives:
            asked = question_rows(vectors, section).min(axis=1) >= 0
            for index, others in enumerate(compress(section.alternatives, asked), start):
                if answers[index] in rows_of(others):
                    right[index] = True
        start += len(rows)
    return right


def score_marks(
    vectors: Vectors, sections: Sequence[Section], known: Sequence[RowIndices], right: NDArray[np.bool_]
) -> AnalogyScore:
    """Return the accuracy, given each section's `known_questions` and the result of `mark_answers`."""
    asked = _stack(known)
    starts = np.cumsum([0, *map(len, known)])

    def accuracy_of(name: str, kind: SectionKind | None, indices: Sequence[int]) -> Accuracy:
        chosen = [row for index in indices for row in range(starts[index], starts[index + 1])]
        total = sum(len(sections[index].questions) for index in indices)
        if chosen:
            return _accuracy(name, kind, asked[chosen], right[chosen], total)
        words = (word for index in indices for question in sections[index].questions for word in question)
        return Accuracy(name, kind, 0, 0, total, 0.0, None, None, unknown_words(vectors, words))

    def of_kind(kind: SectionKind) -> Accuracy:
        return accuracy_of(
            kind, kind, [index for index, section in enumerate(sections) if section.kind == kind]
        )

    return AnalogyScore(
        overall=accuracy_of("overall", None, range(len(sections))),
        semantic=of_kind("semantic"),
        syntactic=of_kind("syntactic"),
        sections=tuple(accuracy_of(each.name, each.kind, [index]) for index, each in enumerate(sections)),
    )


def question_rows(vectors: Vectors, section: Section) -> RowIndices:
    """Return the rows of a, b, c and the answer, shape (questions, 4), with −1 for an unknown word.

    Where the expected answer is unknown, the first of its alternatives that is known stands in for it.
    """
    spellings = {word for question in section.questions for word in question}
    row_of = {word: vectors.folded_row(word) for word in spellings}
    rows = np.array([row_of[word] for question in section.questions for word in question], np.intp)
    rows = rows.reshape(-1, 4)

    @cache
    def first_known(words: tuple[str, ...]) -> int:
        return next((row for row in map(vectors.folded_row, words) if row >= 0), -1)

    for index in np.flatnonzero(rows[: len(section.alternatives), 3] < 0):
        rows[index, 3] = first_known(section.alternatives[index])
    return rows


def known_questions(vectors: Vectors, section: Section) -> RowIndices:
    """Return `question_rows` for the questions that can be asked, shape (asked, 4)."""
    rows = question_rows(vectors, section)
    return rows[(rows >= 0).all(axis=1)]


def _stack(known: Sequence[RowIndices]) -> RowIndices:
    """Return the questions of any number of sections as one array (asked, 4)."""
    return np.concatenate([np.empty((0, 4), np.intp), *known])


def answer_analogies(vectors: Vectors, questions: RowIndices, *, exclude: bool = True) -> RowIndices:
    """Return the row of the word nearest b − a + c for each question, or −1 if every word is excluded.

    `questions` has shape (asked, 4). A candidate's score is cos(b) − cos(a) + cos(c), and the standard
    19,544 questions use only 905 words. So each cosine is computed once, and a question costs two additions
    per candidate whatever the width.
    """
    used, input_indices = np.unique(questions[:, :3], return_inverse=True)
    inputs, input_indices = vectors.unit_at(used), input_indices.reshape(-1, 3)
    excluded = np.full_like(questions, vectors.folded_index.get(UNKNOWN_TOKEN, -1))
    if exclude:
        excluded[:, :3] = questions[:, :3]
    answers = np.full(len(questions), -1, np.intp)
    scores = np.full(len(questions), -np.inf, inputs.dtype)
    keep = keep_best
    if kernels.available():
        from glovelab.evaluate import analogy_kernel

        keep = analogy_kernel.keep_best
    for start in range(0, len(vectors), _CANDIDATES_PER_BATCH):
        batch = slice(start, start + _CANDIDATES_PER_BATCH)
        keep(
            inputs @ vectors.unit_at(batch).T,
            input_indices,
            vectors.folded_rows[batch],
            excluded,
            answers,
            scores,
        )
    return answers


def keep_best(
    cosines: Floats,
    input_indices: RowIndices,
    candidates: RowIndices,
    excluded: RowIndices,
    answers: RowIndices,
    scores: Floats,
) -> None:
    """Replace each question's answer and its score wherever one of these candidates scores higher.

    `cosines` has shape (inputs, candidates), and `input_indices` (asked, 3) gives its rows for a, b and c.
    `excluded` (asked, 4) holds the rows of the vectors that may not answer each question.
    """
    for start in range(0, len(input_indices), _QUESTIONS_PER_BATCH):
        a, b, c = input_indices[start : start + _QUESTIONS_PER_BATCH].T
        tried = cosines[b] - cosines[a] + cosines[c]
        beaten = np.flatnonzero(tried.max(axis=1) > scores[start : start + len(tried)])
        questions, tried = start + beaten, tried[beaten]
        for forbidden in excluded[questions].T:
            tried[candidates == forbidden[:, None]] = -np.inf
        best, at = tried.max(axis=1), tried.argmax(axis=1)
        better = best > scores[questions]
        answers[questions[better]], scores[questions[better]] = candidates[at[better]], best[better]


def _accuracy(
    name: str, kind: SectionKind | None, asked: RowIndices, correct: NDArray[np.bool_], total: int
) -> Accuracy:
    """Return the accuracy, with its interval, of the (asked, 4) questions of which some are `correct`."""
    accuracy = float(correct.mean())
    interval = wilson_interval(accuracy, _effective_sample_size(asked, correct))
    return Accuracy(name, kind, int(correct.sum()), len(asked), total, len(asked) / total, accuracy, interval)


def _effective_sample_size(asked: RowIndices, correct: NDArray[np.bool_]) -> float:
    """Return the effective sample size: the number of independent questions that gives the same variance.

    A section crosses a few dozen word pairs with each other, so one bad vector spoils dozens of questions
    together. The variance therefore includes the covariance of every two questions that share a pair.
    """
    pairs = asked[:, 0::2].astype(np.int64) << 32 | asked[:, 1::2]
    distinct, pair_of = np.unique(pairs.ravel(), return_inverse=True)
    residuals = correct - correct.mean()
    sum_of_squares = residuals @ residuals
    if sum_of_squares == 0:  # all right or all wrong, so the variance cannot be estimated
        return min(len(asked), len(distinct))
    by_pair = np.bincount(pair_of, weights=np.repeat(residuals, 2))
    clustered_sum = by_pair @ by_pair - sum_of_squares
    return float(len(asked) * sum_of_squares / max(clustered_sum, sum_of_squares))

"""The examination that every set of vectors in a contest sits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from glovelab.evaluate.analogies import Accuracy, Section, half, score_analogies
from glovelab.evaluate.intervals import Interval
from glovelab.evaluate.similarity import Pair, score_pairs
from glovelab.glove.vectors import Vectors

# Analogies are asked and answered among this many of the commonest words.
ANALOGY_VOCABULARY = 20_000
# Settings are chosen on these marks, which therefore flatter. No other mark is looked at until the end.
VALIDATION_TESTS = ("choosing-analogies", "wordsim-353")


@dataclass(frozen=True)
class Score:
    """A score with its 95% interval, and how many of the test's `total` items could be `asked`."""

    value: float
    interval: Interval | None = None
    asked: int | None = None
    total: int | None = None


Scores = dict[str, Score]
Metric = Callable[[Vectors], Score | None]


@dataclass(frozen=True)
class EvaluationSuite:
    """`others` are further tests by name, and `slow` are those that take seconds, such as a tagger's F1."""

    questions: Sequence[Section]
    pairs: Mapping[str, Sequence[Pair]]
    others: Mapping[str, Metric] = field(default_factory=dict)
    slow: Mapping[str, Metric] = field(default_factory=dict)

    def evaluate(self, vectors: Vectors, *, skip_slow: bool = False) -> Scores:
        """A test of which the vocabulary knows too little has no mark."""
        choosing = score_analogies(vectors, half(self.questions, "choosing"), commonest=ANALOGY_VOCABULARY)
        held_out = score_analogies(vectors, half(self.questions, "held-out"), commonest=ANALOGY_VOCABULARY)
        tallies: dict[str, Accuracy] = {
            "choosing-analogies": choosing.overall,
            "analogies": held_out.overall,
            "semantic": held_out.semantic,
            "syntactic": held_out.syntactic,
        }
        marks = {
            name: Score(tally.accuracy, tally.interval, tally.asked, tally.total)
            for name, tally in tallies.items()
            if tally.accuracy is not None
        }
        for name, pairs in self.pairs.items():
            score = score_pairs(vectors, pairs)
            if score.spearman is not None:
                marks[name] = Score(score.spearman, score.interval, score.asked, score.total)
        for name, test in {**self.others, **({} if skip_slow else self.slow)}.items():
            if mark := test(vectors):
                marks[name] = mark
        return marks


def validation_score(marks: Scores) -> float:
    """The one number by which settings are chosen: the mean of the choosing marks."""
    return fmean(marks[name].value if name in marks else 0.0 for name in VALIDATION_TESTS)


def compare_scores(first: Score, second: Score) -> int:
    """1 if the first is clearly higher, −1 if clearly lower, and 0 if either lies in the other's interval."""
    for one, other in (first, second), (second, first):
        if one.interval and one.interval.low <= other.value <= one.interval.high:
            return 0
    return (first.value > second.value) - (first.value < second.value)

"""The paper's experiments, cut into pieces that can be run one at a time and in any number of sittings.

The contest is in two rounds. In the trials, each family tries four settings on the first quarter of the text.
Then every entrant learns from all of it. The sweeps vary one setting of GloVe at a time.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, get_args

from threadpoolctl import threadpool_limits

from glovelab.analysis.excerpts import corpus_prefix, reindexed_prefix
from glovelab.contest.baselines import BASELINES, CORPUS_FRACTIONS, REACHES, SWEEP_BASE, WIDTHS
from glovelab.contest.methods import GloveSettings, Method, MethodSettings, make_vectors, settings_of
from glovelab.errors import GloveLabError
from glovelab.evaluate.scoring import EvaluationSuite, Scores, validation_score
from glovelab.glove.corpus import Corpus, from_text

SweptSetting = Literal["width", "reach", "size"]
Experiment = Literal["contest", "width", "reach", "size"]
Round = Literal["trial", "contest", "width", "reach", "size"]

TRIAL_SHARE = 0.25
# A quarter of a text shorter than this knows too few of the test words to choose settings by.
MIN_WORDS_TO_TUNE = 100_000


@dataclass(frozen=True)
class Run:
    """One set of vectors: how it was made, from how many `words`, in how many processor `seconds`.

    If the text was too short for it, there are no marks and `reason` says so.
    """

    round: Round
    entrant: str
    share: float
    settings: MethodSettings
    words: int
    threads: int
    seconds: float
    marks: Scores
    reason: str | None = None


@dataclass(frozen=True)
class PlannedRun:
    """A run that is wanted."""

    round: Round
    entrant: str
    method: Method
    share: float = 1.0

    def duplicates(self, run: Run) -> bool:
        """Whether this would make and mark the very vectors of that run. The sweeps share some."""
        alike = run.round == self.round or {run.round, self.round} <= set(get_args(SweptSetting))
        return alike and (run.share, run.settings) == (self.share, settings_of(self.method))

    def find_in(self, runs: Sequence[Run]) -> Run | None:
        mine = (run for run in runs if (run.round, run.entrant) == (self.round, self.entrant))
        return next(filter(self.duplicates, mine), None)


def plan(experiment: Experiment, words: int, runs: Sequence[Run]) -> Iterator[PlannedRun]:
    """The pieces of an experiment, in order. Trials come first, and `runs` may grow as they are done."""
    if experiment == "width":
        yield from (PlannedRun("width", "glove", replace(SWEEP_BASE, width=width)) for width in WIDTHS)
    elif experiment == "reach":
        sweep: list[GloveSettings] = [replace(SWEEP_BASE, reach=reach) for reach in REACHES]
        sweep += [replace(method, side="left") for method in sweep]
        yield from (PlannedRun("reach", "glove", method) for method in sweep)
    elif experiment == "size":
        yield from (PlannedRun("size", "glove", SWEEP_BASE, share) for share in CORPUS_FRACTIONS)
    else:
        yield from _contest(words, runs)


def _contest(words: int, runs: Sequence[Run]) -> Iterator[PlannedRun]:
    def promise(trial: PlannedRun) -> float:
        run = trial.find_in(runs)
        return validation_score(run.marks) if run else 0.0

    for name, entrant in BASELINES.items():
        if words < entrant.fewest_words:
            continue
        if len(entrant.candidates) == 1:
            yield PlannedRun("contest", name, entrant.candidates[0])
        elif words >= MIN_WORDS_TO_TUNE:
            trials = [PlannedRun("trial", name, method, TRIAL_SHARE) for method in entrant.candidates]
            yield from trials
            yield PlannedRun("contest", name, max(trials, key=promise).method)


@dataclass(frozen=True)
class ExperimentRunner:
    """What every piece shares: an untrimmed corpus, the vocabulary's threshold and the examination."""

    whole: Corpus
    min_count: int
    suite: EvaluationSuite
    threads: int = 1

    def text_for(self, planned: PlannedRun) -> Corpus:
        """A trial has a vocabulary of its own. The size sweep keeps the whole one, and so the questions."""
        if planned.round == "trial":
            return reindexed_prefix(self.whole, round(planned.share * len(self.whole.tokens))).trimmed(
                self.min_count
            )
        corpus = self.whole.trimmed(self.min_count)
        return (
            corpus if planned.share == 1 else corpus_prefix(corpus, round(planned.share * len(corpus.tokens)))
        )

    def execute(self, planned: PlannedRun, earlier: Sequence[Run]) -> Run:
        """Make, time and mark one set of vectors, unless an earlier run made the same ones."""
        if twin := next(filter(planned.duplicates, earlier), None):
            return replace(twin, round=planned.round, entrant=planned.entrant)
        corpus = self.text_for(planned)
        run = Run(
            planned.round,
            planned.entrant,
            planned.share,
            settings_of(planned.method),
            corpus.length,
            self.threads,
            0,
            {},
        )
        _warm_up(planned.method)
        with threadpool_limits(1):  # idle BLAS threads spin, and would be charged to the method
            began = time.process_time()
            try:
                vectors = make_vectors(corpus, planned.method, threads=self.threads)
            except GloveLabError as error:
                return replace(run, reason=str(error))
            seconds = time.process_time() - began
            # Only the contest itself has time for the slow tests.
            marks = self.suite.evaluate(vectors, skip_slow=planned.round != "contest")
        return replace(run, seconds=seconds, marks=marks)


def _warm_up(method: Method) -> None:
    """Importing and compiling happen once, and are no part of a method's time."""
    with suppress(GloveLabError):
        make_vectors(from_text("a b c d\n" * 500), method)

"""The paper's experiments, as separate runs, so that they can be stopped and resumed.

The contest has two rounds. In the trials, each family of methods tries four settings on the first quarter of
the text. Then every baseline is trained on all of it. The sweeps vary one setting of GloVe at a time.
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
from glovelab.training.recipe import EXTENSIONS, Recipe, make_recipe

SweptSetting = Literal["width", "reach", "size"]
Experiment = Literal["contest", "width", "reach", "size"]
Round = Literal["trial", "contest", "width", "reach", "size"]

TRIAL_SHARE = 0.25
# A quarter of a text shorter than this has too few of the test words to choose settings by.
MIN_WORDS_TO_TUNE = 100_000


@dataclass(frozen=True)
class Run:
    """The record of one set of vectors: its settings, `words` of text, processor `seconds` and scores.

    `entrant` is the baseline's name ("glove" in a sweep), `share` the fraction of the text used, and `marks`
    the scores. If the text was too short to train on, there are no scores and `reason` says why.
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
    """A run to be made: a method, trained on the first `share` of the text."""

    round: Round
    entrant: str
    method: Method
    share: float = 1.0

    def duplicates(self, run: Run) -> bool:
        """Return whether this would train and score the same vectors as `run`. Sweeps share some runs."""
        same_tests = run.round == self.round or {run.round, self.round} <= set(get_args(SweptSetting))
        settings = settings_of(self.method)
        # An extension that a stored run does not list was added since, so that run had it off.
        stored = {name: 0 for name in EXTENSIONS if name in settings} | run.settings
        return same_tests and (run.share, stored) == (self.share, settings)

    def find_in(self, runs: Sequence[Run]) -> Run | None:
        """Return the finished run for this plan, or None if `runs` does not hold it."""
        candidates = (run for run in runs if (run.round, run.entrant) == (self.round, self.entrant))
        return next(filter(self.duplicates, candidates), None)


def plan(experiment: Experiment, words: int, runs: Sequence[Run]) -> Iterator[PlannedRun]:
    """Yield the runs of an experiment in order, for a text of this many words.

    A baseline's trials come before its contest run, which takes the settings of the best trial in `runs`.
    So append each finished run to `runs` before taking the next.
    """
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
    """Yield each baseline's trials and contest run. A tuned baseline is left out if the text is too short."""

    def trial_score(trial: PlannedRun) -> float:
        run = trial.find_in(runs)
        return validation_score(run.marks) if run else 0.0

    for name, baseline in BASELINES.items():
        if words < baseline.min_words:
            continue
        if isinstance(baseline.candidates[0], Recipe):  # `train`'s defaults, which follow the length
            yield PlannedRun("contest", name, make_recipe({}, plain=False, length=words))
        elif len(baseline.candidates) == 1:
            yield PlannedRun("contest", name, baseline.candidates[0])
        elif words >= MIN_WORDS_TO_TUNE:
            trials = [PlannedRun("trial", name, method, TRIAL_SHARE) for method in baseline.candidates]
            yield from trials
            yield PlannedRun("contest", name, max(trials, key=trial_score).method)


@dataclass(frozen=True)
class ExperimentRunner:
    """What all runs share: the untrimmed corpus, the minimum count of a word, and the evaluation suite."""

    untrimmed: Corpus
    min_count: int
    suite: EvaluationSuite
    threads: int = 1

    def text_for(self, planned: PlannedRun) -> Corpus:
        """Return the corpus that a run trains on.

        A trial has a vocabulary of its own. The size sweep keeps the whole vocabulary, so that every size is
        asked the same questions.
        """
        if planned.round == "trial":
            return reindexed_prefix(
                self.untrimmed, round(planned.share * len(self.untrimmed.tokens))
            ).trimmed(self.min_count)
        corpus = self.untrimmed.trimmed(self.min_count)
        return (
            corpus if planned.share == 1 else corpus_prefix(corpus, round(planned.share * len(corpus.tokens)))
        )

    def execute(self, planned: PlannedRun, earlier: Sequence[Run]) -> Run:
        """Train, time and score one set of vectors, or reuse an `earlier` run that made the same ones."""
        if duplicate := next(filter(planned.duplicates, earlier), None):
            return replace(duplicate, round=planned.round, entrant=planned.entrant)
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
            started = time.process_time()
            try:
                vectors = make_vectors(corpus, planned.method, threads=self.threads)
            except GloveLabError as error:
                return replace(run, reason=str(error))
            seconds = time.process_time() - started
            # Only the contest itself has time for the slow tests.
            scores = self.suite.evaluate(vectors, skip_slow=planned.round != "contest")
        return replace(run, seconds=seconds, marks=scores)


def _warm_up(method: Method) -> None:
    """Run a method on a tiny text, so that importing and compiling are not counted in its time."""
    with suppress(GloveLabError):
        make_vectors(from_text("a b c d\n" * 500), method)

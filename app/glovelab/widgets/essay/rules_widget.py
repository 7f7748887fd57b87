"""Part 5: the variants of AdaGrad compared, from the same initial parameters and the same order of cells."""

from functools import cache
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.evaluate import verdicts
from glovelab.evaluate.scoring import Score
from glovelab.evaluate.verdicts import Verdict
from glovelab.glove.hyperparameters import Rule
from glovelab.jobs import work
from glovelab.pipeline import drafts, seeds, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.fit_summary import FitSummary, summarise_fit
from glovelab.pipeline.metrics import Measure, scorer_for
from glovelab.pipeline.settings import Value
from glovelab.plotting.loss_plot import LossPlot
from glovelab.plotting.scales import Scale
from glovelab.plotting.strips import score_scale
from glovelab.resources import CORPUS
from glovelab.widgets import Result, widget

BENCHMARK_PATH = CORPUS / "rules.json"
_MAX_STARTS, _SECONDS_FOR_STARTS = 20, 0.5


class RuleBenchmarkRun(BaseModel):
    """The result of one rule on one text."""

    text: str
    words: int
    rule: Rule
    at_rest: float
    similarity: float | None
    pairs: int

    @property
    def score(self) -> Score:
        """The word similarity, with its interval."""
        return Score(0) if self.similarity is None else verdicts.of_correlation(self.similarity, self.pairs)


class RuleBenchmark(BaseModel):
    """The results of the rules on real text, written by `benchmarks/rules.py`."""

    settings: dict[str, Value]
    runs: list[RuleBenchmarkRun]


@cache
def load_benchmark() -> RuleBenchmark:
    """Return the benchmark results that ship with the package."""
    return RuleBenchmark.model_validate_json(BENCHMARK_PATH.read_bytes())


class RulesSettings(seeds.SeedsSettings):
    starts: Annotated[int | None, Control("Number of seeds", stops=(3, 5, 10, 20, 50))] = Field(
        None,
        ge=seeds.MIN_SEEDS,
        le=500,
        description=f"How many seeds to try: {_MAX_STARTS}, or fewer or none if training is slow.",
    )
    stanford: Annotated[bool, Control("Stanford variant", names={"true": "shown", "false": "hidden"})] = (
        Field(False, description="Adds the authors' program in full, as a third variant.")
    )


class RuleFitSummary(FitSummary):
    travelled: float = Field(description="The mean distance that a word vector moves in training.")


class WordUpdates(BaseModel):
    word: str
    updates: int = Field(description="How often its word vector is updated in one epoch.")


class RulesResult(Result):
    rules: dict[Rule, RuleFitSummary]
    measure: Measure | None
    start_length: float = Field(description="The mean length of a word vector before training.")
    busiest: WordUpdates
    quietest: WordUpdates
    starts: int | None = Field(None, description="How many seeds gave `scores`. Null if none were tried.")
    scores: dict[Rule, Score] = Field(
        {},
        description="The mean score of the first two variants, with the noise of seeds and of the test set.",
    )
    spreads: dict[Rule, seeds.Spread] = Field({}, description="The scores that `scores` averages.")
    verdict: Verdict | None = Field(None, description="accumulating against released.")

    def loss_plot(self, across: tuple[float, float], up: tuple[float, float]) -> LossPlot:
        """Return the layout of the variants' loss curves."""
        return LossPlot([summary.losses for summary in self.rules.values()], across=across, up=up)

    def seed_scores(self, rule: Rule) -> list[float]:
        """Return a variant's score from each seed that was tried, which may be only the first."""
        if rule in self.spreads:
            return self.spreads[rule].values
        return [] if (score := self.rules[rule].score) is None else [score]

    def score_axis(self, start: float, end: float) -> Scale:
        """Return a scale that holds every seed's score."""
        return score_scale([score for rule in self.rules for score in self.seed_scores(rule)], start, end)


def compare_rules(settings: RulesSettings, names: list[Rule]) -> RulesResult:
    """Train once with each named variant, and return the summaries."""
    corpus, table = stages.corpus(settings), stages.table(settings)
    initial = stages.uncached_fit(settings.replace(passes=0)).parameters.word
    rules = {}
    for rule in names:
        fit = stages.uncached_fit(settings.replace(rule=rule))
        travelled = np.linalg.norm(fit.parameters.word - initial, axis=1).mean()
        rules[rule] = RuleFitSummary(**dict(summarise_fit(settings, fit)), travelled=travelled)
        work.report(len(rules) / len(names))
    updates = np.diff(table.starts)
    busiest, quietest = (
        WordUpdates(word=corpus.words[rank], updates=updates[rank])
        for rank in (updates.argmax(), np.where(updates, updates, np.inf).argmin())
    )
    length = np.linalg.norm(initial, axis=1).mean()
    return RulesResult(
        rules=rules,
        measure=scorer_for(settings).measure,
        start_length=length,
        busiest=busiest,
        quietest=quietest,
    )


def _over_seeds(settings: RulesSettings, result: RulesResult) -> RulesResult:
    """Return the result with a verdict from many seeds, if they are quick or were asked for."""
    quick = min(_MAX_STARTS, int(_SECONDS_FOR_STARTS / (2 * seeds.seconds_per_seed(settings))))
    starts = settings.starts or quick
    if starts < seeds.MIN_SEEDS or result.measure is None:
        return result
    cases = [settings.replace(rule=rule) for rule in ("accumulating", "released")]
    if drafts.put_off(cases, starts):
        return result
    spreads = {
        case.rule: spread for case in cases if (spread := seeds.spread(seeds.scores(case, starts)[:, 0]))
    }
    scores = {rule: scorer_for(settings).on_this_text(spread.values) for rule, spread in spreads.items()}
    verdict = verdicts.compare(*scores.values()) if len(scores) == 2 else "too little text"
    return result.model_copy(
        update={"starts": starts, "scores": scores, "spreads": spreads, "verdict": verdict}
    )


@widget(
    "rules",
    "The variants of AdaGrad, compared",
    controls="cap reach width",
    folded="seed stanford corpus",
    picture_first=True,
)
def rules(settings: RulesSettings) -> RulesResult:
    """Textbook AdaGrad beside the released program's, with the same initialisation and order of cells."""
    names: list[Rule] = ["accumulating", "released", "stanford"]
    names = names[: 2 + settings.stanford]
    result = work.heavy(
        (*stages.fit_key("rules", settings.replace(rule="accumulating")), settings.stanford),
        RulesResult,
        lambda: compare_rules(settings, names),
        seconds=stages.table_seconds(settings) + len(names) * stages.fit_seconds(settings),
        what=f"training with {len(names)} variants of AdaGrad",
    )
    return _over_seeds(settings, result)

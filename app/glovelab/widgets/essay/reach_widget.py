"""Part 5: training at several window sizes, each from many seeds."""

from functools import partial

import numpy as np
from pydantic import BaseModel, Field

from glovelab.evaluate import verdicts
from glovelab.evaluate.scoring import Score
from glovelab.glove.hyperparameters import SMALL_TEXT_WORDS
from glovelab.jobs import work
from glovelab.pipeline import cells, drafts, seeds, stages
from glovelab.pipeline.fit_summary import summarise_fit
from glovelab.pipeline.metrics import Measure, scorer_for
from glovelab.pipeline.seeds import SeedsSettings, Spread
from glovelab.pipeline.settings import Settings
from glovelab.plotting.scales import Scale
from glovelab.plotting.strips import score_scale
from glovelab.widgets import Result, widget


class ReachSummary(BaseModel):
    reach: int
    pairs: int
    below_one: int
    mean_logarithm: float
    mean_word_bias: float = Field(description="From the first seed, as are the next two.")
    mean_dot_product: float
    at_rest: float
    scores: Spread | None = Field(description="The score from each seed. Null if the corpus has none.")
    objectives: Spread | None = Field(description="The final loss from each seed.")


class ReachResult(Result):
    starts: int
    measure: Measure | None
    reason: str | None = Field(description="Why the measure is not separation.")
    reaches: list[ReachSummary]
    best_reaches: list[int] = Field(
        [], description="The window size with the highest mean score, then any too close to it to call."
    )
    easiest_reaches: list[int] = Field([], description="The same for the lowest final loss.")

    def mean_scores(self, settings: Settings) -> dict[int, Score]:
        """Return each window size's mean score with its noise, or nothing if one of them has no score."""
        scorer = scorer_for(settings)
        scores = {each.reach: scorer.on_this_text(each.scores.values) for each in self.reaches if each.scores}
        return scores if len(scores) == len(self.reaches) else {}

    def at(self, reach: int) -> ReachSummary:
        """Return the summary for one window size."""
        return next(each for each in self.reaches if each.reach == reach)

    def loss_axis(self, start: float, end: float) -> Scale:
        """Return a scale from zero that holds every seed's final loss."""
        highest = max(each.objectives.highest for each in self.reaches if each.objectives)
        return Scale(0, highest or 1, start, end)

    def score_axis(self, start: float, end: float) -> Scale:
        """Return a scale that holds every seed's score."""
        scores = [score for each in self.reaches if each.scores for score in each.scores.values]
        return score_scale(scores, start, end)


def summarise_first_seed(settings: Settings) -> ReachSummary:
    """Return the statistics of the matrix and of one run, at `settings.reach`."""

    def measure() -> ReachSummary:
        first, totals = summarise_fit(settings, stages.uncached_fit(settings)), cells.cached_totals(settings)
        return ReachSummary(
            reach=settings.reach,
            pairs=totals.filled,
            below_one=totals.below_one,
            mean_logarithm=totals.mean_logarithm,
            mean_word_bias=first.mean_word_bias,
            mean_dot_product=first.mean_dot_product,
            at_rest=first.at_rest,
            scores=seeds.spread(np.array([first.score], float)),
            objectives=seeds.spread(np.array([first.at_rest])),
        )

    return work.cached(stages.fit_key("at reach", settings), measure)


def summarise_reach(settings: Settings, seed_count: int) -> ReachSummary:
    """Return the same, with the scores and final losses from `seed_count` seeds."""
    first = summarise_first_seed(settings)
    scores, _, final_losses = seeds.scores(settings, seed_count).T
    return first.model_copy(update={"scores": seeds.spread(scores), "objectives": seeds.spread(final_losses)})


@widget(
    "reach",
    "Loss and score at each window size",
    controls="reach width",
    folded="distance passes starts",
    picture_first=True,
)
def reach(settings: SeedsSettings) -> ReachResult:
    """The co-occurrence matrix, the final loss and the score at several window sizes, from many seeds."""
    default_reaches = (
        (1, 2, 3, 5, 8) if stages.corpus(settings).length < SMALL_TEXT_WORDS else (1, 2, 3, 5, 10)
    )
    seed_count = settings.seed_count(
        sum(seeds.seconds_per_seed(settings.replace(reach=each)) for each in default_reaches)
    )
    cases = [settings.replace(reach=each) for each in sorted({*default_reaches, settings.reach})]
    scorer = scorer_for(settings)
    result_of = partial(ReachResult, starts=seed_count, measure=scorer.measure, reason=scorer.reason)
    if later := drafts.put_off(cases, seed_count):
        return result_of(
            reaches=[
                summarise_first_seed(case) if case in later else summarise_reach(case, seed_count)
                for case in cases
            ]
        )
    costs = [stages.table_seconds(case) + (seed_count + 1) * seeds.seconds_per_seed(case) for case in cases]

    def sweep() -> ReachResult:
        reaches = []
        for case in cases:
            reaches.append(summarise_reach(case, seed_count))
            work.report(sum(costs[: len(reaches)]) / sum(costs))
        return result_of(reaches=reaches)

    key = (*stages.fit_key("sweep", cases[0]), seed_count, *(case.reach for case in cases))
    result = work.heavy(
        key,
        ReachResult,
        sweep,
        seconds=sum(costs),
        what=f"training at {len(cases)} window sizes from {seed_count} seeds",
    )
    # Losses have any size, so their logarithms are compared. The lowest leads.
    objectives = {
        each.reach: verdicts.of_starts((-np.log(np.maximum(each.objectives.values, 1e-300))).tolist())
        for each in result.reaches
        if each.objectives
    }
    best, easiest = verdicts.leaders(result.mean_scores(settings)), verdicts.leaders(objectives)
    return result.model_copy(update={"best_reaches": best, "easiest_reaches": easiest})

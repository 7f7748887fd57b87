"""The same fit from many seeds, since one seed can flatter any setting. Fit k uses seed + k."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.glove.fit import Fit
from glovelab.glove.model import Floats
from glovelab.jobs import work
from glovelab.jobs.cache import CacheKey
from glovelab.pipeline import stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.metrics import scorer_for
from glovelab.pipeline.settings import Settings

DEFAULT_SEEDS, MIN_SEEDS = 50, 3
_BUDGET_SECONDS = 1.5
_SECONDS_PER_MEASUREMENT = 2e-4


class SeedsSettings(Settings):
    """The settings of a widget that fits from many seeds."""

    starts: Annotated[int | None, Control("Number of seeds", stops=(3, 5, 10, 20, 30, 50, 75, 100, 200))] = (
        Field(
            None,
            ge=MIN_SEEDS,
            le=500,
            description=f"How many seeds to try: {DEFAULT_SEEDS}, or fewer if training is slow.",
        )
    )

    def seed_count(self, seconds_per_fit: float) -> int:
        """Return `starts` if it was given, or else as many seeds as the time budget allows, within limits."""
        return self.starts or int(np.clip(_BUDGET_SECONDS // seconds_per_fit, MIN_SEEDS, DEFAULT_SEEDS))


class Spread(BaseModel):
    values: list[float] = Field(description="One for each seed, in order.")
    mean: float
    deviation: float = Field(description="The standard deviation.")
    lowest: float
    highest: float


def spread(values: Floats) -> Spread | None:
    """Return the statistics of one value for each seed (seeds,), or None if any is nan."""
    if np.isnan(values).any():
        return None
    return Spread(
        values=values.tolist(),
        mean=values.mean(),
        deviation=values.std(),
        lowest=values.min(),
        highest=values.max(),
    )


@dataclass(frozen=True, eq=False)
class SeedMeasurements:
    """The array (seeds, measures) of `measure_seeds`, wrapped so that it can be stored."""

    values: Floats


def seconds_per_seed(settings: Settings) -> float:
    """Estimate the seconds needed to fit and score from one seed."""
    return (
        stages.fit_seconds(settings) + _SECONDS_PER_MEASUREMENT + 6e-8 * len(scorer_for(settings).ranks) ** 2
    )


def measure_seeds(
    key: CacheKey, settings: Settings, count: int, measure: Callable[[Fit], Sequence[float | None]]
) -> Floats:
    """Fit from `count` seeds, and return what `measure` gives for each, with shape (count, measures).

    A None becomes nan.
    """

    def run() -> SeedMeasurements:
        rows = []
        for offset in range(count):
            rows.append(measure(stages.uncached_fit(settings.replace(seed=settings.seed + offset))))
            work.report((offset + 1) / count)
        return SeedMeasurements(np.array(rows, float))

    seconds = stages.table_seconds(settings) + count * seconds_per_seed(settings)
    return work.heavy(
        (*key, count), SeedMeasurements, run, seconds=seconds, what=f"training from {count} seeds"
    ).values


def scores(settings: Settings, count: int) -> Floats:
    """Return each seed's score, purity and final loss, with shape (count, 3)."""
    scorer = scorer_for(settings)

    def measure(fit: Fit) -> list[float | None]:
        quality = scorer.evaluate(fit.parameters.vectors)
        return [quality.score, quality.purity, fit.final_loss]

    return measure_seeds(stages.fit_key("scores", settings), settings, count, measure)


def has_scores(settings: Settings, count: int) -> bool:
    """Return whether `scores` would answer from memory."""
    return work.is_cached((*stages.fit_key("scores", settings), count))

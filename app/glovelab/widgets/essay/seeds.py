"""The same fit from many starts, since one start can flatter any setting. Start k uses seed + k."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.glove.fit import Fit
from glovelab.glove.model import Floats
from glovelab.jobs import work
from glovelab.jobs.cache import CacheKey
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.settings import Settings
from glovelab.widgets.essay.metrics import scorer_for

USUAL, FEWEST = 50, 3
_AFFORDABLE_SECONDS = 1.5
_SECONDS_TO_MEASURE = 2e-4


class StartsSettings(Settings):
    starts: Annotated[int | None, Control("Starts", stops=(3, 5, 10, 20, 30, 50, 75, 100, 200))] = Field(
        None, ge=FEWEST, le=500, description=f"How many seeds to try: {USUAL}, or fewer if the fits are slow."
    )

    def how_many(self, seconds_each: float) -> int:
        return self.starts or int(np.clip(_AFFORDABLE_SECONDS // seconds_each, FEWEST, USUAL))


class Spread(BaseModel):
    values: list[float] = Field(description="One for each start, in order.")
    mean: float
    deviation: float = Field(description="The standard deviation.")
    lowest: float
    highest: float


def spread(values: Floats) -> Spread | None:
    """None if any start had no score."""
    if np.isnan(values).any():
        return None
    return Spread(
        values=values.tolist(),
        mean=values.mean(),
        deviation=values.std(),
        lowest=values.min(),
        highest=values.max(),
    )


def jitter(count: int) -> Floats:
    """Offsets in (−0.5, 0.5) that keep a cloud's dots apart, and are the same at every drawing."""
    return (0.5 + 0.618034 * np.arange(count)) % 1 - 0.5


@dataclass(frozen=True, eq=False)
class SeedMeasurements:
    values: Floats


def seconds_a_start(settings: Settings) -> float:
    return pipeline.fit_seconds(settings) + _SECONDS_TO_MEASURE + 6e-8 * len(scorer_for(settings).ranks) ** 2


def over_starts(
    key: CacheKey, settings: Settings, count: int, measure: Callable[[Fit], Sequence[float | None]]
) -> Floats:
    """(count, measures) what `measure` makes of each start's fit, with nan for None."""

    def run() -> SeedMeasurements:
        rows = []
        for start in range(count):
            rows.append(measure(pipeline.uncached_fit(settings.replace(seed=settings.seed + start))))
            work.report((start + 1) / count)
        return SeedMeasurements(np.array(rows, float))

    seconds = pipeline.table_seconds(settings) + count * seconds_a_start(settings)
    return work.heavy(
        (*key, count), SeedMeasurements, run, seconds=seconds, what=f"fitting from {count} starts"
    ).values


def scores(settings: Settings, count: int) -> Floats:
    """(count, 3) each start's score, purity and objective at rest."""
    judged = scorer_for(settings)

    def measure(fit: Fit) -> list[float | None]:
        quality = judged.of(fit.parameters.vectors)
        return [quality.score, quality.purity, fit.final_loss]

    return over_starts(pipeline.fit_key("scores", settings), settings, count, measure)

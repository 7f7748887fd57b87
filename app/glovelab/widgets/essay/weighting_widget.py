"""Part 4: the weighting function f, which sets how much each pair's error counts."""

import numpy as np
from pydantic import BaseModel, Field

from glovelab.glove.model import Floats
from glovelab.glove.weighting import weights
from glovelab.jobs import work
from glovelab.pipeline import stages
from glovelab.pipeline.cells import Cell, cell_at, largest_cells
from glovelab.pipeline.settings import CAP, Settings
from glovelab.plotting.count_ticks import CountTicks
from glovelab.plotting.scales import Scale
from glovelab.widgets import Result, widget

PUBLISHED_CAP, PUBLISHED_ALPHA = 100, 0.75
MAX_LISTED = 20


class WeightingScheme(BaseModel):
    """Shares of the total weight under one way of weighting."""

    cap: float | None = Field(description="Null where the scheme has no cap.")
    alpha: float
    commonest: float = Field(description="The share on the commonest pair.")
    ten_commonest: float = Field(description="The share on the ten commonest pairs.")
    capped: int = Field(description="How many pairs are at or above the cap.")


class WeightingResult(Result):
    pairs: int = Field(description="How many cells of the co-occurrence matrix are filled.")
    smallest_count: float
    largest_count: float
    smallest_weight: float
    largest_weight: float
    weight_ratio: float = Field(description="The largest weight over the smallest.")
    capped: int = Field(description="How many pairs have a count at or above the cap.")
    capped_pairs: list[Cell] = Field(description=f"The {MAX_LISTED} largest of them.")
    commonest: float = Field(description="The share of the total weight on the commonest pair.")
    ten_commonest: float = Field(description="The share on the ten commonest pairs.")
    ten_commonest_uncapped: float = Field(description="That share with the same alpha and no cap.")
    schemes: dict[str, WeightingScheme] = Field(
        description="alike, proportional, published and yours. Until cap or alpha leaves the paper's value, "
        "yours puts the cap at the tenth largest count."
    )

    def count_scale(self, start: float, end: float) -> Scale:
        """Return a scale that holds every count and the slider's range, whatever the cap."""
        low, high = (
            min(self.smallest_count, CAP.stops[0]) / 1.25,
            max(1.25 * self.largest_count, CAP.stops[-1]),
        )
        return Scale(low, high, start, end, log=True)

    def ticks(self, settings: Settings, scale: Scale, floor: float, height: float) -> CountTicks:
        """Return the layout of a tick for each pair."""
        key = (*stages.table_key("ticks", settings), scale, floor, height)
        return work.cached(key, lambda: CountTicks.piled(*distinct_counts(settings), scale, floor, height))

    def commonest_pair(self, settings: Settings) -> Cell:
        return cell_at(settings, largest_cells(settings)[0])

    def tenth_count(self, settings: Settings) -> float:
        """Return the tenth largest count: a cap there reaches the ten commonest pairs."""
        return cell_at(settings, largest_cells(settings)[:10][-1]).count


def distinct_counts(settings: Settings) -> tuple[Floats, np.ndarray]:
    """Return the distinct counts (n,), ascending, and how many pairs have each (n,).

    Real text has far fewer distinct counts than filled cells.
    """
    table = stages.table(settings)
    return work.cached(
        stages.table_key("counts", settings), lambda: np.unique(table.counts, return_counts=True)
    )


@widget(
    "weighting", "The weight of each pair", controls="cap alpha", folded="reach corpus", picture_first=True
)
def weighting(settings: Settings) -> WeightingResult:
    """The weights that x_max (the cap) and alpha give to the filled cells, beside three other schemes."""
    counts, pairs = distinct_counts(settings)
    largest = largest_cells(settings)[:MAX_LISTED]
    top_counts = stages.table(settings).counts[largest]

    def scheme(cap: float | None, alpha: float) -> WeightingScheme:
        total = weights(counts, cap or counts[-1], alpha) @ pairs
        shares = weights(top_counts, cap or counts[-1], alpha) / total
        capped = pairs[counts >= cap].sum() if cap else 0
        return WeightingScheme(
            cap=cap, alpha=alpha, commonest=shares[0], ten_commonest=shares[:10].sum(), capped=capped
        )

    current = scheme(settings.cap, settings.alpha)
    is_published = (settings.cap, settings.alpha) == (PUBLISHED_CAP, PUBLISHED_ALPHA)
    smallest_weight, largest_weight = weights(counts[[0, -1]], settings.cap, settings.alpha)
    return WeightingResult(
        pairs=pairs.sum(),
        smallest_count=counts[0],
        largest_count=counts[-1],
        smallest_weight=smallest_weight,
        largest_weight=largest_weight,
        weight_ratio=largest_weight / smallest_weight,
        capped=current.capped,
        capped_pairs=[cell_at(settings, index) for index in largest[: current.capped]],
        commonest=current.commonest,
        ten_commonest=current.ten_commonest,
        ten_commonest_uncapped=scheme(None, settings.alpha).ten_commonest,
        schemes={
            "alike": scheme(None, 0),
            "proportional": scheme(None, 1),
            "published": scheme(PUBLISHED_CAP, PUBLISHED_ALPHA),
            "yours": scheme(top_counts[:10][-1], settings.alpha) if is_published else current,
        },
    )

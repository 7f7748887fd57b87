"""Scene 8: the weighting function over the counts of the 72 words, and which pairs get the weight."""

from dataclasses import replace
from functools import cache
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.datasets.word_groups import GROUP_BY_WORD, MAX_REACH, WORDS
from glovelab.glove.model import Floats
from glovelab.glove.weighting import weights as weighting_function
from glovelab.pipeline import group_fit
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import CAP, WidgetSettings
from glovelab.plotting.scales import Scale
from glovelab.plotting.strips import strip_path
from glovelab.widgets import Result, widget

_EDGES = (0.1, 1, 100, 1000)
"""The counts at which the three bands begin and end. Every filled cell is in one of them."""
_EXAMPLES = {"rare": ("moon", "cheese"), "medium": ("moon", "orbit"), "common": ("football", "club")}


class WeightsSettings(WidgetSettings):
    cap: Annotated[float, replace(CAP, stops=(0.1, 0.2, *CAP.stops))] = Field(
        100, ge=_EDGES[0], le=_EDGES[-1], description="The count at which a pair's weight stops growing."
    )
    alpha: Annotated[float, Control("Alpha", usual_name="power", step=0.05)] = Field(
        0.75, ge=0, le=1, description="The power by which weight grows below the cap."
    )


class CountBand(BaseModel):
    name: str
    low: float = Field(description="The band holds the cells whose count is at least this.")
    high: float = Field(description="Their counts are below this.")
    cells: int
    share_of_cells: float = Field(description="Its share of the weight if all filled cells weighed the same.")
    share_of_weight: float = Field(description="Its share of the sum of f(X).")
    share_of_counts: float = Field(description="Its share of the weight if each cell weighed its count.")
    example_word: str
    example_context: str
    example_count: float
    example_weight: float

    def example(self) -> list[tuple[str, int]]:
        """Return the two words of the example, each with its group."""
        return [(word, GROUP_BY_WORD[word]) for word in (self.example_word, self.example_context)]

    def dots(self, counts: Scale, top: float, bottom: float) -> str:
        """Return a path with a dot for each pair of words in the band."""
        return _dots(self.low, self.high, counts, top, bottom)


class WeightsResult(Result):
    filled: int = Field(description="How many cells of the 72 words' matrix, at reach 10, have a count.")
    empty: int = Field(description="How many have none, and so have no weight.")
    bands: list[CountBand] = Field(description="The filled cells in three bands, from rare to common.")


def _matrix() -> Floats:
    """Return the counts, rounded so that fractions that add up to a band's edge are not just below it."""
    return group_fit.dense_matrix(MAX_REACH).round(9)


@cache
def _dots(low: float, high: float, counts: Scale, top: float, bottom: float) -> str:
    pairs = np.triu(_matrix())
    return strip_path(map(counts, pairs[(pairs >= low) & (pairs < high)]), top, bottom)


@widget("weights", "The weighting function", controls="cap alpha", picture_first=True)
def weights(settings: WeightsSettings) -> WeightsResult:
    """How the weighting function shares the weight in the loss between rare, medium and common pairs."""
    counts = _matrix()
    weight, filled = weighting_function(counts, settings.cap, settings.alpha), int(np.count_nonzero(counts))
    bands = []
    for (name, (word, context)), low, high in zip(_EXAMPLES.items(), _EDGES[:-1], _EDGES[1:], strict=True):
        inside, cell = (counts >= low) & (counts < high), (WORDS.index(word), WORDS.index(context))
        bands.append(
            CountBand(
                name=name,
                low=low,
                high=high,
                cells=int(inside.sum()),
                share_of_cells=inside.sum() / filled,
                share_of_weight=weight[inside].sum() / weight.sum(),
                share_of_counts=counts[inside].sum() / counts.sum(),
                example_word=word,
                example_context=context,
                example_count=counts[cell],
                example_weight=weight[cell],
            )
        )
    return WeightsResult(filled=filled, empty=counts.size - filled, bands=bands)

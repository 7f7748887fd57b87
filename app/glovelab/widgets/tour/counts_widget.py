"""Scene 3: a context window that moves along a sentence, and the co-occurrence matrix of the 72 words."""

from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from glovelab.datasets.word_groups import GROUP_OF, MAX_REACH, WORDS, counts_by_distance
from glovelab.glove.model import Floats
from glovelab.jobs import work
from glovelab.pipeline import group_fit
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import REACH, WidgetSettings
from glovelab.plotting.heat_map import LEVELS, HeatMap, heat_map
from glovelab.widgets import Result, widget

SENTENCE = ("the", "moon", "is", "between", "the", "sun", "and", "earth")
"""The end of a sentence in Wikipedia's article "Moon", which is part of the counted text."""
_DISTINCT = tuple(dict.fromkeys(SENTENCE))
_FULL_SHADE = 6
"""The ln(1 + count) that takes the strongest shade."""
_STAGES = {"sentence": "One sentence", "alphabetical": "All the text", "grouped": "Sort by group"}


class CountsSettings(WidgetSettings):
    stage: Annotated[Literal["sentence", "alphabetical", "grouped"], Control("Show", names=_STAGES)] = Field(
        "sentence", description="One sentence, or the whole matrix in alphabetical order or by group."
    )
    position: Annotated[int, Control("Position")] = Field(
        2, ge=1, le=len(SENTENCE), description="Which word of the sentence is the centre of the window."
    )
    reach: Annotated[int, REACH] = Field(
        4, ge=1, le=MAX_REACH, description="How many words the window holds on each side of its centre."
    )
    row: Annotated[str, Control("Row")] = Field(
        "moon", max_length=200, description="The word of the chosen cell in the whole matrix."
    )
    column: Annotated[str, Control("Column")] = Field(
        "sun", max_length=200, description="The context word of the chosen cell."
    )


class WindowWord(BaseModel):
    position: int = Field(description="Its place in the sentence, from 1.")
    distance: int = Field(description="How far it is from the centre word. It adds 1/distance.")


class CountsResult(Result):
    sentence: list[str] = Field(description="The words of the sentence.")
    window: list[WindowWord] = Field(description="The context words of the centre word.")
    counted: dict[str, dict[str, float]] = Field(
        description="The sentence's filled cells so far, by word and then by context word."
    )
    cell: tuple[str, str] = Field(description="The row and the column of the chosen cell.")
    count: float = Field(description="The chosen cell's count in the whole text.")
    filled: int = Field(description="How many cells of the 72 × 72 matrix are not zero.")
    within_groups: float = Field(description="The share of its total that is between words of one group.")

    def window_by_word(self) -> dict[str, list[WindowWord]]:
        places: dict[str, list[WindowWord]] = {}
        for each in self.window:
            places.setdefault(self.sentence[each.position - 1], []).append(each)
        return places

    def distinct_words(self) -> tuple[str, ...]:
        return _DISTINCT

    def text_length(self) -> int:
        return counts_by_distance().length

    def order(self, stage: str) -> list[str]:
        """Return the 72 words in the order of the rows, which is that of the columns too."""
        return sorted(WORDS) if stage == "alphabetical" else list(WORDS)

    def shaded(self, stage: str, reach: int) -> HeatMap:
        order = [WORDS.index(word) for word in self.order(stage)]
        return work.cached(
            ("shades of the counts", stage, reach),
            lambda: _shades(group_fit.dense_matrix(reach)[np.ix_(order, order)]),
        )

    def shaded_key(self, counts: list[float]) -> HeatMap:
        return _shades(np.array(counts))

    def lower_triangle(self, reach: int) -> str:
        """Return the counts on and under the diagonal, row by row in the order of `WORDS`, for the script."""
        counts = group_fit.dense_matrix(reach)[np.tril_indices(len(WORDS))]
        return work.cached(("digits of the counts", reach), lambda: " ".join(f"{x:.3g}" for x in counts))


def _shades(counts: Floats) -> HeatMap:
    """Shade counts by their logarithms. Even the smallest differs from an empty cell."""
    return heat_map(np.maximum(np.log1p(counts), (counts > 0) * _FULL_SHADE / LEVELS), _FULL_SHADE)


def _window(centre: int, reach: int) -> list[WindowWord]:
    return [
        WindowWord(position=position, distance=abs(position - centre))
        for position in range(1, len(SENTENCE) + 1)
        if 0 < abs(position - centre) <= reach
    ]


@widget("counts", "Count the contexts", controls="reach", folded="position row column", picture_first=True)
def counts(settings: CountsSettings) -> CountsResult:
    """A context window fills a co-occurrence matrix: from one sentence, and then from the whole text."""
    counted: dict[str, dict[str, float]] = {}
    for centre, word in enumerate(SENTENCE[: settings.position], 1):
        cells = counted.setdefault(word, {})
        for each in _window(centre, settings.reach):
            context = SENTENCE[each.position - 1]
            cells[context] = cells.get(context, 0) + 1 / each.distance
    matrix = group_fit.dense_matrix(settings.reach)
    row, column = group_fit.find_row(settings.row, "row"), group_fit.find_row(settings.column, "column")
    return CountsResult(
        sentence=list(SENTENCE),
        window=_window(settings.position, settings.reach),
        counted=counted,
        cell=(WORDS[row], WORDS[column]),
        count=matrix[row, column],
        filled=int(np.count_nonzero(matrix)),
        within_groups=matrix[GROUP_OF[:, None] == GROUP_OF].sum() / matrix.sum(),
    )

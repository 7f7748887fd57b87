"""Scene 6: the factorisation. Two thin matrices and two strips of biases multiply out to a copy of ln X."""

import json
from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from glovelab.datasets.word_groups import GROUP_OF, MAX_REACH, WORDS
from glovelab.glove.hyperparameters import FitSettings
from glovelab.glove.model import Floats, Parameters
from glovelab.jobs import work
from glovelab.pipeline import group_fit
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import WIDTH, WidgetSettings
from glovelab.plotting.heat_map import HeatMap, heat_map
from glovelab.widgets import Result, widget

TRAINING = FitSettings(cap=10.0, passes=50, rate=0.2)
"""Longer than the opening's, and with a lower cap, so that the width is what limits the copy."""
_WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16)
"""Even at the last, the vectors and biases hold fewer numbers than X has filled cells."""
_PALEST, _DARKEST = -3.0, 6.0
"""The values of ln X at the two ends of the shades."""
_STRONGEST = 1.0
"""The size of a vector's number, or of a bias, that takes the strongest shade."""


class ProductSettings(WidgetSettings):
    width: Annotated[int, replace(WIDTH, stops=_WIDTHS)] = Field(
        8, ge=1, le=_WIDTHS[-1], description="How many numbers make a vector."
    )
    word: Annotated[str, Control("Row word")] = Field(
        "album", max_length=200, description="The word of the chosen cell's row: one of the 72."
    )
    context: Annotated[str, Control("Column word")] = Field(
        "band", max_length=200, description="The word of the chosen cell's column: one of the 72."
    )


class FactorPictures(NamedTuple):
    """The shades of each matrix, and the JSON from which the page's script works out any cell."""

    word: HeatMap
    context: HeatMap
    word_bias: HeatMap
    context_bias: HeatMap
    prediction: HeatMap
    log_counts: HeatMap
    empty: HeatMap
    numbers: str


class ProductResult(Result):
    word: str = Field(description="The word of the chosen cell's row, i.")
    context: str = Field(description="The word of the chosen cell's column, j.")
    word_vector: list[float] = Field(description="Row i of W.")
    context_vector: list[float] = Field(description="Row j of W̃.")
    dot: float = Field(description="The dot product of the two vectors.")
    word_bias: float = Field(description="The bias term of the row's word.")
    context_bias: float = Field(description="The bias term of the column's word.")
    prediction: float = Field(description="The dot product plus the two bias terms.")
    count: float = Field(description="The cell of the co-occurrence matrix X, at reach 10.")
    log_count: float | None = Field(description="ln X in the cell, or null if it is empty.")
    filled: int = Field(description="How many cells of X are filled. Only those are fitted.")
    parameters: int = Field(description="How many numbers the vectors and the bias terms hold.")
    mean_error: float = Field(description="The mean of |prediction − ln X| over the filled cells.")
    mean_error_at_width_1: float = Field(description="The same for vectors of one number.")

    def cell(self) -> tuple[int, int]:
        return WORDS.index(self.word), WORDS.index(self.context)

    def training(self) -> FitSettings:
        return TRAINING

    def pictures(self) -> FactorPictures:
        width = len(self.word_vector)
        return work.cached(("pictures of the factorisation", width), lambda: _pictures(_fitted(width)))


@widget(
    "product", "GloVe as a matrix factorisation", controls="width", folded="word context", picture_first=True
)
def product(settings: ProductSettings) -> ProductResult:
    """GloVe fitted to the tour's 72 words: the prediction of one cell of ln X, and the error over all."""
    i, j = group_fit.find_row(settings.word, "word"), group_fit.find_row(settings.context, "context")
    fitted, counts = _fitted(settings.width), group_fit.dense_matrix(MAX_REACH)
    return ProductResult(
        word=WORDS[i],
        context=WORDS[j],
        word_vector=fitted.word[i].tolist(),
        context_vector=fitted.context[j].tolist(),
        dot=fitted.word[i] @ fitted.context[j],
        word_bias=fitted.word_bias[i],
        context_bias=fitted.context_bias[j],
        prediction=float(fitted.predict(i, j)),
        count=counts[i, j],
        log_count=np.log(counts[i, j]) if counts[i, j] else None,
        filled=int(np.count_nonzero(counts)),
        parameters=sum(array.size for array in fitted),
        mean_error=_mean_error(fitted, counts),
        mean_error_at_width_1=_mean_error(_fitted(1), counts),
    )


def _fitted(width: int) -> Parameters:
    return group_fit.fit(MAX_REACH, replace(TRAINING, width=width)).parameters


def _mean_error(fitted: Parameters, counts: Floats) -> float:
    filled = np.nonzero(counts)
    return float(np.abs(fitted.predict(*filled) - np.log(counts[filled])).mean())


def _pictures(fitted: Parameters) -> FactorPictures:
    counts = group_fit.dense_matrix(MAX_REACH)
    prediction = fitted.predict(*np.indices(counts.shape))
    log_counts = np.log(np.where(counts > 0, counts, np.nan))
    factors = fitted.word, fitted.context.T, fitted.word_bias[:, None], fitted.context_bias
    word, context, word_bias, context_bias = (heat_map(each, _STRONGEST) for each in factors)
    copy, original = (heat_map(each - _PALEST, _DARKEST - _PALEST) for each in (prediction, log_counts))
    numbers = {
        "words": WORDS,
        "topics": GROUP_OF.tolist(),
        "parameters": [array.round(4).tolist() for array in fitted],
        # X is symmetric, so each row stops at the diagonal.
        "counts": [[round(x, 3) or 0 for x in row[: i + 1]] for i, row in enumerate(counts.tolist())],
    }
    packed = json.dumps(numbers, separators=(",", ":"))
    return FactorPictures(
        word, context, word_bias, context_bias, copy, original, heat_map(counts == 0, 1), packed
    )

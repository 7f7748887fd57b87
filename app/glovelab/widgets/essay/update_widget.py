"""Part 5: one update, with every number in it."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.errors import GloveLabError
from glovelab.glove.adagrad import adagrad_step, gradient_scale
from glovelab.glove.weighting import weights
from glovelab.widgets.core import pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.essay import cells
from glovelab.widgets.essay.cells import CellSettings


class UpdateSettings(CellSettings):
    after: Annotated[int, Control("After pass", most="passes", play=True)] = Field(
        1, ge=0, le=1000, description="How many passes have been taken when this pair's turn comes."
    )
    coordinate: Annotated[int, Control("Coordinate", most="width")] = Field(
        1, ge=1, le=300, description="Which coordinate of the two vectors to follow, counted from one."
    )


class Move(BaseModel):
    """What the update does to one number."""

    before: float
    slope: float
    sum_before: float = Field(description="AdaGrad's sum of squares before the update.")
    divisor: float
    step: float = Field(description="What is subtracted.")
    after: float


class UpdateResult(Result):
    first: str
    second: str
    passes: int
    count: float
    logarithm: float
    weight: float
    word_vector: list[float]
    context_vector: list[float]
    dot_product: float
    prediction: float
    error: float
    term: float = Field(description="f·e², this pair's part of the objective.")
    moves: dict[str, Move] = Field(
        description="word and context (one coordinate), word_bias and context_bias."
    )
    error_after: float

    @property
    def width(self) -> int:
        return len(self.word_vector)


@widget("update", "One update under the microscope", controls="first second rule coordinate after")
def update(settings: UpdateSettings) -> UpdateResult:
    """The update that one pair would get if its turn came next: count, weight, error, slopes and steps."""
    table, words = pipeline.table(settings), pipeline.corpus(settings).words
    i, j = cells.chosen_cell(settings, "chef")
    count = cells.dense_row(table, i)[j]
    if not count:
        raise GloveLabError(
            f"“{words[j]}” is never within reach of “{words[i]}”, so this pair gets no update. "
            "Empty the column to have a partner picked.",
            setting="second",
        )
    fit = pipeline.fit(settings.replace(passes=min(settings.after, settings.passes)))
    word, context = fit.parameters.word[i].astype(float), fit.parameters.context[j].astype(float)
    weight, prediction = (
        float(weights(count, settings.cap, settings.alpha)),
        float(fit.parameters.predict(i, j)),
    )
    error = prediction - np.log(count)
    slope = gradient_scale(settings.rule) * 2 * weight * error

    def move(value: float, slope: float, total: float, is_bias: bool = False) -> Move:
        step, new_total = adagrad_step(
            float(slope), float(total), settings.rate, settings.rule, is_bias=is_bias
        )
        divisor = np.sqrt(new_total if settings.rule == "accumulating" else total)
        return Move(
            before=value, slope=slope, sum_before=total, divisor=divisor, step=step, after=value - step
        )

    word_moves = list(map(move, word, slope * context, fit.sums.word[i]))
    context_moves = list(map(move, context, slope * word, fit.sums.context[j]))
    word_bias = move(float(fit.parameters.word_bias[i]), slope, fit.sums.word_bias[i], is_bias=True)
    context_bias = move(float(fit.parameters.context_bias[j]), slope, fit.sums.context_bias[j], is_bias=True)
    dot_after = sum(w.after * c.after for w, c in zip(word_moves, context_moves, strict=True))
    k = min(settings.coordinate, settings.width) - 1
    return UpdateResult(
        first=words[i],
        second=words[j],
        passes=settings.passes,
        count=count,
        logarithm=np.log(count),
        weight=weight,
        word_vector=word.tolist(),
        context_vector=context.tolist(),
        dot_product=word @ context,
        prediction=prediction,
        error=error,
        term=weight * error**2,
        moves={
            "word": word_moves[k],
            "context": context_moves[k],
            "word_bias": word_bias,
            "context_bias": context_bias,
        },
        error_after=dot_after + word_bias.after + context_bias.after - np.log(count),
    )

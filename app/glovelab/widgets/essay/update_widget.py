"""Part 5: one AdaGrad update for one cell, with every number in it."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.errors import GloveLabError
from glovelab.glove.adagrad import adagrad_step, gradient_scale
from glovelab.glove.weighting import weights
from glovelab.pipeline import cells, stages
from glovelab.pipeline.cells import CellSettings
from glovelab.pipeline.controls import Control
from glovelab.widgets import Result, widget


class UpdateSettings(CellSettings):
    after: Annotated[int, Control("After pass", max_from="passes", play=True)] = Field(
        1, ge=0, le=1000, description="How many passes have been taken when this pair's turn comes."
    )
    coordinate: Annotated[int, Control("Coordinate", max_from="width")] = Field(
        1, ge=1, le=300, description="Which coordinate of the two vectors to follow, counted from one."
    )


class ParameterUpdate(BaseModel):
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
    moves: dict[str, ParameterUpdate] = Field(
        description="word and context (one coordinate), word_bias and context_bias."
    )
    error_after: float

    @property
    def width(self) -> int:
        return len(self.word_vector)


@widget("update", "One update under the microscope", controls="first second rule coordinate after")
def update(settings: UpdateSettings) -> UpdateResult:
    """The update that one pair would get if its turn came next: count, weight, error, slopes and steps."""
    table, words = stages.table(settings), stages.corpus(settings).words
    i, j = cells.chosen_cell(settings, "chef")
    count = table.dense_row(i)[j]
    if not count:
        raise GloveLabError(
            f"“{words[j]}” is never within reach of “{words[i]}”, so this pair gets no update. "
            "Empty the column to have a partner picked.",
            setting="second",
        )
    fit = stages.fit(settings.replace(passes=min(settings.after, settings.passes)))
    word, context = fit.parameters.word[i].astype(float), fit.parameters.context[j].astype(float)
    weight, prediction = (
        float(weights(count, settings.cap, settings.alpha)),
        float(fit.parameters.predict(i, j)),
    )
    error = prediction - np.log(count)
    bias_gradient = gradient_scale(settings.rule) * 2 * weight * error

    def update_parameter(
        value: float, gradient: float, sum_before: float, is_bias: bool = False
    ) -> ParameterUpdate:
        step, sum_after = adagrad_step(
            float(gradient), float(sum_before), settings.rate, settings.rule, is_bias=is_bias
        )
        divisor = np.sqrt(sum_after if settings.rule == "accumulating" else sum_before)
        return ParameterUpdate(
            before=value,
            slope=gradient,
            sum_before=sum_before,
            divisor=divisor,
            step=step,
            after=value - step,
        )

    word_updates = list(map(update_parameter, word, bias_gradient * context, fit.sums.word[i]))
    context_updates = list(map(update_parameter, context, bias_gradient * word, fit.sums.context[j]))
    word_bias = update_parameter(
        float(fit.parameters.word_bias[i]), bias_gradient, fit.sums.word_bias[i], is_bias=True
    )
    context_bias = update_parameter(
        float(fit.parameters.context_bias[j]), bias_gradient, fit.sums.context_bias[j], is_bias=True
    )
    dot_after = sum(a.after * b.after for a, b in zip(word_updates, context_updates, strict=True))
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
            "word": word_updates[k],
            "context": context_updates[k],
            "word_bias": word_bias,
            "context_bias": context_bias,
        },
        error_after=dot_after + word_bias.after + context_bias.after - np.log(count),
    )

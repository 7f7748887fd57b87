"""Part 3: from the ratio of probabilities to GloVe's equation, with one fit's numbers at each step."""

from typing import Annotated

import numpy as np
from pydantic import Field

from glovelab.pipeline import cells, example_words, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import Settings
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget
from glovelab.widgets.essay.ratio_widget import RatioSettings, ratio

STEPS = 7
_MAX_PLOTTED_TRIPLES = 250


class DerivationSettings(RatioSettings):
    step: Annotated[int, Control("Step", play=True)] = Field(1, ge=1, le=STEPS, description="The step shown.")


class DerivationResult(Result):
    """Each list holds two numbers: for the first word i, and for the second word j."""

    first: str
    second: str
    probe: str
    counts: list[float] = Field(description="X_ik and X_jk")
    totals: list[float] = Field(description="X_i and X_j, the sums of the two rows")
    logarithms: list[float | None] = Field(description="ln X_ik and ln X_jk. Null for an empty cell.")
    dot_products: list[float] = Field(description="w_i·w̃_k and w_j·w̃_k")
    word_biases: list[float]
    context_bias: float
    distance: float = Field(description="The length of w_i − w_j.")
    counted_ratio: float | None = Field(
        description="Null if the probe was never seen beside the second word."
    )
    fitted_ratio: float = Field(description="exp((w_i − w_j)·w̃_k + b_i − b_j)·X_j/X_i")

    @property
    def log_probability(self) -> float:
        """ln P(k | i), the log probability of the probe given the first word."""
        return float(np.log(self.counts[0] / self.totals[0]))

    def agreement(self, settings: Settings) -> Figure:
        """Return a plot of fitted against counted ratios, for triples whose two cells are filled."""
        table, ranks = stages.table(settings), example_words.map_words(stages.corpus(settings))
        counts, totals = (
            cells.dense_block(table, ranks),
            np.array([table.row(rank)[1].sum() for rank in ranks]),
        )
        i, j, k = np.random.default_rng(0).integers(len(ranks), size=(3, 20_000))
        i, j, k = (x[(counts[i, k] * counts[j, k] > 0) & (i != j)][:_MAX_PLOTTED_TRIPLES] for x in (i, j, k))
        predict, scale = stages.fit(settings).parameters.predict, totals[j] / totals[i]
        counted = counts[i, k] / counts[j, k] * scale
        fitted = _clipped_exp(predict(ranks[i], ranks[k]) - predict(ranks[j], ranks[k])) * scale
        ends = [min([0.5, *counted]), max([2, *counted])]
        traces = [
            figures.line("equal", ends, ends, figures.FAINT, "dot", hoverinfo="skip", showlegend=False),
            figures.dots("other words", counted, fitted, figures.FAINT, 5, opacity=0.6),
        ]
        if self.counted_ratio:
            traces.append(
                figures.dots("your three", [self.counted_ratio], [self.fitted_ratio], figures.DOT, 12)
            )
        log_axis = {"type": "log", "dtick": 1}
        layout = figures.axes("counted ratio", "the fit’s ratio", xaxis=log_axis, yaxis=log_axis)
        summary = (
            "Each dot is a choice of i, j and k. On the dotted line the fit gives back the counted ratio."
        )
        return Figure("Does the fit keep the ratios?", summary, traces, layout, 300)


def _clipped_exp(power: np.ndarray) -> np.ndarray:
    return np.exp(np.clip(power, -600, 600))


@widget("derivation", "Derive the equation", controls="step first second probe")
def derivation(settings: DerivationSettings) -> DerivationResult:
    """The numbers in each step of the derivation, ending with the fit's ratio beside the counted one."""
    corpus, ratios = stages.corpus(settings), ratio(settings)
    requested = (
        None if settings.probe is None else corpus.words[stages.find_word(settings, settings.probe, "probe")]
    )
    probe = next(probe for probe in ratios.probes if requested in (None, probe.word))
    pair, k = [corpus.index[ratios.first], corpus.index[ratios.second]], corpus.index[probe.word]
    parameters, counts = stages.fit(settings).parameters, [probe.first_count, probe.second_count]
    predictions = parameters.predict(pair, k)
    return DerivationResult(
        first=ratios.first,
        second=ratios.second,
        probe=probe.word,
        counts=counts,
        totals=[ratios.first_total, ratios.second_total],
        logarithms=[np.log(count) if count else None for count in counts],
        dot_products=(parameters.word[pair] @ parameters.context[k]).tolist(),
        word_biases=parameters.word_bias[pair].tolist(),
        context_bias=parameters.context_bias[k],
        distance=np.linalg.norm(parameters.word[pair[0]] - parameters.word[pair[1]]),
        counted_ratio=probe.ratio,
        fitted_ratio=_clipped_exp(predictions[0] - predictions[1]) * ratios.second_total / ratios.first_total,
    )

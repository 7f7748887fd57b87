"""Skip-gram's objective added up along the text, and again over the table."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from glovelab.analysis import softmax as sums
from glovelab.analysis.excerpts import reindexed_prefix
from glovelab.glove import complexity, fit
from glovelab.glove.cooccurrence import count
from glovelab.jobs import work
from glovelab.widgets.core import figures, pipeline
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.settings import Settings
from glovelab.widgets.core.widget import Result, widget

# The full softmax is a square of the vocabulary, so a longer text gives only its opening.
MOST_TOKENS = 2000
POINTS = 120


@dataclass(frozen=True, eq=False)
class Terms:
    words: int
    vocabulary: int
    readings: NDArray[np.float64]
    cells: NDArray[np.float64]
    rows: NDArray[np.float64]
    unweighted: float


def terms(settings: Settings) -> Terms:
    text = work.cached(
        pipeline.corpus_key("excerpt", settings),
        lambda: reindexed_prefix(pipeline.corpus(settings), MOST_TOKENS),
    )

    def compute() -> Terms:
        table = count(text, reach=settings.reach, distance=settings.distance, side=settings.side)
        surprise = sums.negative_log_probabilities(fit.fit(table, settings.fit_settings).parameters)
        readings = sums.loss_by_pair(
            text, surprise, reach=settings.reach, distance=settings.distance, side=settings.side
        )
        alike = sums.loss_by_pair(
            text, surprise, reach=settings.reach, distance="uniform", side=settings.side
        )
        cells, rows = sums.loss_by_cell(table, surprise), sums.loss_by_word(table, surprise)
        return Terms(text.length, table.size, readings, cells, rows, float(alike.sum()))

    most = 2 * settings.reach * text.length
    seconds = 1e-6 * most + complexity.estimate_fit_seconds(
        min(most, len(text.words) ** 2), settings.fit_settings
    )
    return work.heavy(
        pipeline.fit_key("softmax", settings), Terms, compute, seconds=seconds, what="fitting the vectors"
    )


class SoftmaxResult(Result):
    words: int = Field(description="The running words that were used.")
    whole: bool = Field(description="Whether those are all of the text, or only its opening.")
    vocabulary: int
    readings: int
    cells: int
    by_reading: float = Field(
        description="−Σ ln Q over the window's readings, each weighted as in the table."
    )
    by_cell: float = Field(description="−Σ X·ln Q over the filled cells.")
    by_word: float = Field(description="Σ X_i·H(P_i, Q_i) over the words.")
    unweighted: float = Field(
        description="The walk's total if every reading counts 1, whatever its distance."
    )

    def totals(self, settings: Settings) -> Figure:
        def running(name: str, values: NDArray[np.float64], colour: str, dash: str) -> list[figures.Spec]:
            total = np.concatenate([[0], np.cumsum(values)])
            at = np.unique(np.linspace(0, len(values), POINTS).round().astype(int))
            end = figures.dots(name, at[-1:], total[-1:], colour, 9, showlegend=False, hoverinfo="skip")
            return [figures.line(name, at, total[at], colour, dash), end]

        found = terms(settings)
        traces = [
            *running("along the text", found.readings, figures.ACCENT, "solid"),
            *running("cell by cell", found.cells, figures.COUNT, "dash"),
            *running("word by word", found.rows, figures.DOT, "dot"),
        ]
        layout = figures.axes("terms added", "total so far", shapes=[figures.rule(y=self.by_cell)])
        summary = (
            f"The sums have {self.readings:,}, {self.cells:,} and {self.vocabulary:,} terms. "
            f"The dotted line is at {self.by_cell:,.2f}."
        )
        return Figure("Three routes to one total", summary, traces, layout)


@widget("softmax", "Add up skip-gram’s objective", controls="reach passes distance seed corpus")
def softmax(settings: Settings) -> SoftmaxResult:
    """Skip-gram's full-softmax objective at GloVe's vectors, summed by reading, by cell and by word."""
    found = terms(settings)
    return SoftmaxResult(
        words=found.words,
        whole=found.words == pipeline.corpus(settings).length,
        vocabulary=found.vocabulary,
        readings=len(found.readings),
        cells=len(found.cells),
        by_reading=found.readings.sum(),
        by_cell=found.cells.sum(),
        by_word=found.rows.sum(),
        unweighted=found.unweighted,
    )

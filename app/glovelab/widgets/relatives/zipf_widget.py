"""The two power laws behind the cost of a table: counts against rank, and cells against the text's length."""

import numpy as np
from pydantic import Field

from glovelab.analysis import power_laws as laws
from glovelab.analysis.power_laws import PowerLaw, Size
from glovelab.jobs import work
from glovelab.widgets.core import figures, pipeline
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.settings import Settings
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.relatives.drawing import logarithmic

PAPER_FALL, PAPER_GROWTH = 1.25, 0.8


def fall(s: Settings) -> laws.Fall:
    table = pipeline.table(s)
    return work.cached(pipeline.table_key("fall", s), lambda: laws.measure_fall(table.counts))


class Zipf(Result):
    cells: int
    ranks: list[int] = Field(description="Ranks of cells by count, evenly spread on a logarithmic axis.")
    counts: list[float] = Field(description="The count at each of those ranks.")
    head_exponent: float | None = Field(description="a in rank^−a, fitted to those counts that are above 1.")
    tail_exponent: float | None = Field(description="a, fitted to every pair alike, and so to the rare ones.")
    reason: str | None = Field(description="Why there are no exponents, if there are none.")
    paper_exponent: float = PAPER_FALL

    def curve(self, s: Settings) -> Figure:
        def line(name: str, law: PowerLaw, first: float, last: float, colour: str, dash: str) -> figures.Spec:
            ends = np.array([first, last], float)
            return figures.line(
                f"{name}, a = {-law.exponent:z.2f}", ends, law.scale * ends**law.exponent, colour, dash
            )

        found, traces = fall(s), [figures.dots("counted", self.ranks, self.counts, figures.COUNT, 7)]
        if found.head and found.tail:
            papers = PowerLaw(-PAPER_FALL, self.counts[-1] * self.cells**PAPER_FALL)  # through the last dot
            traces += [
                line("common pairs", found.head, 1, found.ranks[found.counts > 1][-1], figures.INK, "solid"),
                line("all pairs", found.tail, self.cells**0.6, self.cells, figures.ACCENT, "solid"),
                line("the paper", papers, self.cells**0.4, self.cells, figures.MUTED, "dash"),
            ]
        summary = (
            f"Counts fall from {self.counts[0]:,.5g} to {self.counts[-1]:,.3g} over {self.cells:,} cells."
        )
        layout = figures.axes(
            "rank of the pair", "count", xaxis=logarithmic(self.ranks), yaxis=logarithmic(self.counts)
        )
        return Figure("Count against rank", summary, traces, layout, height=360)


@widget("zipf", "How fast counts fall", controls="reach distance min_count corpus")
def zipf(s: Settings) -> Zipf:
    """The table's counts in order of size, and the power of rank by which they fall."""
    found = fall(s)
    return Zipf(
        cells=found.ranks[-1],
        ranks=found.ranks.tolist(),
        counts=found.counts.tolist(),
        head_exponent=found.head and -found.head.exponent,
        tail_exponent=found.tail and -found.tail.exponent,
        reason=None if found.head else "Too few pairs have a count above 1 to draw a line through.",
    )


class Growth(Result):
    sizes: list[Size] = Field(description="Running words, distinct words and filled cells of each opening.")
    exponent: float | None = Field(description="The power of the text's length by which filled cells grow.")
    scale: float | None = Field(description="The fitted number of cells for one word of text.")
    reason: str | None = Field(description="Why there is no exponent, if there is none.")
    paper_exponent: float = PAPER_GROWTH

    def curves(self) -> Figure:
        words = np.array([size.words for size in self.sizes], float)
        traces = [
            figures.line(
                "V², every cell", words, [size.distinct**2 for size in self.sizes], figures.MUTED, "dot"
            ),
            figures.dots("filled cells", words, [size.cells for size in self.sizes], figures.COUNT, 8),
            figures.line("|C|, the words", words, words, figures.MUTED, "dash"),
        ]
        if self.exponent is not None and self.scale is not None:
            name = f"fitted, power {self.exponent:z.2f}"
            traces.insert(2, figures.line(name, words, self.scale * words**self.exponent, figures.COUNT))
        first, last = self.sizes[0], self.sizes[-1]
        summary = f"{first.words:,} words fill {first.cells:,} cells, and {last.words:,} fill {last.cells:,}."
        layout = figures.axes(
            "words of text", "how many", xaxis=logarithmic(words), yaxis={"type": "log", "dtick": 1}
        )
        return Figure("Filled cells against the length of the text", summary, traces, layout, height=360)


@widget("growth", "How fast the table grows", controls="reach min_count corpus")
def growth(s: Settings) -> Growth:
    """The filled cells of ever longer openings of the text, and the power by which they grow."""

    def compute() -> Growth:
        pipeline.table(s)  # a text with no pair gets its message
        sizes = laws.sizes(pipeline.corpus(s), reach=s.reach, side=s.side)
        law: PowerLaw | None = laws.fit_growth(sizes)
        reason = None if law else "The text is too short to be cut into three lengths that hold a pair."
        return Growth(sizes=sizes, exponent=law and law.exponent, scale=law and law.scale, reason=reason)

    seconds = 3 * pipeline.table_seconds(s)
    return work.heavy(
        pipeline.table_key("growth", s), Growth, compute, seconds=seconds, what="counting the tables"
    )

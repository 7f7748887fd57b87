"""The power law of co-occurrence counts against their rank."""

import numpy as np
from pydantic import Field

from glovelab.analysis import power_laws as laws
from glovelab.analysis.power_laws import PowerLaw
from glovelab.jobs import work
from glovelab.widgets.core import figures, pipeline
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.settings import Settings
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.relatives.drawing import logarithmic

PAPER_FALL = 1.25


def fall(settings: Settings) -> laws.RankFrequency:
    table = pipeline.table(settings)
    return work.cached(pipeline.table_key("fall", settings), lambda: laws.fit_rank_frequency(table.counts))


class ZipfResult(Result):
    cells: int
    ranks: list[int] = Field(description="Ranks of cells by count, evenly spread on a logarithmic axis.")
    counts: list[float] = Field(description="The count at each of those ranks.")
    head_exponent: float | None = Field(description="a in rank^−a, fitted to those counts that are above 1.")
    tail_exponent: float | None = Field(description="a, fitted to every pair alike, and so to the rare ones.")
    reason: str | None = Field(description="Why there are no exponents, if there are none.")
    paper_exponent: float = PAPER_FALL

    def curve(self, settings: Settings) -> Figure:
        def line(name: str, law: PowerLaw, first: float, last: float, colour: str, dash: str) -> figures.Spec:
            ends = np.array([first, last], float)
            return figures.line(
                f"{name}, a = {-law.exponent:z.2f}", ends, law.scale * ends**law.exponent, colour, dash
            )

        found, traces = fall(settings), [figures.dots("counted", self.ranks, self.counts, figures.COUNT, 7)]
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
def zipf(settings: Settings) -> ZipfResult:
    """The table's counts in order of size, and the power of rank by which they fall."""
    found = fall(settings)
    return ZipfResult(
        cells=found.ranks[-1],
        ranks=found.ranks.tolist(),
        counts=found.counts.tolist(),
        head_exponent=found.head and -found.head.exponent,
        tail_exponent=found.tail and -found.tail.exponent,
        reason=None if found.head else "Too few pairs have a count above 1 to draw a line through.",
    )

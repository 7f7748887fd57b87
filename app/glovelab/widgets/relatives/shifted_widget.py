"""How the SVD of ln(1 + X) and GloVe divide their weight among empty, rare and common cells."""

import numpy as np
from pydantic import BaseModel, Field

from glovelab.glove.weighting import weights
from glovelab.jobs import work
from glovelab.pipeline import stages
from glovelab.pipeline.settings import Settings
from glovelab.plotting import figures
from glovelab.plotting.drawing import log_axis
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

BANDS = {"up to 1": 1, "over 1, up to 10": 10, "over 10": np.inf}
"""The largest count in each band of filled cells."""


class Band(BaseModel):
    cells: int
    svd: float = Field(description="Its share of the weight when every cell has the same weight.")
    glove: float = Field(description="Its share of the weight under f.")


class ShiftedResult(Result):
    smallest_count: float
    largest_count: float
    bands: dict[str, Band] = Field(description="The cells by their count, the empty ones first.")

    def targets(self) -> Figure:
        """Return a plot of the two targets, ln(1 + X) and ln X, against the count X."""
        counts = np.geomspace(min(self.smallest_count, 0.5), max(self.largest_count, 10), 40)
        traces = [
            figures.line("ln(1 + X)", counts, np.log1p(counts), figures.MUTED, "dash"),
            figures.line("ln X", counts, np.log(counts), figures.COUNT),
        ]
        layout = figures.axes("count", "target", xaxis=log_axis(counts), yaxis={"zeroline": True})
        summary = (
            "Each doubling of the count adds the same amount to ln X. Adding 1 flattens the small counts."
        )
        return Figure("The target for a cell", summary, traces, layout, height=260)

    def shares(self) -> Figure:
        """Return a bar chart of each band's share of the weight, under the SVD and under GloVe."""

        def bars(name: str, shares: list[float], colour: str) -> figures.Spec:
            texts = [f"{100 * share:.1f}%" for share in shares]
            outside = {"text": texts, "textposition": "outside", "cliponaxis": False, "constraintext": "none"}
            return figures.bars(name, list(self.bands), [100 * share for share in shares], colour, **outside)

        traces = [
            bars("SVD", [band.svd for band in self.bands.values()], figures.FAINT),
            bars("GloVe", [band.glove for band in self.bands.values()], figures.WEIGHT),
        ]
        layout = figures.bar_axes("per cent of all the weight")
        layout["xaxis"] |= {"range": [0, 118], "showticklabels": False, "showgrid": False}
        empty = self.bands["empty"]
        summary = (
            f"Empty cells ({empty.cells:,}) get {empty.svd:.1%} of the SVD’s weight, and none of GloVe’s."
        )
        return Figure("Which cells get the weight, by their count", summary, traces, layout, height=260)


@widget("shifted", "The SVD of ln(1 + X) beside GloVe", controls="reach cap corpus", picture_first=True)
def shifted(settings: Settings) -> ShiftedResult:
    """The share of the weight on empty, rare and common cells, under an SVD and under GloVe."""
    table = stages.table(settings)

    def compute() -> ShiftedResult:
        weight, cells = weights(table.counts, settings.cap, settings.alpha), table.size**2
        band = np.searchsorted(list(BANDS.values()), table.counts)
        totals = zip(
            BANDS, np.bincount(band, None, 3), np.bincount(band, weight / weight.sum(), 3), strict=True
        )
        bands = {"empty": Band(cells=cells - table.filled, svd=1 - table.filled / cells, glove=0)}
        bands |= {name: Band(cells=number, svd=number / cells, glove=share) for name, number, share in totals}
        return ShiftedResult(smallest_count=table.counts.min(), largest_count=table.counts.max(), bands=bands)

    return work.cached((*stages.table_key("shifted", settings), settings.cap, settings.alpha), compute)

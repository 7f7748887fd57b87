"""Part 7: what fits from different seeds predict for an empty cell, and for a filled one."""

import numpy as np
from pydantic import Field

from glovelab.errors import GloveLabError
from glovelab.pipeline import cells, example_words, seeds, stages
from glovelab.pipeline.cells import Cell, CellSettings
from glovelab.pipeline.seeds import SeedsSettings, Spread
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget


class UnseenSettings(CellSettings, SeedsSettings):
    pass


class CellPredictions(Cell):
    logarithm: float | None = Field(description="The target. Null for an empty cell, which has none.")
    predictions: Spread


class UnseenResult(Result):
    first: str
    second: str
    starts: int
    chosen: CellPredictions = Field(
        description="The reader's cell, or else an empty one if the table has any."
    )
    filled: CellPredictions = Field(description="A well-counted cell, for comparison.")
    smallest_logarithm: float = Field(description="Among the filled cells.")

    def strips(self) -> Figure:
        """Return a strip plot of each seed's prediction for the two cells."""
        compared, traces = (self.filled, self.chosen), []
        for level, cell in enumerate(compared):
            heights = level + 0.5 * seeds.jitter(self.starts)
            style: figures.Spec = {"opacity": 0.5, "showlegend": not level, "hoverinfo": "x"}
            traces.append(figures.dots("one start", cell.predictions.values, heights, figures.DOT, **style))
        for level, cell in enumerate(compared):
            if cell.logarithm is not None:
                ends = [level - 0.38, level + 0.38]
                traces.append(
                    figures.line(
                        "target, ln X", [cell.logarithm] * 2, ends, figures.COUNT, showlegend=not level
                    )
                )
        names = [
            f"{figures.label(cell.row)}–{figures.label(cell.column)}<br>{'filled' if cell.count else 'empty'}"
            for cell in compared
        ]
        layout = figures.axes(
            "predicted ln X", "", yaxis={"tickvals": [0, 1], "ticktext": names, "showgrid": False}
        )
        summary = " ".join(
            f"For {cell.row}–{cell.column} they run "
            f"from {cell.predictions.lowest:.2f} to {cell.predictions.highest:.2f}."
            for cell in compared
        )
        values = zip(range(self.starts), *(cell.predictions.values for cell in compared), strict=True)
        table = [["Start", *(f"{cell.row}–{cell.column}" for cell in compared)], *values]
        return Figure(f"Predictions from {self.starts} starts", summary, traces, layout, 240, table=table)


def empty_cell(settings: CellSettings) -> tuple[int, int]:
    """Return the row and column of the reader's cell, or pick a column that leaves the cell empty.

    Content words are preferred. If the row has no empty cell, the column is that of its smallest count.
    """
    corpus, row = stages.corpus(settings), stages.chosen_word(settings, "first", "chef")
    if settings.second is not None:
        return row, stages.find_word(settings, settings.second, "second")
    candidates = np.array(
        [example_words.example_word(corpus, ["telescope"], 1), *example_words.content_words(corpus)]
    )
    candidates = candidates[np.argsort(candidates == row, kind="stable")]
    return row, int(candidates[stages.table(settings).dense_row(row)[candidates].argmin()])


@widget("unseen", "Ask about a pair that never met", controls="first second width passes")
def unseen(settings: UnseenSettings) -> UnseenResult:
    """What fits from many starts predict for an empty cell, beside what they predict for a filled one."""
    table, words, seed_count = (
        stages.table(settings),
        stages.corpus(settings).words,
        settings.seed_count(seeds.seconds_per_seed(settings)),
    )
    compared = [empty_cell(settings), cells.chosen_cell(settings.replace(second=None), "chef")]
    if not table.dense_row(compared[1][0])[compared[1][1]]:
        raise GloveLabError(
            f"“{words[compared[1][0]]}” has no neighbours in this table. Choose another word.",
            setting="first",
        )
    rows, columns = zip(*compared, strict=True)
    key = (*stages.fit_key("unseen", settings), *rows, *columns)
    predictions = seeds.measure_seeds(
        key, settings, seed_count, lambda fit: fit.parameters.predict(rows, columns).tolist()
    )
    chosen, filled = (
        CellPredictions(
            row=words[i],
            column=words[j],
            count=(x := table.dense_row(i)[j]),
            logarithm=np.log(x) if x else None,
            predictions=seeds.spread(values),
        )
        for (i, j), values in zip(compared, predictions.T, strict=True)
    )
    smallest = cells.cached_totals(settings).smallest_logarithm
    return UnseenResult(
        first=chosen.row,
        second=chosen.column,
        starts=seed_count,
        chosen=chosen,
        filled=filled,
        smallest_logarithm=smallest,
    )

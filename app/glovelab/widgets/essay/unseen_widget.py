"""Part 7: what different starts predict for an empty cell, and for a filled one."""

import numpy as np
from pydantic import Field

from glovelab.errors import GloveLabError
from glovelab.widgets.core import example_words, figures, pipeline
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.essay import cells, seeds
from glovelab.widgets.essay.cells import Cell, CellSettings
from glovelab.widgets.essay.seeds import Spread, StartsSettings


class UnseenSettings(CellSettings, StartsSettings):
    pass


class Predicted(Cell):
    logarithm: float | None = Field(description="The target. Null for an empty cell, which has none.")
    predictions: Spread


class UnseenResult(Result):
    first: str
    second: str
    starts: int
    chosen: Predicted = Field(description="The reader's cell, or else an empty one if the table has any.")
    filled: Predicted = Field(description="A well-counted cell, for comparison.")
    smallest_logarithm: float = Field(description="Among the filled cells.")

    def strips(self) -> Figure:
        both, traces = (self.filled, self.chosen), []
        for level, cell in enumerate(both):
            heights = level + 0.5 * seeds.jitter(self.starts)
            style: figures.Spec = {"opacity": 0.5, "showlegend": not level, "hoverinfo": "x"}
            traces.append(figures.dots("one start", cell.predictions.values, heights, figures.DOT, **style))
        for level, cell in enumerate(both):
            if cell.logarithm is not None:
                ends = [level - 0.38, level + 0.38]
                traces.append(
                    figures.line(
                        "target, ln X", [cell.logarithm] * 2, ends, figures.COUNT, showlegend=not level
                    )
                )
        names = [
            f"{figures.label(c.row)}–{figures.label(c.column)}<br>{'filled' if c.count else 'empty'}"
            for c in both
        ]
        layout = figures.axes(
            "predicted ln X", "", yaxis={"tickvals": [0, 1], "ticktext": names, "showgrid": False}
        )
        summary = " ".join(
            f"For {c.row}–{c.column} they run from {c.predictions.lowest:.2f} to {c.predictions.highest:.2f}."
            for c in both
        )
        values = zip(range(self.starts), *(cell.predictions.values for cell in both), strict=True)
        table = [["Start", *(f"{cell.row}–{cell.column}" for cell in both)], *values]
        return Figure(f"Predictions from {self.starts} starts", summary, traces, layout, 240, table=table)


def empty_cell(settings: CellSettings) -> tuple[int, int]:
    """The reader's row, and a telling word that it never met. If it met them all, the one it met least."""
    corpus, row = pipeline.corpus(settings), pipeline.chosen_word(settings, "first", "chef")
    if settings.second is not None:
        return row, pipeline.find(settings, settings.second, "second")
    order = np.array([example_words.example(corpus, ["telescope"], 1), *example_words.content_words(corpus)])
    order = order[np.argsort(order == row, kind="stable")]
    return row, int(order[cells.dense_row(pipeline.table(settings), row)[order].argmin()])


@widget("unseen", "Ask about a pair that never met", controls="first second width passes")
def unseen(settings: UnseenSettings) -> UnseenResult:
    """What fits from many starts predict for an empty cell, beside what they predict for a filled one."""
    table, words, count = (
        pipeline.table(settings),
        pipeline.corpus(settings).words,
        settings.how_many(seeds.seconds_a_start(settings)),
    )
    both = [empty_cell(settings), cells.chosen_cell(settings.replace(second=None), "chef")]
    if not cells.dense_row(table, both[1][0])[both[1][1]]:
        raise GloveLabError(
            f"“{words[both[1][0]]}” has no neighbours in this table. Choose another word.", setting="first"
        )
    rows, columns = zip(*both, strict=True)
    key = (*pipeline.fit_key("unseen", settings), *rows, *columns)
    predictions = seeds.over_starts(
        key, settings, count, lambda fit: fit.parameters.predict(rows, columns).tolist()
    )
    chosen, filled = (
        Predicted(
            row=words[i],
            column=words[j],
            count=(x := cells.dense_row(table, i)[j]),
            logarithm=np.log(x) if x else None,
            predictions=seeds.spread(values),
        )
        for (i, j), values in zip(both, predictions.T, strict=True)
    )
    smallest = cells.cached_totals(settings).smallest_logarithm
    return UnseenResult(
        first=chosen.row,
        second=chosen.column,
        starts=count,
        chosen=chosen,
        filled=filled,
        smallest_logarithm=smallest,
    )

"""Single cells of the table, by name, and the figures that sum up all of them."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from glovelab.analysis.window_pairs import count_window_pairs
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.jobs import work
from glovelab.widgets.core import example_words, figures, pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.settings import Settings, Word

MOST_SHOWN = 40
_LARGEST = 100


class CellSettings(Settings):
    first: Annotated[Word, Control("Row")] = Field(None, description="The centre word of the chosen cell.")
    second: Annotated[Word, Control("Column")] = Field(None, description="Its neighbour.")


class Cell(BaseModel):
    row: str
    column: str
    count: float


class Totals(BaseModel):
    """The table in a few numbers."""

    words: int = Field(description="Distinct words: the table has a row and a column for each.")
    cells: int
    filled: int
    blank_share: float
    total: float = Field(description="The sum of all counts.")
    smallest: float
    largest: float
    smallest_logarithm: float
    largest_logarithm: float
    below_one: int = Field(description="Filled cells with a count below one, and so a negative logarithm.")
    mean_logarithm: float


def totals(table: CooccurrenceMatrix) -> Totals:
    logarithms = np.log(table.counts)
    return Totals(
        words=table.size,
        cells=table.size**2,
        filled=table.filled,
        blank_share=1 - table.filled / table.size**2,
        total=table.counts.sum(),
        smallest=table.counts.min(),
        largest=table.counts.max(),
        smallest_logarithm=logarithms.min(),
        largest_logarithm=logarithms.max(),
        below_one=np.count_nonzero(table.counts < 1 - 1e-9),  # 1/2 + 1/3 + 1/6 is one, however it rounds
        mean_logarithm=logarithms.mean(),
    )


def cached_totals(settings: Settings) -> Totals:
    table = pipeline.any_table(settings)
    return work.cached(pipeline.table_key("totals", settings), lambda: totals(table))


def largest_cells(settings: Settings) -> NDArray[np.int64]:
    """The places of the hundred largest counts, largest first. Equal ones stay in the table's order."""
    counts = pipeline.any_table(settings).counts

    def find() -> NDArray[np.int64]:
        bar = np.partition(counts, -_LARGEST)[-_LARGEST] if len(counts) > _LARGEST else 0
        places = np.flatnonzero(counts >= bar)
        return places[np.argsort(-counts[places], kind="stable")[:_LARGEST]]

    return work.cached(pipeline.table_key("largest", settings), find)


def position(table: CooccurrenceMatrix, place: int) -> tuple[int, int]:
    """The row and column of the cell in this place of the table's list."""
    return int(np.searchsorted(table.starts, place, side="right")) - 1, int(table.columns[place])


def cell_at(settings: Settings, place: int) -> Cell:
    table, words = pipeline.any_table(settings), pipeline.corpus(settings).words
    row, column = position(table, place)
    return Cell(row=words[row], column=words[column], count=table.counts[place])


def dense_row(table: CooccurrenceMatrix, row: int) -> NDArray[np.float64]:
    """(V,) one row with its zeros."""
    columns, counts = table.row(row)
    dense = np.zeros(table.size)
    dense[columns] = counts
    return dense


def block(table: CooccurrenceMatrix, ranks: NDArray[np.int64]) -> NDArray[np.float64]:
    """The counts among a few words, as a small square."""
    return np.array([dense_row(table, row)[ranks] for row in ranks])


def readings(settings: Settings) -> int:
    corpus = pipeline.corpus(settings)
    return work.cached(
        pipeline.table_key("readings", settings),
        lambda: count_window_pairs(corpus, settings.reach, settings.side),
    )


def chosen_cell(settings: CellSettings, *favourites: str) -> tuple[int, int]:
    """The reader's row and column. Where one is not given, it is picked to make a filled cell."""
    table, corpus = pipeline.any_table(settings), pipeline.corpus(settings)
    row = pipeline.chosen_word(settings, "first", *favourites)
    if settings.first is None and not len(table.row(row)[0]):
        row = position(table, largest_cells(settings)[0])[0]
    if settings.second is not None:
        return row, pipeline.find(settings, settings.second, "second")
    telling = example_words.content_words(corpus)
    counts = dense_row(table, row)[telling]
    # A telling partner makes a better example than "the", which would win on count alone.
    better = counts[: max(2, 4 * len(telling) // 5)]
    return row, int(telling[better.argmax() if better.any() else counts.argmax()])


def shown_words(settings: Settings, *, by_topic: bool) -> NDArray[np.int64]:
    """The commonest words, in order of frequency or gathered by topic with the shared words last."""
    corpus = pipeline.corpus(settings)
    ranks = np.arange(min(len(corpus.words), MOST_SHOWN))
    if not (by_topic and corpus.topics):
        return ranks
    ranks = np.sort(example_words.content_words(corpus)[:MOST_SHOWN])
    return ranks[np.argsort(corpus.topic_of[ranks] % (len(corpus.topics) + 1), kind="stable")]


def heatmap(
    words: list[str], values: NDArray[np.float64], name: str, **style: Any
) -> tuple[figures.Spec, figures.Spec]:
    """A trace and a layout for a square of words, where nan is a blank cell."""
    labels = figures.labels(words)
    trace: figures.Spec = {
        "type": "heatmap",
        "name": name,
        "x": labels,
        "y": labels,
        "z": figures.numbers(values),
    }
    trace |= {"xgap": 1, "ygap": 1, "hovertemplate": f"%{{y}}–%{{x}}: {name} %{{z:.3~f}}<extra></extra>"}
    trace["colorbar"] = {"thickness": 10, "outlinewidth": 0, "len": 0.6} | style.pop("colorbar", {})
    axis = {
        "type": "category",
        "showgrid": False,
        "dtick": 1,
        "tickfont": {"size": 11},
        "constrain": "domain",
        "ticks": "",
    }
    layout = {"xaxis": axis | {"side": "top", "tickangle": -90}, "yaxis": axis | {"autorange": "reversed"}}
    return trace | style, layout | {"margin": {"b": 4}}

"""Part 1: one word's context words, which are its row of the table."""

import numpy as np
from pydantic import Field

from glovelab.pipeline import cells, stages
from glovelab.pipeline.cells import Cell
from glovelab.pipeline.settings import Settings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

MAX_LISTED = 14


class CompanySettings(Settings):
    word: Word = Field(None, description="The word whose row is shown.")


class CompanyResult(Result):
    word: str
    occurrences: int
    partners: int = Field(description="The filled cells of its row.")
    row_total: float
    row: list[Cell] = Field(description=f"The {MAX_LISTED} largest.")
    readings: int = Field(description="How many times one walk of the text meets a word and a neighbour.")
    filled: int = Field(description="The filled cells of the whole table.")

    def bars(self, settings: Settings) -> Figure:
        """Return a bar chart of the largest counts in the row."""
        corpus, words = stages.corpus(settings), [cell.column for cell in self.row]
        colours = [figures.topic_colour(corpus.topic_of[corpus.index[word]]) for word in words]
        counts = [cell.count for cell in self.row]
        texts = [figures.short_number(count) for count in counts]
        trace = figures.bars("count", words, counts, colours if corpus.topics else figures.COUNT, text=texts)
        trace |= {"customdata": [[word] for word in words], "textposition": "outside", "cliponaxis": False}
        summary = f"The largest cells in the row of “{self.word}”. Choose a bar to go to that word’s row."
        layout = figures.bar_axes("count", margin={"r": 44})
        return Figure(f"The company of “{self.word}”", summary, [trace], layout, 300, picks=["word"])


@widget("company", "The company a word keeps", controls="word reach")
def company(settings: CompanySettings) -> CompanyResult:
    """The largest counts in one word's row, and the size of the table beside the walk that made it."""
    corpus, table, rank = (
        stages.corpus(settings),
        stages.table(settings),
        stages.chosen_word(settings, "word", "chef"),
    )
    columns, counts = table.row(rank)
    word = corpus.words[rank]
    return CompanyResult(
        word=word,
        occurrences=corpus.counts[rank],
        partners=len(columns),
        row_total=counts.sum(),
        row=[
            Cell(row=word, column=corpus.words[columns[index]], count=counts[index])
            for index in np.argsort(-counts, kind="stable")[:MAX_LISTED]
        ],
        readings=cells.window_pair_count(settings),
        filled=table.filled,
    )

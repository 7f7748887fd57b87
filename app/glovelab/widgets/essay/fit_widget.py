"""The playground: one training run, its loss curve, and its words on a map, epoch by epoch."""

from collections.abc import Mapping
from typing import Annotated, cast

from pydantic import Field

from glovelab.glove.vectors import Vectors
from glovelab.pipeline import example_words, kept_fits, playback, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.fit_summary import FitSummary, TopicNeighbour, fit_summary, topic_neighbours
from glovelab.pipeline.metrics import Quality, scorer_for
from glovelab.pipeline.settings import RecipeSettings, Settings, Word
from glovelab.plotting.loss_plot import LossPlot
from glovelab.widgets import Result, run_widget, widget, widgets

NEIGHBOURS = 5


class FitWidgetSettings(RecipeSettings):
    word: Word = Field(None, description="The word whose nearest neighbours are listed.")
    at: Annotated[int | None, Control("Epoch shown", max_from="passes", play=True)] = Field(
        None, ge=1, le=1000, description="The epoch that the map shows. The results are those of the last."
    )


class FitResult(FitSummary, Result):
    words: int = Field(description="The size of the vocabulary.")
    pairs: int = Field(description="Filled cells of the co-occurrence matrix, without any subsampling.")
    unknowns: int = Field(description="Parameters: two vectors and two bias terms for each word.")
    word: str
    neighbours: list[TopicNeighbour]
    at: int

    @property
    def passes(self) -> int:
        return len(self.losses)

    def at_shown_pass(self, settings: Settings) -> tuple[int, Quality, list[TopicNeighbour]]:
        """Return the epoch to show, with the scores and the neighbours after that epoch.

        Earlier epochs are kept only for the words on the map, so a larger vocabulary always gets the last.
        """
        if self.at == self.passes or self.words > example_words.MAP_SIZE:
            return self.passes, self, self.neighbours
        vectors = Vectors(
            stages.corpus(settings).words, stages.fit_with_trajectory(settings).trajectory[self.at - 1]
        )
        return (
            self.at,
            scorer_for(settings).evaluate(vectors.matrix),
            topic_neighbours(settings, vectors, self.word, NEIGHBOURS),
        )

    def on_map(self, settings: Settings) -> dict[str, playback.WrittenWord]:
        """Return the words on the map, after the epoch shown."""
        return playback.written_words(settings, self.at)

    def topics(self, settings: Settings) -> list[str]:
        return [topic.name for topic in stages.corpus(settings).topics]

    def loss_plot(self, height: int) -> LossPlot:
        """Return the layout of the loss curve, in a drawing of this height."""
        return LossPlot([self.losses], [self.at_rest], across=(46, 348), up=(height - 38, 24))


@widget(
    "fit",
    "Training, epoch by epoch",
    controls="corpus reach width cap at",
    folded="word alpha passes rate rule seed",
    picture_first=True,
)
def fit(settings: FitWidgetSettings) -> FitResult:
    """Trains GloVe, and gives each epoch's running loss, the final loss and a word's nearest neighbours."""
    word = stages.corpus(settings).words[stages.chosen_word(settings, "word", "moon")]
    summary, table = fit_summary(settings), stages.table(settings)
    return FitResult(
        **dict(summary),
        words=table.size,
        pairs=table.filled,
        unknowns=2 * table.size * (settings.width + 1),
        word=word,
        neighbours=topic_neighbours(settings, stages.fit_vectors(settings), word, NEIGHBOURS),
        at=min(settings.at or settings.passes, settings.passes),
    )


def fit_settings(query: Mapping[str, str]) -> RecipeSettings:
    """Return the settings of the fit that a query names."""
    return cast(RecipeSettings, widgets()["fit"].resolve(query))


def train_and_deliver(name: str, query: dict[str, str]) -> None:
    """Compute this widget, and store its fit for the libraries that await it. A job's process calls this."""
    run_widget(name, query)
    kept_fits.deliver(fit_settings(query))

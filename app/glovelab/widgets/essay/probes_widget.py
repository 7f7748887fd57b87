"""Scene 4 and Part 3: ratios of probabilities on real text, from counts that ship with the package."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from glovelab.evaluate.verdicts import Verdict, compare, exact, of_counts
from glovelab.glove.spelling import fold
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import DEFAULT_VECTORS, Settings
from glovelab.storage.vector_sets import BUILT_IN_ROWS
from glovelab.widgets import widget
from glovelab.widgets.essay.ratio_widget import Probe, RatioResult, compare_words

Source = Literal["encyclopedia", "english"]

_PAPER_TABLE = {
    "solid": (1.9e-4, 2.2e-5, 8.9),
    "gas": (6.6e-5, 7.8e-4, 0.085),
    "water": (3.0e-3, 2.2e-3, 1.36),
    "fashion": (1.7e-5, 1.8e-5, 0.96),
}
"""P(k | ice), P(k | steam) and their ratio, from Table 1 of Pennington, Socher and Manning (2014)."""
_MAX_DRAWN = 8
_TELLING_A_SIDE = 3
_TELLING_RATIO = 2
_NEAR_ONE = 1.5
"""A ratio is near 1 if it is within this factor of it."""


class ProbesSettings(Settings):
    first: Annotated[str, Control("First word")] = Field(
        "ice", max_length=200, description="The word i, on top of the ratio."
    )
    second: Annotated[str, Control("Second word")] = Field(
        "steam", max_length=200, description="The word j, by whose probability it is divided."
    )
    probes: Annotated[str, Control("Probes", kind="line")] = Field(
        "solid gas water fashion", max_length=120, description="Any words of the text, with spaces between."
    )
    counts: Annotated[Source, Control("Counts", on_pages=DEFAULT_VECTORS)] = Field(
        "english",
        description="Whose text was counted: encyclopedia has rows for 6,000 words, and english for 300. "
        "The english counts stand in where only they have all the words.",
    )


class ProbesResult(RatioResult):
    source: Source = Field(description="The counts that were used.")
    asked: list[Probe] = Field(description="The probes that were named, in their order.")
    words: int = Field(description="The length of the text, in tokens.")
    reach: int = Field(description="The window size at which it was counted.")
    verdicts: dict[str, Verdict] = Field(
        description="For each probe named, whether its counts show it to be likelier beside the first word."
    )

    def near_one(self) -> list[str]:
        """Return the probes whose ratio is too near 1 to say much, however sure its direction is."""
        ratios = {probe.word: probe.ratio or 0 for probe in self.asked}
        return [word for word, ratio in ratios.items() if 1 / _NEAR_ONE < ratio < _NEAR_ONE]

    def leaning(self, verdict: Verdict) -> list[str]:
        """Return the other probes that have this verdict."""
        return [
            word for word, each in self.verdicts.items() if each == verdict and word not in self.near_one()
        ]

    def drawn(self) -> list[Probe]:
        """Return the probes that get a row of the picture: the first few that were named, once each."""
        return list({probe.word: probe for probe in self.asked}.values())[:_MAX_DRAWN]

    def telling(self) -> tuple[list[Probe], list[Probe]]:
        """Return a few probes that were not named and have a high ratio, and a few that have a low one."""
        named = {self.first, self.second, *(probe.word for probe in self.asked)}
        others = [probe for probe in self.among("both") if probe.word not in named]
        high = [probe for probe in others if probe.given_first > _TELLING_RATIO * probe.given_second]
        low = [probe for probe in others[::-1] if probe.given_second > _TELLING_RATIO * probe.given_first]
        return high[:_TELLING_A_SIDE], low[:_TELLING_A_SIDE]

    def in_paper(self) -> dict[str, tuple[float, float, float]]:
        """Return the paper's probabilities and ratio for each of its probes, if it has these two words."""
        return _PAPER_TABLE if (self.first, self.second) == ("ice", "steam") else {}

    def paper_table(self) -> dict[str, tuple[float, float, float]]:
        """Return the paper's figures for ice and steam, whichever two words are compared."""
        return _PAPER_TABLE

    def extent(self) -> float:
        """Return the ratio at the end of a line that has room for every probe drawn, and for its inverse."""
        high, low = self.telling()
        ratios = [probe.ratio for probe in (*self.drawn(), *high, *low) if probe.ratio]
        return 1.2 * max([100, *ratios, *(1 / ratio for ratio in ratios)])

    def comparable_words(self) -> frozenset[str]:
        """Return the words that can be compared, which are those whose rows ship with the package."""
        return BUILT_IN_ROWS[self.source]().words


def _choose_source(settings: ProbesSettings, probe_words: list[str]) -> Source:
    """Return the counts that the settings name, or `english` if only those have all the words."""

    def has_all(source: Source) -> bool:
        rows = BUILT_IN_ROWS[source]()
        pair = {fold(settings.first), fold(settings.second)}
        return pair <= rows.words and all(word in rows.index for word in probe_words)

    return "english" if not has_all(settings.counts) and has_all("english") else settings.counts


@widget("probes", "Ice against steam, on real text", controls="first second probes", picture_first=True)
def probes(settings: ProbesSettings) -> ProbesResult:
    """The ratio probe on millions of words of English, counted beforehand with fixed settings."""
    probe_words = [fold(word) for word in settings.probes.replace(",", " ").split()]
    source = _choose_source(settings, probe_words)
    shipped = BUILT_IN_ROWS[source]()
    ranks = [shipped.find(settings.first, setting="first"), shipped.find(settings.second, setting="second")]
    probe_ranks = [shipped.find_context(word, setting="probes") for word in probe_words]
    rows = np.array([shipped.dense_row(rank) for rank in ranks])
    names = shipped.contexts[ranks[0]], shipped.contexts[ranks[1]]
    result = compare_words(shipped.contexts, names, rows, probe_ranks)
    by_word = {probe.word: probe for probe in result.probes}
    even = exact(result.first_total / (result.first_total + result.second_total))
    return ProbesResult(
        **dict(result),
        source=source,
        asked=[by_word[word] for word in probe_words],
        words=shipped.length,
        reach=shipped.window.reach,
        verdicts={
            word: compare(of_counts(by_word[word].first_count, by_word[word].second_count), even)
            for word in probe_words
        },
    )

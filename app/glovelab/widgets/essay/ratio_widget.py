"""Part 3: two words compared by the ratio of their co-occurrence probabilities with probe words."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from glovelab.errors import GloveLabError
from glovelab.glove.model import Floats
from glovelab.pipeline import example_words, stages
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import Settings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.widgets import Result, widget

MAX_WORDS_FOR_ALL_PROBES = 60
"""Up to this many words, every one is a probe. With more, only the most informative are."""

Group = Literal["both", "only_first", "only_second", "neither"]
_GROUPS: tuple[Group, ...] = ("both", "only_first", "only_second", "neither")


class RatioSettings(Settings):
    first: Annotated[Word, Control("First word")] = Field(None, description="The word i, above the line.")
    second: Annotated[Word, Control("Second word")] = Field(None, description="The word j, below it.")
    probe: Word = Field(None, description="A probe word k that must be among those shown.")


class Probe(BaseModel):
    word: str
    group: Group = Field(description="Which of the two words it was seen beside.")
    first_count: float
    second_count: float
    given_first: float = Field(description="P(k | first)")
    given_second: float = Field(description="P(k | second)")
    ratio: float | None
    reason: str | None = Field(description="Why the ratio is null.")


class RatioResult(Result):
    first: str
    second: str
    first_total: float = Field(description="The sum of the first word's row.")
    second_total: float
    both: int = Field(description="How many words were seen beside both: only these have a useful ratio.")
    only_first: int
    only_second: int
    neither: int
    probes: list[Probe] = Field(
        description=f"Every word or, of more than {MAX_WORDS_FOR_ALL_PROBES}, the most telling."
    )

    def among(self, *groups: Group) -> list[Probe]:
        """Return the probes that are in any of these groups."""
        return [probe for probe in self.probes if probe.group in groups]

    def named(self, settings: RatioSettings) -> Probe | None:
        """Return the probe that the reader named, if any."""
        if settings.probe is None:
            return None
        word = stages.corpus(settings).words[stages.find_word(settings, settings.probe, "probe")]
        return next(probe for probe in self.probes if probe.word == word)

    def probabilities(self, named: Probe | None = None) -> Figure:
        """Return a bar chart of each probe's probability given each of the two words, with one marked."""
        probes = self.among("both", "only_first", "only_second")[:24]
        if named and named not in probes:
            probes.append(named)
        words = [probe.word for probe in probes]
        traces = [
            figures.bars(
                figures.label(self.first), words, [probe.given_first for probe in probes], figures.SERIES[0]
            ),
            figures.bars(
                figures.label(self.second), words, [probe.given_second for probe in probes], figures.SERIES[2]
            ),
        ]
        top = max(probes, key=lambda probe: probe.given_first + probe.given_second)
        summary = f"Each probe’s share of each word’s company. The largest shares go to “{top.word}”."
        layout = figures.bar_axes("P(probe | word)")
        if named:
            y = probes.index(named)
            box = {"xref": "paper", "x0": 0, "x1": 1, "y0": y - 0.5, "y1": y + 0.5}
            layout["shapes"] = [
                {"type": "rect", "line": {"color": figures.INK, "width": 1, "dash": "dot"}, **box}
            ]
        return Figure("Probabilities", summary, traces, layout, 90 + 27 * len(probes))

    def ratios(self) -> Figure:
        """Return a bar chart of the ratios, for the probes seen beside both words."""
        probes = self.among("both")
        words, ratios = [probe.word for probe in probes], np.array([probe.ratio for probe in probes])
        colours = [figures.SERIES[0 if ratio > 1 else 2] for ratio in ratios]
        trace = figures.bars(
            "ratio",
            words,
            ratios - 1,
            colours,
            base=1,
            hovertext=[f"{x:.3g}" for x in ratios],
            hoverinfo="y+text",
        )
        layout = figures.bar_axes("ratio (log scale)", shapes=[figures.reference_line(x=1)])
        extent = float(np.abs(np.log10(ratios)).max()) + 0.15
        layout["xaxis"] |= {"type": "log", "range": [-extent, extent], "dtick": 1 if extent > 1 else "D2"}
        summary = (
            f"Probes right of 1 were seen more beside “{self.first}”, for its row’s size, and those left "
            f"of it beside “{self.second}”. Small counts can fall either way."
        )
        table = [["Probe", "Ratio"], *zip(words, ratios.tolist(), strict=True)]
        return Figure("Ratios", summary, [trace], layout, 90 + 27 * len(probes), table=table)


def compare_words(
    words: Sequence[str], names: tuple[str, str], rows: Floats, required: Sequence[int]
) -> RatioResult:
    """Return the ratios between two words, from their dense rows (2, V).

    The probes whose ranks are in `required` are always listed.
    """
    totals = rows.sum(axis=1)
    probabilities = rows / totals[:, None]
    groups = 2 * (rows[0] == 0) + (rows[1] == 0)
    ranks = (
        np.arange(len(words))
        if len(words) <= MAX_WORDS_FOR_ALL_PROBES
        else np.union1d(_informative_probes(rows, totals, groups), required)
    )

    def probe(k: int) -> Probe:
        return Probe(
            word=words[k],
            group=_GROUPS[groups[k]],
            first_count=rows[0, k],
            second_count=rows[1, k],
            given_first=probabilities[0, k],
            given_second=probabilities[1, k],
            ratio=probabilities[0, k] / probabilities[1, k] if rows[1, k] else None,
            reason=None if rows[1, k] else f"It was never seen beside “{names[1]}”, so the divisor is zero.",
        )

    probes = [probe(int(k)) for k in ranks]
    probes.sort(
        key=lambda each: (
            _GROUPS.index(each.group),
            -(each.ratio or 0),
            -each.given_first - each.given_second,
        )
    )
    sizes = dict(zip(_GROUPS, np.bincount(groups, minlength=4).tolist(), strict=True))
    return RatioResult(
        first=names[0], second=names[1], first_total=totals[0], second_total=totals[1], probes=probes, **sizes
    )


def _informative_probes(rows: Floats, totals: Floats, groups: Floats) -> list[int]:
    """Return the ranks of the probes that most favour each word, and of the commonest for contrast.

    A probe's evidence is its smoothed log ratio, weighted by how far its count is from the expected one.
    `rows` has shape (2, V), `totals` (2,) and `groups` (V,), which holds indices in `_GROUPS`.
    """
    combined = rows.sum(axis=0)
    residual = (rows[0] - combined * totals[0] / totals.sum()) / np.sqrt(combined + 1)
    log_ratio = np.log((rows[0] + 1) / (rows[1] + 1) * totals[1] / totals[0])
    evidence = residual * np.abs(log_ratio)
    quotas = [(0, evidence, 4), (0, -evidence, 4), (0, combined, 2), (1, combined, 2), (2, combined, 2)]
    chosen: list[int] = []
    for group, score, count in quotas:
        members = np.flatnonzero(groups == group)
        chosen += members[np.argsort(-score[members], kind="stable")[:count]].tolist()
    return chosen


def chosen_words(settings: RatioSettings) -> tuple[int, int]:
    """Return the ranks of the reader's two words.

    A word not given is picked to differ from the other, and to have context words.
    """
    corpus, table = stages.corpus(settings), stages.table(settings)
    pairs = [("chef", "astronomer"), ("war", "music")]
    favourites = next((pair for pair in pairs if corpus.index.keys() >= set(pair)), ())
    candidates = np.array(
        [*(corpus.index[word] for word in favourites), *example_words.content_words(corpus)[:2000], 0, 1]
    )
    candidates = candidates[np.argsort(np.diff(table.starts)[candidates] == 0, kind="stable")]
    first, second = (
        None if word is None else stages.find_word(settings, word, name)
        for name, word in (("first", settings.first), ("second", settings.second))
    )
    first = int(candidates[candidates != second][0]) if first is None else first
    second = int(candidates[candidates != first][0]) if second is None else second
    for name, rank in (("first", first), ("second", second)):
        if not len(table.row(rank)[0]):
            raise GloveLabError(
                f"“{corpus.words[rank]}” has no neighbours in this table, so it has no probabilities. "
                "Choose another word, or add text.",
                setting=name,
            )
    return first, second


@widget("ratio", "Probe two words", controls="first second probe reach corpus")
def ratio(settings: RatioSettings) -> RatioResult:
    """P(k | first) / P(k | second) for probe words k, grouped by which of the two they were seen beside."""
    words, (first, second) = stages.corpus(settings).words, chosen_words(settings)
    rows = np.array([stages.table(settings).dense_row(rank) for rank in (first, second)])
    required = [] if settings.probe is None else [stages.find_word(settings, settings.probe, "probe")]
    return compare_words(words, (words[first], words[second]), rows, required)

"""A word's nearest neighbours, as a list and as a ring around it."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import projections
from glovelab.errors import GloveLabError
from glovelab.pipeline import context_counts, stages, word_choice
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import VectorSettings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure, Spec
from glovelab.widgets import Result, widget

DEFAULT_WORDS = "spring moon water king"
_SAMPLE_SIZE = 5000
_INNER_RADIUS = 0.38


class NearbySettings(VectorSettings):
    word: Annotated[Word, Control("Word")] = Field(None, description="The word at the centre.")
    count: Annotated[int, Control("Neighbours")] = Field(24, ge=1, le=60, description="How many to show.")


class RingNeighbour(BaseModel):
    word: str
    cosine: float
    rank: int = Field(description="Its place in the vocabulary, where 1 is the commonest.")
    group: int = Field(description="Which cluster of these neighbours it falls in, from 0.")


class NearbyResult(Result):
    word: str
    rank: int = Field(description="The word's place in the vocabulary, where 1 is the commonest.")
    vocabulary: int
    width: int
    typical_cosine: float = Field(
        description=f"The median cosine to other words, over an even sample of about {_SAMPLE_SIZE:,}."
    )
    neighbours: list[RingNeighbour]

    def known(self, settings: VectorSettings, examples: str) -> list[str]:
        """Return those of the space-separated `examples` that the vectors have."""
        return word_choice.known_words(stages.vectors(settings), examples)

    def neighbours_with_counts(self, settings: VectorSettings) -> set[str]:
        """Return the neighbours that the `why` widget can explain: both words must have counts."""
        with_rows = context_counts.words_with_rows(settings)
        return {each.word for each in self.neighbours if each.word in with_rows and self.word in with_rows}

    def ring(self, settings: VectorSettings) -> Figure:
        """Return the ring of neighbours, in which a higher cosine is nearer the centre."""
        vectors = stages.vectors(settings)
        names = [each.word for each in self.neighbours]
        angles, groups = projections.radial_layout(
            vectors.unit_at(self.rank - 1), vectors.unit_at([*map(vectors.find, names)])
        )
        cosines = np.array([each.cosine for each in self.neighbours])
        best, worst = cosines[0], cosines[-1]
        radii = 1 - (1 - _INNER_RADIUS) * (cosines - worst) / (best - worst or 1)
        points = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        centre = figures.words("the word", [0, 0], [self.word], figures.INK, size=11)
        spokes = np.full((len(points), 3, 2), np.nan)
        spokes[:, 0], spokes[:, 1] = 0.16 * points / radii[:, None], points
        faint = {"color": "var(--grid)", "width": 1}
        traces = [figures.line("spokes", *spokes.reshape(-1, 2).T, line=faint, hoverinfo="skip"), centre]
        for group in range(groups.max() + 1):
            members = np.flatnonzero(groups == group)
            texts = [names[member] for member in members]
            traces.append(figures.words(f"group {group}", points[members], texts, figures.SERIES[group]))
        circles = [_circle(radius) for radius in sorted({radii[0], 1})]
        summary = (
            f"Nearer the centre is nearer to “{self.word[:60]}”: the cosine is {best:.2f} on the inner "
            f"circle and {worst:.2f} on the outer. Words that are alike sit side by side."
            if best > worst
            else f"The cosine with “{self.word[:60]}” is {best:.2f} on the circle."
        )
        table = [("Word", "Cosine", "Group"), *((n.word, n.cosine, n.group + 1) for n in self.neighbours)]
        layout = figures.map_layout(1.14, showlegend=False, shapes=circles)
        return Figure(f"Around “{self.word[:60]}”", summary, traces, layout, 460, ["word"], table)


def _circle(radius: float) -> Spec:
    box = {"x0": -radius, "y0": -radius, "x1": radius, "y1": radius}
    return {"type": "circle", "layer": "below", "line": {"color": "var(--line)", "width": 1}, **box}


@widget("nearby", "Look up a word", controls="word count vectors corpus")
def nearby(settings: NearbySettings) -> NearbyResult:
    """The words with the largest cosine to one word, in any vectors."""
    vectors, word = stages.vectors(settings), word_choice.word_or_default(settings, "word", DEFAULT_WORDS)
    neighbours, row = vectors.neighbours(word, settings.count), vectors.find(word)
    if not neighbours:
        raise GloveLabError("These vectors hold one word, so it has no neighbours.", setting="vectors")
    if not vectors.unit_at(row).any():
        raise GloveLabError(f"“{word[:60]}” has a vector of zeros, so nothing is near it.", setting="word")
    rows = [vectors.find(each.word) for each in neighbours]
    groups = projections.radial_layout(vectors.unit_at(row), vectors.unit_at(rows)).groups
    sample = np.arange(0, len(vectors), max(1, len(vectors) // _SAMPLE_SIZE))
    return NearbyResult(
        word=word,
        rank=row + 1,
        vocabulary=len(vectors),
        width=vectors.width,
        typical_cosine=np.median(vectors.unit_at(sample[sample != row]) @ vectors.unit_at(row)),
        neighbours=[
            RingNeighbour(word=each.word, cosine=each.cosine, rank=neighbour_row + 1, group=group)
            for each, neighbour_row, group in zip(neighbours, rows, groups, strict=True)
        ],
    )

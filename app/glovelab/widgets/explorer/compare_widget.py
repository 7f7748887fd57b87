"""Two sets of vectors side by side, with the second turned to face the same way as the first."""

from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import comparison
from glovelab.analysis.comparison import Comparison, rows_of
from glovelab.analysis.geometry import principal_axes
from glovelab.errors import GloveLabError, UnknownWordError
from glovelab.glove.vectors import Vectors, fold
from glovelab.jobs import work
from glovelab.widgets.core import figures, pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.settings import VectorSettings, Word
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.explorer import word_choice

Varied = Literal["seed", "reach", "width", "passes", "min_count", "cap", "alpha", "rate"]

FAVOURITES = "moon water king"
_FEWEST_SHARED = 4
_LISTED = 6


class CompareSettings(VectorSettings):
    other: Annotated[str, Control("Against", menu="vectors")] = Field(
        pipeline.OWN_FIT, max_length=80, description="The second set of vectors, named as in vectors."
    )
    vary: Annotated[Varied, Control("With another", names={"min_count": "min count"})] = Field(
        "seed", description="When both sets are the corpus's fit: the setting in which the second differs."
    )
    to: Annotated[float | None, Control("Namely", kind="number")] = Field(
        None, description="That setting's value in the second fit. Left out, a different one is picked."
    )
    word: Annotated[Word, Control("Word")] = Field(None, description="A word that both sets have.")
    aligned: Annotated[bool, Control("Second map", names={"true": "aligned", "false": "as fitted"})] = Field(
        True, description="Whether the second set is turned to match the first before it is drawn."
    )


class Side(BaseModel):
    title: str
    vocabulary: int
    width: int


class Listed(BaseModel):
    side: Literal["first", "second"]
    word: str
    cosine: float
    in_both_lists: bool
    in_both_sets: bool


class AlignedPoint(BaseModel):
    word: str
    first_x: float
    first_y: float
    second_x: float
    second_y: float


class CompareResult(Result):
    word: str
    first: Side
    second: Side
    to: float | None = Field(description="The varied setting's second value. Null unless both are fits.")
    anchors: int = Field(
        description=f"How many common words the comparison rests on: at most {comparison.MAX_ANCHORS:,}."
    )
    agreement: float = Field(
        description="The mean cosine between a word's two centred vectors after the best rotation. It is "
        "measured on a quarter of the anchors, with the rotation fitted to the rest."
    )
    agreement_unaligned: float = Field(description="The same with no rotation.")
    nearest: int = Field(description="How many nearest anchors the overlap compares.")
    overlap: float = Field(description="The mean share of an anchor's nearest anchors that both sets give.")
    overlap_by_chance: float
    neighbours: list[Listed]
    points: list[AlignedPoint] = Field(
        description="The word and those neighbours that both sets have, on one plane."
    )
    steadiest: list[str] = Field(description="The anchors with the largest overlap.")
    most_changed: list[str] = Field(description="Those with the smallest.")

    def figure(self, side: Literal["first", "second"]) -> Figure:
        places = {p.word: (getattr(p, f"{side}_x"), getattr(p, f"{side}_y")) for p in self.points}
        kinds = {each.word: "both" if each.in_both_lists else each.side for each in self.neighbours}
        traces = [figures.words("the word", places[self.word], [self.word], figures.INK, size=11)]
        for kind, name, colour, symbol in (
            ("both", "near in both", figures.SERIES[0], "circle"),
            ("first", "in the first", figures.SERIES[1], "square"),
            ("second", "in the second", figures.SERIES[2], "diamond"),
        ):
            if mine := [word for word in places if kinds.get(word) == kind]:
                traces.append(figures.words(name, [places[w] for w in mine], mine, colour, symbol=symbol))
        traces[0]["showlegend"] = False
        # Both maps have the same frame, so that a word in the same place looks to be so.
        both = np.reshape([(p.first_x, p.first_y, p.second_x, p.second_y) for p in self.points], (-1, 2))
        margin = 0.08 * np.ptp(both) + 0.01
        layout = figures.plane(showlegend=True)
        for axis, low, high in zip(("xaxis", "yaxis"), both.min(axis=0), both.max(axis=0), strict=True):
            layout[axis] = layout[axis] | {"range": [low - margin, high + margin]}
        turned = "" if side == "first" else ", aligned" if self.settings["aligned"] else ", not aligned"
        summary = f"“{self.word[:60]}” and both lists of neighbours, in the {side} set{turned}."
        table = [["Word", "Across", "Up"], *([word, *place] for word, place in places.items())]
        return Figure(getattr(self, side).title, summary, traces, layout, 380, ["word"], table)


def _another(name: str, value: float) -> float:
    if name == "seed":
        return (value + 1) % 2**32
    usual, otherwise = {
        "reach": (1, 10),
        "width": (4, 16) if value <= 16 else (10, 50),
        "passes": (3, 25),
        "min_count": (2, 1) if value <= 2 else (20, 5),
        "cap": (3, 100),
        "alpha": (0, 0.75),
        "rate": (0.01, 0.05),
    }[name]
    return otherwise if value == usual else usual


def second_settings(settings: CompareSettings) -> VectorSettings:
    values = settings.model_dump(include=set(VectorSettings.model_fields), exclude_none=True) | {
        "vectors": settings.other
    }
    if settings.vectors == settings.other == pipeline.OWN_FIT:
        values[settings.vary] = (
            _another(settings.vary, getattr(settings, settings.vary)) if settings.to is None else settings.to
        )
    return VectorSettings.parse(values)


def _second(s: CompareSettings) -> tuple[VectorSettings, Vectors]:
    """The second set. A complaint about it goes beside the control that chose it."""
    try:
        settings = second_settings(s)
        return settings, pipeline.vectors(settings)
    except GloveLabError as error:
        error.setting = {"vectors": "other", s.vary: "to"}.get(error.setting or "", error.setting)
        raise


def _compared(
    settings: CompareSettings, other: VectorSettings, first: Vectors, second: Vectors
) -> Comparison:
    def compute() -> Comparison:
        anchors = comparison.common_words(first, second)
        if len(anchors) < _FEWEST_SHARED:
            raise GloveLabError(
                f"The two sets have {len(anchors)} of their words in common, and it takes {_FEWEST_SHARED} "
                "to compare them. Choose other vectors.",
                setting="other",
            )
        return comparison.compare(first, second, anchors)

    return work.cached(
        (*pipeline.vectors_key("comparison", settings), *pipeline.vectors_key("", other)), compute
    )


def _word(settings: CompareSettings, first: Vectors, second: Vectors, anchors: tuple[str, ...]) -> str:
    if settings.word is None:
        usual = [word for word in word_choice.known(first, FAVOURITES) if word in second]
        return (
            usual[0] if usual else next((w for w in word_choice.telling(settings) if w in second), anchors[0])
        )
    if settings.word not in first and settings.word not in second:
        raise UnknownWordError(fold(settings.word), anchors, setting="word")
    if settings.word not in first or settings.word not in second:
        raise GloveLabError(
            f"“{settings.word.strip()[:60]}” is only in the {'first' if settings.word in first else 'second'} set. "
            f"Choose a word that both have, such as {anchors[len(anchors) // 4][:60]}.",
            setting="word",
        )
    return first.words[first.find(settings.word)]


def _neighbours(word: str, first: Vectors, second: Vectors) -> list[Listed]:
    ours, theirs = (each.neighbours(word, comparison.NEAREST) for each in (first, second))
    both = {fold(each.word) for each in ours} & {fold(each.word) for each in theirs}
    return [
        Listed(
            side=side,
            word=each.word,
            cosine=each.cosine,
            in_both_lists=fold(each.word) in both,
            in_both_sets=each.word in first and each.word in second,
        )
        for side, found in (("first", ours), ("second", theirs))
        for each in found
    ]


def _points(
    shown: list[str], first: Vectors, second: Vectors, found: Comparison, aligned: bool
) -> list[AlignedPoint]:
    """Both sets on the plane in which they spread most together, once the second has been turned."""
    a, b = found.placed(rows_of(first, shown), rows_of(second, shown))
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    plane = principal_axes(np.vstack([a, b @ found.rotation]), 2)
    places = np.hstack([a @ plane, (b @ found.rotation if aligned else b) @ plane])
    return [
        AlignedPoint(word=word, first_x=x, first_y=y, second_x=other_x, second_y=other_y)
        for word, (x, y, other_x, other_y) in zip(shown, places, strict=True)
    ]


@widget("compare", "Compare two sets of vectors", controls="vectors other corpus vary to word aligned")
def compare(s: CompareSettings) -> CompareResult:
    """How far two sets of vectors agree, over the words they share and around one of them."""
    first, (other, second) = pipeline.vectors(s), _second(s)
    found = _compared(s, other, first, second)
    word = _word(s, first, second, found.anchors)
    neighbours = _neighbours(word, first, second)
    shown = [word, *(each.word for each in neighbours if each.in_both_sets)]
    shown = list({fold(each): each for each in reversed(shown)}.values())[::-1]
    varied = s.vectors == s.other == pipeline.OWN_FIT

    def side(settings: VectorSettings, vectors: Vectors) -> Side:
        value = f", {s.vary.replace('_', ' ')} {getattr(settings, s.vary):.10g}" if varied else ""
        return Side(title=word_choice.title(settings) + value, vocabulary=len(vectors), width=vectors.width)

    listed = min(_LISTED, len(found.anchors) // 2)
    by_overlap = [found.anchors[row] for row in np.argsort(-found.overlaps, kind="stable")]
    return CompareResult(
        word=word,
        first=side(s, first),
        second=side(other, second),
        to=getattr(other, s.vary) if varied else None,
        anchors=len(found.anchors),
        agreement=found.agreement,
        agreement_unaligned=found.unaligned,
        nearest=found.nearest,
        overlap=found.overlaps.mean(),
        overlap_by_chance=found.nearest / (len(found.anchors) - 1),
        neighbours=neighbours,
        points=_points(shown, first, second, found, s.aligned),
        steadiest=by_overlap[:listed],
        most_changed=by_overlap[::-1][:listed],
    )

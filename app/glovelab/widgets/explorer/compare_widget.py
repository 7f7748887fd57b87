"""Two sets of vectors side by side, with the second rotated to align with the first."""

from functools import partial
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import comparison
from glovelab.analysis.comparison import Comparison, unit_vectors
from glovelab.analysis.geometry import principal_axes
from glovelab.errors import GloveLabError
from glovelab.glove.spelling import fold
from glovelab.glove.vectors import Vectors
from glovelab.jobs import work
from glovelab.pipeline import stages, word_choice
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import VectorSettings, Word
from glovelab.plotting import figures
from glovelab.plotting.figures import Figure
from glovelab.usage.vector_report import (
    ComparedNeighbour,
    VectorAgreement,
    agreement_fields,
    both_lists,
    compare_sets,
    word_in_both,
)
from glovelab.widgets import Result, widget

VariedSetting = Literal["seed", "reach", "width", "passes", "min_count", "cap", "alpha", "rate"]

DEFAULT_WORDS = "moon water king"
_SETTING_NAMES = {"min_count": "min count", "passes": "epochs", "rate": "learning rate"}


class CompareSettings(VectorSettings):
    other: Annotated[str, Control("Against", menu="vectors")] = Field(
        stages.OWN_FIT, max_length=80, description="The second set of vectors, named as in vectors."
    )
    vary: Annotated[VariedSetting, Control("Setting that differs", names=_SETTING_NAMES)] = Field(
        "seed", description="When both sets are trained here: the setting in which the second differs."
    )
    to: Annotated[float | None, Control("Its value", kind="number")] = Field(
        None, description="That setting's value in the second set. Left out, a different one is picked."
    )
    word: Annotated[Word, Control("Word")] = Field(None, description="A word that both sets have.")
    aligned: Annotated[bool, Control("Second map", names={"true": "aligned", "false": "as trained"})] = Field(
        True, description="Whether the second set is turned to match the first before it is drawn."
    )


class AlignedPoint(BaseModel):
    word: str
    first_x: float
    first_y: float
    second_x: float
    second_y: float


class CompareResult(VectorAgreement, Result):
    word: str
    to: float | None = Field(
        description="The varied setting's second value. Null unless both are trained here."
    )
    neighbours: list[ComparedNeighbour]
    points: list[AlignedPoint] = Field(
        description="The word and those neighbours that both sets have, on one plane."
    )

    def figure(self, side: Literal["first", "second"], title: str | None = None) -> Figure:
        """Return one set's map of the word and its neighbours. A `title` takes the place of the set's."""
        positions = {p.word: (getattr(p, f"{side}_x"), getattr(p, f"{side}_y")) for p in self.points}
        kinds = {each.word: "both" if each.in_both_lists else each.side for each in self.neighbours}
        traces = [figures.words("the word", positions[self.word], [self.word], figures.INK, size=11)]
        for kind, name, colour, symbol in (
            ("both", "near in both", figures.SERIES[0], "circle"),
            ("first", "in the first", figures.SERIES[1], "square"),
            ("second", "in the second", figures.SERIES[2], "diamond"),
        ):
            if members := [word for word in positions if kinds.get(word) == kind]:
                traces.append(
                    figures.words(name, [positions[word] for word in members], members, colour, symbol=symbol)
                )
        traces[0]["showlegend"] = False
        # Both maps have the same axis ranges, so that positions can be compared by eye.
        coordinates = np.reshape(
            [(p.first_x, p.first_y, p.second_x, p.second_y) for p in self.points], (-1, 2)
        )
        margin = 0.08 * np.ptp(coordinates) + 0.01
        layout = figures.map_layout(showlegend=True)
        for axis, low, high in zip(
            ("xaxis", "yaxis"), coordinates.min(axis=0), coordinates.max(axis=0), strict=True
        ):
            layout[axis] = layout[axis] | {"range": [low - margin, high + margin]}
        alignment = "" if side == "first" else ", aligned" if self.settings["aligned"] else ", not aligned"
        summary = f"“{self.word[:60]}” and both lists of neighbours, in the {side} set{alignment}."
        table = [["Word", "Across", "Up"], *([word, *position] for word, position in positions.items())]
        return Figure(title or getattr(self, side).title, summary, traces, layout, 380, ["word"], table)


def _different_value(name: str, value: float) -> float:
    """Return a value of the setting `name` that differs from `value`, for the second fit."""
    if name == "seed":
        return (value + 1) % 2**32
    preferred, fallback = {
        "reach": (1, 10),
        "width": (4, 16) if value <= 16 else (10, 50),
        "passes": (3, 25),
        "min_count": (2, 1) if value <= 2 else (20, 5),
        "cap": (3, 100),
        "alpha": (0, 0.75),
        "rate": (0.01, 0.05),
    }[name]
    return fallback if value == preferred else preferred


def second_settings(settings: CompareSettings) -> VectorSettings:
    """Return the settings of the second set. If both sets are fits, they differ in `settings.vary`."""
    values = settings.model_dump(include=set(VectorSettings.model_fields), exclude_none=True) | {
        "vectors": settings.other
    }
    if settings.vectors == settings.other == stages.OWN_FIT:
        values[settings.vary] = (
            _different_value(settings.vary, getattr(settings, settings.vary))
            if settings.to is None
            else settings.to
        )
    return VectorSettings.parse(values)


def _second_vectors(settings: CompareSettings) -> tuple[VectorSettings, Vectors]:
    """Return the second set's settings and vectors. An error names the control that chose them."""
    try:
        other = second_settings(settings)
        return other, stages.vectors(other)
    except GloveLabError as error:
        error.setting = {"vectors": "other", settings.vary: "to"}.get(error.setting or "", error.setting)
        raise


def _cached_comparison(
    settings: CompareSettings, other: VectorSettings, first: Vectors, second: Vectors
) -> Comparison:
    """Return the comparison of the two sets over their common words, or raise if there are too few."""
    key = (*stages.vectors_key("comparison", settings), *stages.vectors_key("", other))
    seconds = comparison.estimate_seconds(first, second)
    return work.heavy(
        key, Comparison, partial(compare_sets, first, second), seconds=seconds, what="aligning the two sets"
    )


def _choose_word(settings: CompareSettings, first: Vectors, second: Vectors, anchors: tuple[str, ...]) -> str:
    """Return the word to show, which must be in both sets: the chosen one, or else a default."""
    if settings.word is None:
        defaults = [word for word in word_choice.known_words(first, DEFAULT_WORDS) if word in second]
        return (
            defaults[0]
            if defaults
            else next(
                (word for word in word_choice.content_words_first(settings) if word in second), anchors[0]
            )
        )
    return word_in_both(settings.word, first, second, anchors)


def _aligned_points(
    words: list[str], first: Vectors, second: Vectors, compared: Comparison, aligned: bool
) -> list[AlignedPoint]:
    """Return each word's position in both sets, on one plane.

    The plane is that of the first two principal components of both sets together, after the second has been
    rotated. Unless `aligned`, the second is projected onto it without that rotation.
    """
    a, b = compared.centred(unit_vectors(first, words), unit_vectors(second, words))
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    plane = principal_axes(np.vstack([a, b @ compared.rotation]), 2)
    coordinates = np.hstack([a @ plane, (b @ compared.rotation if aligned else b) @ plane])
    return [
        AlignedPoint(word=word, first_x=x, first_y=y, second_x=other_x, second_y=other_y)
        for word, (x, y, other_x, other_y) in zip(words, coordinates, strict=True)
    ]


@widget(
    "compare", "Compare two sets of vectors", controls="vectors other word", folded="corpus vary to aligned"
)
def compare(settings: CompareSettings) -> CompareResult:
    """How far two sets of vectors agree, over the words they share and around one of them."""
    first, (other, second) = stages.vectors(settings), _second_vectors(settings)
    compared = _cached_comparison(settings, other, first, second)
    word = _choose_word(settings, first, second, compared.anchors)
    neighbours = both_lists(word, first, second)
    shown = [word, *(each.word for each in neighbours if each.in_both_sets)]
    shown = list({fold(each): each for each in reversed(shown)}.values())[::-1]
    varied = settings.vectors == settings.other == stages.OWN_FIT

    label = _SETTING_NAMES.get(settings.vary, settings.vary)

    def title(of: VectorSettings) -> str:
        return word_choice.vectors_title(of) + (
            f", {label} {getattr(of, settings.vary):.10g}" if varied else ""
        )

    return CompareResult(
        **agreement_fields(compared, first, second, [title(settings), title(other)]),
        word=word,
        to=getattr(other, settings.vary) if varied else None,
        neighbours=neighbours,
        points=_aligned_points(shown, first, second, compared, settings.aligned),
    )

"""Words placed on two directions that the reader defines."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis import projections
from glovelab.analysis.comparison import rows_of
from glovelab.errors import GloveLabError
from glovelab.glove.model import Floats
from glovelab.glove.vectors import UNKNOWN_TOKEN, Vectors
from glovelab.widgets.core import figures, pipeline
from glovelab.widgets.core.controls import Control
from glovelab.widgets.core.figures import Figure
from glovelab.widgets.core.settings import VectorSettings, Word
from glovelab.widgets.core.widget import Result, widget
from glovelab.widgets.explorer import word_choice as vocabulary

ENDS = ("left", "right", "bottom", "top")
_SEARCHED = 20_000
_FURTHEST = 6


class Case(NamedTuple):
    left: str
    right: str
    bottom: str
    top: str
    words: str


CASES = {
    "animals by size and home": Case(
        "small, tiny",
        "large, huge",
        "sea, water",
        "land, forest",
        "mouse ant bee rabbit cat dog horse elephant bear lion whale shark crab shrimp trout frog deer",
    ),
    "families and thrones": Case(
        "man",
        "woman",
        "family",
        "royal",
        "king queen prince princess duke duchess father mother uncle aunt brother sister nephew niece",
    ),
    "occupations": Case(
        "he, him, man",
        "she, her, woman",
        "science",
        "art",
        "nurse doctor teacher engineer soldier singer dancer lawyer chemist cook banker painter judge poet",
    ),
}


class AxesSettings(VectorSettings):
    left: Annotated[Word, Control("Across, from")] = Field(None, description="A word, or several to average.")
    right: Annotated[Word, Control("Across, to")] = Field(None, description="The other end of that axis.")
    bottom: Annotated[Word, Control("Up, from")] = Field(None, description="A word, or several to average.")
    top: Annotated[Word, Control("Up, to")] = Field(None, description="The other end of that axis.")
    words: Annotated[str | None, Control("Words to place", kind="text")] = Field(
        None, max_length=1500, description="Words divided by spaces or commas."
    )


class WordOnAxes(BaseModel):
    word: str
    across: float = Field(description="The cosine between the word and the direction from left to right.")
    up: float = Field(description="The same for the direction from bottom to top.")


class Span(BaseModel):
    low: float
    high: float


class AxesResult(Result):
    left: str
    right: str
    bottom: str
    top: str
    words: str
    points: list[WordOnAxes]
    missing: list[str] = Field(description="Typed words that the vectors lack.")
    axes_cosine: float = Field(
        description="Between the two directions. They are drawn at right angles anyway."
    )
    usual_across: Span = Field(description=f"Where the middle 80% of the {_SEARCHED:,} commonest words lie.")
    usual_up: Span
    furthest: dict[str, list[str]] = Field(description="Which of those words lie furthest towards each end.")

    def cases(self, settings: VectorSettings) -> dict[str, Case]:
        return cases_for(pipeline.vectors(settings))

    def figure(self) -> Figure:
        points = [(point.across, point.up) for point in self.points]
        trace = figures.words("words", points, [point.word for point in self.points])
        x, y = self.usual_across, self.usual_up
        usual = {"type": "rect", "layer": "below", "x0": x.low, "x1": x.high, "y0": y.low, "y1": y.high}
        usual |= {"fillcolor": "var(--wash)", "line": {"width": 0}}
        everything = np.array([*points, (x.low, y.low), (x.high, y.high)])
        margins = 0.09 * np.ptp(everything, axis=0) + 1e-3
        ranges = np.transpose([everything.min(axis=0) - margins, everything.max(axis=0) + margins]).tolist()
        xaxis, yaxis = ({"range": each, "zeroline": True, "showgrid": False} for each in ranges)
        left, right, bottom, top = figures.labels(getattr(self, end) for end in ENDS)
        layout = figures.axes(
            f"← {left}   ·   {right} →", f"← {bottom}   ·   {top} →", xaxis=xaxis, yaxis=yaxis, shapes=[usual]
        )
        across, up = (self.points[place].word[:60] for place in np.argmax(points, axis=0))
        summary = (
            f"“{across}” is furthest to the right, and “{up}” is highest. "
            "Each way, the shaded box spans the middle 80% of common words, so a place in it is ordinary."
        )
        table = [("Word", "Across", "Up"), *((p.word, p.across, p.up) for p in self.points)]
        return Figure("Words on your two axes", summary, [trace], layout, 440, table=table)


def cases_for(vectors: Vectors) -> dict[str, Case]:
    """The examples that these vectors have the words for."""
    return {
        name: case._replace(words=" ".join(found))
        for name, case in CASES.items()
        if len(found := vocabulary.known(vectors, case.words)) >= 8
        and all(word in vectors for end in case[:4] for word in end.split(", "))
    }


def example(settings: VectorSettings) -> Case:
    vectors = pipeline.vectors(settings)
    if usual := cases_for(vectors):
        return next(iter(usual.values()))
    seeds = vocabulary.unlike(settings, 4)
    left, right, bottom, top = (seeds * 4)[:4]
    if vectors.cosine(bottom, top) > 0.999:  # at width 1 there is only one axis to be had
        bottom, top = left, right
    near = [each.word for seed in seeds for each in vectors.neighbours(seed, 4) if len(each.word) <= 60]
    return Case(left, right, bottom, top, ", ".join(dict.fromkeys(near)))


def _direction(vectors: Vectors, case: Case, start: str, end: str) -> tuple[Floats, list[int]]:
    """The axis between two settings, and the rows of the words that define it."""
    rows = []
    for setting in (start, end):
        typed = getattr(case, setting)
        named = vocabulary.split(vectors, typed) or [typed]
        rows.append([vectors.find(word, setting=setting) for word in named])
    found = projections.direction(vectors.unit[rows[0]], vectors.unit[rows[1]])
    if found is None:
        raise GloveLabError(
            f"{end} is “{getattr(case, end)[:60]}”, which points the same way as the other end of its axis. "
            "Choose a different word.",
            setting=end,
        )
    return found, rows[0] + rows[1]


@widget("axes", "Draw your own axes", controls="left right bottom top words")
def axes(settings: AxesSettings) -> AxesResult:
    """Each word's cosine with two directions, each of which runs from one word or group to another."""
    vectors = pipeline.vectors(settings)
    given = {name: value for name in Case._fields if (value := getattr(settings, name)) is not None}
    case = Case(**given) if len(given) == len(Case._fields) else example(settings)._replace(**given)
    across, across_rows = _direction(vectors, case, "left", "right")
    up, up_rows = _direction(vectors, case, "bottom", "top")
    found, missing = vocabulary.sort_out(vectors, vocabulary.split(vectors, case.words), "words")
    if not found:
        raise GloveLabError("These vectors have none of the words to place. Type others.", setting="words")
    directions = np.column_stack([across, up])
    common = vectors.unit[:_SEARCHED] @ directions.astype(vectors.unit.dtype)
    left_out = {vectors.words[row] for row in across_rows + up_rows} | {UNKNOWN_TOKEN}

    def furthest(scores: Floats) -> list[str]:
        count = min(len(scores), _FURTHEST + len(left_out))
        best = np.argpartition(-scores, count - 1)[:count]
        ranked = (vectors.words[row] for row in best[np.argsort(-scores[best])] if scores[row] > 0)
        return [word for word in ranked if word not in left_out][:_FURTHEST]

    towards = (-common[:, 0], common[:, 0], -common[:, 1], common[:, 1])
    lows, highs = np.percentile(common, [10, 90], axis=0)
    places = rows_of(vectors, found) @ directions
    return AxesResult(
        **case._asdict(),
        points=[WordOnAxes(word=word, across=x, up=y) for word, (x, y) in zip(found, places, strict=True)],
        missing=missing,
        axes_cosine=across @ up,
        usual_across=Span(low=lows[0], high=highs[0]),
        usual_up=Span(low=lows[1], high=highs[1]),
        furthest={end: furthest(scores) for end, scores in zip(ENDS, towards, strict=True)},
    )

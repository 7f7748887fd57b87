"""Analogies as arrows: the offset of one pair of words, laid down again at a third."""

from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from glovelab.datasets.encyclopedia import encyclopedia_vectors
from glovelab.errors import GloveLabError
from glovelab.glove.vectors import unit_rows
from glovelab.jobs import work
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import WidgetSettings
from glovelab.plotting.pair_plane import pair_plane
from glovelab.plotting.plane import Point
from glovelab.plotting.scales import Scale
from glovelab.widgets import Result, widget

RELATIONS = (
    {
        "france": "paris",
        "germany": "berlin",
        "japan": "tokyo",
        "egypt": "cairo",
        "italy": "rome",
        "russia": "moscow",
    },
    {"dog": "dogs", "car": "cars", "mouse": "mice", "city": "cities", "child": "children", "bird": "birds"},
    {
        "small": "smaller",
        "fast": "faster",
        "good": "better",
        "cold": "colder",
        "big": "bigger",
        "old": "older",
    },
)
"""Pairs that are drawn together. Most were chosen because they work."""
NEAREST = 5
_LETTER_WIDTH, _MARGIN = 7, 22


class DirectionsSettings(WidgetSettings):
    a: Annotated[str, Control("Arrow from")] = Field(
        "france", max_length=60, description="Where the arrow starts."
    )
    b: Annotated[str, Control("Arrow to")] = Field("paris", max_length=60, description="Where it ends.")
    c: Annotated[str, Control("Copy it to")] = Field(
        "japan", max_length=60, description="The word at which the same arrow is laid down again."
    )


class NearTip(BaseModel):
    word: str
    cosine: float = Field(description="Its cosine with b − a + c, each of which has length one.")


class ArrowLayout(NamedTuple):
    """The pairs to draw, the place of each word, and that of b − a + c."""

    pairs: list[tuple[str, str]]
    places: dict[str, Point]
    tip: Point


class DirectionsResult(Result):
    a: str
    b: str
    c: str
    answer: str = Field(description="The nearest word to b − a + c, apart from those three.")
    expected: str | None = Field(description="The right answer, if both pairs are among the built-in ones.")
    nearest: list[NearTip] = Field(description="The nearest words to b − a + c, those three included.")
    offset_cosine: float = Field(description="The cosine of b − a with the answer − c: 1 if parallel.")
    words: int = Field(description="How many words the vectors have.")
    width: int = Field(description="How many dimensions they have.")

    def layout(self, width: float, height: float) -> ArrowLayout:
        """Return the two pairs and any others of their kind, placed in a drawing of this size."""
        vectors = encyclopedia_vectors()
        pairs = list((_relation_of(self.a, self.b) | {self.c: self.answer}).items())
        words = [word for pair in pairs for word in pair]
        rows = vectors.unit_at([vectors.find(word) for word in words])
        starts, ends = rows[0::2], rows[1::2]
        if len(pairs) == 2:  # use the plane through a, b and c, so that a poor answer looks poor
            ends = starts + ends[0] - starts[0]
        plane = pair_plane(starts, ends)
        points = dict(zip(words, rows @ plane, strict=True))
        if self.expected and self.expected not in points:
            points[self.expected] = vectors.unit_at(vectors.find(self.expected)) @ plane
        tip = points[self.b] - points[self.a] + points[self.c]
        everything = np.array([*points.values(), tip])
        low, high = everything.min(axis=0).tolist(), everything.max(axis=0).tolist()
        left, right = (16 + _LETTER_WIDTH * min(max(map(len, words[end::2])), 18) for end in (0, 1))
        margin = max(_MARGIN, height / 2 - 40 * len(pairs))
        x, y = Scale(low[0], high[0], left, width - right), Scale(low[1], high[1], margin, height - margin)
        places = {word: (x(float(point[0])), y(float(point[1]))) for word, point in points.items()}
        return ArrowLayout(pairs, places, (x(float(tip[0])), y(float(tip[1]))))


def _relation_of(a: str, b: str) -> dict[str, str]:
    """Return the built-in pairs that are like this one, or this one alone."""
    return next((pairs for pairs in RELATIONS if pairs.get(a) == b), {a: b})


@widget("directions", "The same arrow, from another word", controls="a b c", picture_first=True)
def directions(settings: DirectionsSettings) -> DirectionsResult:
    """a is to b as c is to what? The arrow from a to b is laid down at c, in the encyclopedia vectors."""
    vectors = encyclopedia_vectors()
    a, b, c = given = [vectors.words[vectors.find(getattr(settings, name), setting=name)] for name in "abc"]
    if len(set(given)) < 3:
        raise GloveLabError("Give three different words.", setting="b" if a == b else "c")
    nearest = work.cached(("directions", a, b, c), lambda: vectors.analogy(a, b, c, NEAREST, exclude=False))
    answer = next(each.word for each in nearest if each.word not in given)
    rows = vectors.unit_at([vectors.find(word) for word in (a, b, c, answer)])
    first, second = unit_rows(rows[1::2] - rows[0::2])
    return DirectionsResult(
        a=a,
        b=b,
        c=c,
        answer=answer,
        expected=_relation_of(a, b).get(c),
        nearest=[NearTip(**each._asdict()) for each in nearest],
        offset_cosine=first @ second,
        words=len(vectors),
        width=vectors.width,
    )

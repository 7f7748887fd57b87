"""Five words as arrows in the plane, with the loss that they give and gradient descent on it."""

import math
from itertools import combinations
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from glovelab.analysis.pair_descent import descend, pair_gradient, pair_loss
from glovelab.datasets.word_groups import GROUP_BY_WORD, MAX_REACH, WORDS
from glovelab.pipeline import group_fit
from glovelab.pipeline.controls import Control
from glovelab.pipeline.settings import WidgetSettings
from glovelab.plotting.plane import Plane, Point, towards
from glovelab.plotting.scales import Scale
from glovelab.widgets import Result, widget

FIVE_WORDS = ("planet", "sun", "star", "player", "football")
"""They were chosen because two dimensions fit their counts well."""
EPOCHS = 30
PLANE = Plane(Scale(-3, 3, 12, 348), Scale(-1, 3, 236, 12))
_COORDINATES = tuple(f"{word}_{axis}" for word in FIVE_WORDS for axis in "xy")
_RATE = Control("Learning rate", stops=(0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06), step=0.001)


def _across(default: float) -> Any:
    return Field(default, ge=PLANE.x.low, le=PLANE.x.high, description="Its first coordinate at epoch 0.")


def _up(default: float) -> Any:
    return Field(default, ge=PLANE.y.low, le=PLANE.y.high, description="Its second coordinate at epoch 0.")


class DescentSettings(WidgetSettings):
    epoch: Annotated[int, Control("Epoch", play=True)] = Field(
        0, ge=0, le=EPOCHS, description="How many steps of gradient descent have been taken."
    )
    rate: Annotated[float, _RATE] = Field(
        0.02, gt=0, le=1, description="A step is the gradient times this, in the opposite direction."
    )
    downhill: Annotated[bool, Control("Downhill", names={"true": "shown", "false": "hidden"})] = Field(
        False, description="Whether to draw the downhill direction at each tip."
    )
    planet_x: Annotated[float, Control("planet, across", step=0.05)] = _across(2)
    planet_y: Annotated[float, Control("planet, up", step=0.05)] = _up(1.1)
    sun_x: Annotated[float, Control("sun, across", step=0.05)] = _across(1)
    sun_y: Annotated[float, Control("sun, up", step=0.05)] = _up(1.7)
    star_x: Annotated[float, Control("star, across", step=0.05)] = _across(1.5)
    star_y: Annotated[float, Control("star, up", step=0.05)] = _up(-0.4)
    player_x: Annotated[float, Control("player, across", step=0.05)] = _across(0.1)
    player_y: Annotated[float, Control("player, up", step=0.05)] = _up(1.1)
    football_x: Annotated[float, Control("football, across", step=0.05)] = _across(-2)
    football_y: Annotated[float, Control("football, up", step=0.05)] = _up(1.3)


class PairError(BaseModel):
    first: str = Field(description="One word.")
    second: str = Field(description="The other word.")
    count: float = Field(description="Their co-occurrence count X, at reach 10.")
    target: float = Field(description="ln X.")
    dot_product: float = Field(description="The dot product of their vectors.")
    error: float = Field(description="The dot product minus the target.")


class DescentResult(Result):
    vectors: dict[str, list[float]] = Field(description="Each word's vector at this epoch.")
    gradient: dict[str, list[float]] = Field(description="The loss's gradient for each vector.")
    pairs: list[PairError] = Field(description="The ten pairs at this epoch.")
    loss: float = Field(description="The sum of their squared errors.")
    losses: list[float] = Field(description="The loss at each epoch of the whole run, from 0.")

    def plane(self) -> Plane:
        return PLANE

    def colours(self) -> dict[str, str]:
        return {word: f"topic-{GROUP_BY_WORD[word]}" for word in self.vectors}

    def label_offset(self, word: str) -> Point:
        """Return where a word is written, from its tip: further out, but within the drawing."""
        (x, y), half_width = self.vectors[word], 3.3 * len(word)
        angle, tip = math.atan2(y, x), PLANE(x, y)
        across = (half_width + 15) * math.cos(angle)
        inside = min(max(across, half_width - tip[0]), 360 - half_width - tip[0])
        if inside != across or tip[1] < 26:
            return round(inside, 1), 19 if tip[1] < 26 else -19
        return round(across, 1), towards(angle, 22)[1]

    def downhill_offset(self, word: str) -> Point:
        """Return where a word's downhill arrow ends, from its tip. Its length is on a square-root scale."""
        x, y = self.gradient[word]
        return towards(math.atan2(-y, -x), min(60, 10 * math.sqrt(math.hypot(x, y))))

    def _pairs_of(self, word: str) -> dict[str, PairError]:
        """Return a word's four pairs, by the other word."""
        own = (pair for pair in self.pairs if word in (pair.first, pair.second))
        return {pair.second if pair.first == word else pair.first: pair for pair in own}

    def _gain(self, word: str) -> float:
        """Return how far the loss can fall if only this word moves, which is a matter of least squares."""
        pairs = self._pairs_of(word)
        others = np.array([self.vectors[other] for other in pairs])
        change = others @ np.linalg.lstsq(others, [pair.error for pair in pairs.values()], rcond=None)[0]
        return float(change @ change)

    def advice(self) -> tuple[str, str, PairError]:
        """Return the word that is most worth moving, and the other word and the pair of its largest error."""
        word = max(self.vectors, key=self._gain)
        return word, *max(self._pairs_of(word).items(), key=lambda each: abs(each[1].error))

    def is_too_short(self, pair: PairError) -> bool:
        """Return whether a pair's vectors would miss their target at every angle."""
        lengths = (math.hypot(*self.vectors[word]) for word in (pair.first, pair.second))
        return math.prod(lengths) < abs(pair.target)

    def as_start(self) -> dict[str, float]:
        """Return the settings that start a run from where the vectors are."""
        values = (round(value, 3) for vector in self.vectors.values() for value in vector)
        return dict(zip(_COORDINATES, values, strict=True))


@widget(
    "descent",
    "Gradient descent on five words",
    controls="epoch rate",
    folded=" ".join(("downhill", *_COORDINATES)),
    picture_first=True,
)
def descent(settings: DescentSettings) -> DescentResult:
    """Five word vectors of width 2, whose dot products should match their log counts.

    It is simpler than GloVe: a word has one vector, there are no biases and no weights, and each step of
    plain gradient descent uses all ten pairs. A vector stops at the edge of the picture.
    """
    places = [WORDS.index(word) for word in FIVE_WORDS]
    counts = group_fit.dense_matrix(MAX_REACH)[np.ix_(places, places)]
    targets = np.log(counts)
    start = np.array([getattr(settings, name) for name in _COORDINATES], float).reshape(-1, 2)
    box = np.array([(PLANE.x.low, PLANE.y.low), (PLANE.x.high, PLANE.y.high)], float)
    path = descend(start, targets, settings.rate, EPOCHS, box)
    vectors, losses = path[settings.epoch], [pair_loss(each, targets) for each in path]
    products = vectors @ vectors.T
    return DescentResult(
        vectors=dict(zip(FIVE_WORDS, vectors.tolist(), strict=True)),
        gradient=dict(zip(FIVE_WORDS, pair_gradient(vectors, targets).tolist(), strict=True)),
        pairs=[
            PairError(
                first=FIVE_WORDS[i],
                second=FIVE_WORDS[j],
                count=counts[i, j],
                target=targets[i, j],
                dot_product=products[i, j],
                error=products[i, j] - targets[i, j],
            )
            for i, j in combinations(range(len(FIVE_WORDS)), 2)
        ],
        loss=losses[settings.epoch],
        losses=losses,
    )

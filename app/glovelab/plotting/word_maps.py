"""Writes words on a map so that none covers another. Each goes to the free place nearest its point."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from unicodedata import east_asian_width

import numpy as np

from glovelab.glove.model import Floats

Place = tuple[int, int]

_LETTERS = {"ijl": 0.28, "frt": 0.37, "cszvxy": 0.48, "w": 0.76, "m": 0.86}
_LETTER_WIDTHS = {letter: width for letters, width in _LETTERS.items() for letter in letters}
_USUAL_WIDTH = 0.56
"""Widths are shares of the font size."""
_COLUMNS, _ROWS_PER_LINE = 80, 2
"""The grid of places that a word may take."""
_CLOSE = (6, 2.8)
"""About the radius of a cluster: in font sizes across, and in lines down."""
_CROWD = 8


@dataclass(frozen=True)
class MapSheet:
    """The size of a map and of its words, in the units of the drawing."""

    width: int
    height: int
    font_size: int
    line_height: int
    gap: int
    """The least space between two words on a line."""
    scale: tuple[int, int]
    """How far from the middle the point (1, 1) is. An upright sheet swaps the axes of its points."""

    def write(
        self, words: Sequence[str], points: Floats, order: Sequence[int], earlier: Sequence[Place] = ()
    ) -> list[Place]:
        """Return where the middle of each word goes, given points (n, 2). Words choose in this `order`.

        A word keeps its `earlier` place if that is still close to its point, so clusters stay still.
        A word for which no room is left gets an x of zero.
        """
        turned = points if self.width > self.height else points[:, ::-1]
        targets = (turned * self.scale + (self.width / 2, self.height / 2)).astype(np.float32)
        if earlier:
            moves = (targets[: len(earlier)] - earlier) / (self.font_size, self.line_height) / _CLOSE
            kept = np.flatnonzero(np.hypot(*moves.T) < 1)
            targets[kept] = np.array(earlier)[kept]
            order = list(dict.fromkeys([*kept.tolist(), *order]))
        xs = np.arange(0, self.width, self.width // _COLUMNS, dtype=np.float32)
        top, step = self.line_height // 2, self.line_height // _ROWS_PER_LINE
        ys = np.arange(top, self.height - top + 1, step, dtype=np.float32)
        across = np.square(xs - targets[:, :1])
        down = 3 * np.square(ys - targets[:, 1:])  # so that a crowd is wider than it is tall
        nearest = list(zip(down.argmin(axis=1).tolist(), across.argmin(axis=1).tolist(), strict=True))
        room = np.tile(np.minimum(xs, self.width - xs), (len(ys), 1))  # sideways, to a word or an edge
        distances = np.abs(xs - xs[:, None])
        places = [(0, 0)] * len(words)
        for k in order:
            half_width = np.float32((self.font_size * _text_width(words[k]) + self.gap) / 2)
            row, column = nearest[k]
            if room[row, column] < half_width:
                cost = np.add.outer(down[k], across[k])
                np.putmask(cost, room < half_width, np.inf)
                row, column = divmod(int(cost.argmin()), len(xs))
            line = room[max(0, row - _ROWS_PER_LINE + 1) : row + _ROWS_PER_LINE]
            np.minimum(line, distances[column] - half_width, out=line)
            places[k] = column * (self.width // _COLUMNS), top + row * step
        return places


def places_style(wide: Place, narrow: Place, suffix: str = "") -> str:
    """Return the CSS variables that hold a word's place on each sheet. The stylesheet picks one of them."""
    return f"--wide{suffix}:{wide[0]}px,{wide[1]}px;--narrow{suffix}:{narrow[0]}px,{narrow[1]}px"


def crowded_first(points: Floats) -> list[int]:
    """Return the order of points (n, 2) that goes from the middles of clusters to their edges."""
    x, y = points.T
    distances = np.sort(np.hypot(x[:, None] - x, y[:, None] - y), axis=1)
    return np.argsort(distances[:, :_CROWD].sum(axis=1), kind="stable").tolist()


@lru_cache(maxsize=1024)
def _text_width(word: str) -> float:
    return sum(
        1 if east_asian_width(letter) == "W" else _LETTER_WIDTHS.get(letter, _USUAL_WIDTH) for letter in word
    )

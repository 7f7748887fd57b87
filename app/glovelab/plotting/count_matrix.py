"""The layout of counts with a word for each row and column. `templates/frame/count_matrix.html` draws it."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glovelab.glove.corpus import Corpus
from glovelab.plotting.heat_map import HeatMap, heat_map
from glovelab.plotting.word_styles import shortened, topic_class

_MAX_LETTERS = 12
_LETTER_WIDTH, _DIGIT_WIDTH = 0.52, 6.2
_WIDEST_CELL, _TALLEST_CELL, _TALLEST_MATRIX = 58, 34, 444
_PALEST = 0.27
"""The shade of the smallest count, which must differ from an empty cell."""


class WordLabel(NamedTuple):
    """A word as a drawing shows it: cut short if it is long, and with the class of its topic."""

    word: str
    text: str
    colour: str
    length: float
    """Its width, in units of the font size."""


def word_label(corpus: Corpus, word: str) -> WordLabel:
    letter_size = 2 if unicodedata.east_asian_width(word[0]) in "WF" else 1
    text = shortened(word, _MAX_LETTERS // letter_size)
    topic = corpus.topic_of[corpus.index[word]] if corpus.topics else None
    return WordLabel(word, text, topic_class(topic), len(text) * letter_size * _LETTER_WIDTH)


def count_text(count: float) -> str:
    """Return a count as a cell shows it: 0.33, 1.5, 12.5, 1,234."""
    return f"{count:,.0f}" if count >= 100 else f"{round(count, 2):.3g}"


def log_shades(counts: ArrayLike, smallest: float, largest: float) -> HeatMap:
    """Shade counts by their logarithms, from `smallest` to `largest`. An empty cell has no shade."""
    values = np.asarray(counts, float)
    span = math.log(largest / smallest)
    shares = np.log(np.maximum(values, smallest) / smallest) / span if span > 1e-9 else 0.5
    return heat_map((values > 0) * (_PALEST + (1 - _PALEST) * shares), 1)


@dataclass(frozen=True)
class MatrixLayout:
    """Where the cells and their labels go. The first cell's corner is at (`left`, `top`)."""

    rows: Sequence[WordLabel]
    columns: Sequence[WordLabel]
    left: float
    top: float
    cell_width: float
    cell_height: float
    font_size: int
    headings: Literal["flat", "upright", "none"]
    """How the columns' labels fit."""
    digits: list[tuple[int, int, str]] | None
    """The row, the column and the text of each filled cell, or None if there is no room for them."""

    def x(self, column: float) -> float:
        return round(self.left + column * self.cell_width, 1)

    def y(self, row: float) -> float:
        return round(self.top + row * self.cell_height, 1)

    def row_labels(self) -> list[tuple[WordLabel, str]]:
        """Return the rows' labels in alphabetical order, each with the style that puts it in its place."""
        styles = (
            f"transform:translate({self.left - 6}px,{self.y(k + 0.5)}px)" for k in range(len(self.rows))
        )
        return sorted(zip(self.rows, styles, strict=True))

    def column_labels(self) -> list[tuple[WordLabel, str]]:
        """Return the same for the columns."""
        y, turn = (self.top - 11, "") if self.headings == "flat" else (self.top - 5, " rotate(-90deg)")
        styles = (f"transform:translate({self.x(k + 0.5)}px,{y}px){turn}" for k in range(len(self.columns)))
        return sorted(zip(self.columns, styles, strict=True))

    def rules(self) -> str:
        """Return the path of the lines between the cells, where each cell is one unit square."""
        rows, columns = len(self.rows), len(self.columns)
        down = [f"M{j} 0V{rows}" for j in range(1, columns)]
        return "".join(down + [f"M0 {i}H{columns}" for i in range(1, rows)])


def matrix_layout(
    rows: Sequence[WordLabel],
    columns: Sequence[WordLabel],
    counts: NDArray[np.float64],
    width: float,
    largest: float,
) -> MatrixLayout:
    """Fit `counts` (rows, columns) into a width. Digits show if there is room for a count of `largest`."""
    font_size = 13 if len(rows) <= 12 else 11
    left = max(44, round(font_size * max(each.length for each in rows)) + 8)
    cell_width = round(min(_WIDEST_CELL, (width - left) / len(columns)), 2)
    cell_height = round(
        min(
            _TALLEST_CELL,
            _TALLEST_MATRIX / len(rows),
            max(cell_width, font_size + 0.5, 3 * _TALLEST_CELL / len(rows)),
        ),
        2,
    )
    longest = font_size * max(each.length for each in columns)
    headings: Literal["flat", "upright", "none"] = (
        "flat" if longest + 2 <= cell_width else "upright" if cell_width >= 10.5 else "none"
    )
    digits = None
    if cell_width >= digits_width(largest):
        digits = [(i, j, count_text(counts[i, j])) for i, j in np.argwhere(counts).tolist()]
    top = round(longest) + 8 if headings == "upright" else 22
    return MatrixLayout(rows, columns, left, top, cell_width, cell_height, font_size, headings, digits)


def digits_width(largest: float) -> float:
    """Return the width of a cell that has room for any count up to `largest`."""
    return _DIGIT_WIDTH * max(3.5, len(count_text(largest)) - 0.5)

"""Part 7: where the method stops being defined."""

import numpy as np

from glovelab.errors import GloveLabError
from glovelab.teaching.declaration import exercise
from glovelab.teaching.material import MOST_FITS, Material, SeededRandom
from glovelab.teaching.numbers import format_number, vector
from glovelab.teaching.questions import ByHand, Prediction, Search, smallest
from glovelab.widgets.essay.cells import dense_row


@exercise(7, "empty-cells", "Ask about a pair that never met")
def empty_cells(material: Material, rng: SeededRandom) -> Prediction:
    table = material.table()
    mixed = [rank for rank in material.telling(rng) if 0 < len(table.row(rank)[0]) < table.size]
    if not mixed:
        raise GloveLabError("This question needs a row with both filled and empty cells. Add text.")

    def experiment() -> tuple[int, str]:
        fits = [material.fit(seed=material.settings.seed + start) for start in range(MOST_FITS)]
        spread = np.std([fit.parameters.predict(mixed[0], np.arange(table.size)) for fit in fits], axis=0)
        seen = dense_row(table, mixed[0]) > 0
        filled, empty = spread[seen].mean(), spread[~seen].mean()
        why = (
            "An empty cell has no term in the objective, so nothing pulls the starts together there."
            if empty > filled
            else "These walks have not yet pinned down even the filled cells. Try more passes."
        )
        return int(empty > filled), (
            f"The standard deviation between starts averages {format_number(filled, 3)} on the filled cells and "
            f"{format_number(empty, 3)} on the empty ones. {why}"
        )

    return Prediction(
        f"Fit from {MOST_FITS} different starts, and ask each fit to predict the whole row of "
        f"“{material.words[mixed[0]]}”. Where do the fits disagree more?",
        ("On the filled cells", "On the empty cells"),
        experiment,
    )


@exercise(7, "averaged-fits", "Average two equally good fits")
def averaged_fits(material: Material, rng: SeededRandom) -> ByHand:
    pair, word, context = material.pair(rng), rng.tenths(2), rng.tenths(2)
    if abs(np.dot(word, context)) < 0.05:
        context[0] = -context[0]
    word_mean, context_mean = ([(x - y) / 2, (y + x) / 2] for x, y in (word, context))
    before, answer = round(float(np.dot(word, context)), 9), round(float(np.dot(word_mean, context_mean)), 9)
    return ByHand(
        f"One fit gives “{pair.row}” the vector w = {vector(word)}, and “{pair.column}” the context vector "
        f"w̃ = {vector(context)}. A second fit is the first after a quarter turn, which takes each (x, y) to "
        "(−y, x). Average the two fits, number by number. What is w·w̃ in the average?",
        answer,
        f"The averages are w = {vector(word_mean)} and w̃ = {vector(context_mean)}, with dot product "
        f"{format_number(answer)}. Each fit alone gives {format_number(before)}, so fits must be aligned before they are "
        "mixed.",
        {
            "That is the dot product in either fit. Average the vectors first, and then multiply.": before,
            "You added the two fits. Halve each vector too.": 4 * answer,
        },
    )


@exercise(7, "unknowns", "Count the unknowns")
def unknowns(material: Material, rng: SeededRandom) -> ByHand:
    size, width = len(material.words), material.settings.width + rng.choice(range(13))
    answer = 2 * size * (width + 1)
    return ByHand(
        f"This text has {size:,} different words. How many numbers does a fit of width {width} adjust?",
        answer,
        f"Each word has two vectors and two biases, so there are 2 × {size:,} × ({width} + 1) = {answer:,}. "
        f"The table gives {material.table().filled:,} equations for them.",
        {
            "That is one vector a word. Each also has a context vector and two biases.": size * width,
            "You left out the biases.": 2 * size * width,
            "Each word has two vectors and two biases, as a row and as a column.": size * (width + 1),
            "Each word has two biases.": size * (2 * width + 1),
        },
        whole=True,
    )


@exercise(7, "too-wide", "Outnumber the equations")
def too_wide(material: Material, rng: SeededRandom) -> Search:
    table = material.table()

    def trial(width: int) -> tuple[bool, str]:
        numbers = 2 * table.size * (width + 1)
        return numbers > table.filled, f"there are {numbers:,} unknowns and {table.filled:,} equations."

    return smallest(
        f"Each filled cell is one equation. Keeping the reach at {material.settings.reach}, find the smallest width at "
        "which the fit has more unknowns than equations.",
        "width",
        range(1, 301),
        trial,
    )

"""Part 1: counting, predicting, and fitting the counts."""

import math

import numpy as np

from glovelab.glove.model import Parameters
from glovelab.teaching.declaration import exercise
from glovelab.teaching.material import Material, SeededRandom, cells_of
from glovelab.teaching.numbers import format_number, term, vector
from glovelab.teaching.questions import ByHand, Prediction, Search, smallest


@exercise(1, "backwards", "Read the text backwards")
def backwards(material: Material, rng: SeededRandom) -> Prediction:
    def experiment() -> tuple[int, str]:
        before, after = (
            cells_of(material.table()),
            cells_of(material.count([line[::-1] for line in material.documents])),
        )
        changed = sum(not math.isclose(before.get(at, 0), after.get(at, 0)) for at in before | after)
        if changed:
            return 1, (
                f"{changed:,} cells change. A window that looks only to the left knows which word came "
                "first, so the new table is the old one with rows and columns exchanged."
            )
        return 0, (
            f"All {len(before):,} filled cells stay as they were. This table says how near two words stood, "
            "and not which came first, so GloVe would learn the same vectors from the reversed text."
        )

    return Prediction(
        f"Write the words of each {material.settings.split} in reverse order, and count again at {material.window}. "
        "What happens to the table?",
        ("No cell changes", "Some cells change"),
        experiment,
    )


@exercise(1, "readings", "Count a window’s readings")
def readings(material: Material, rng: SeededRandom) -> ByHand:
    lines = material.lines(rng)
    each = [int(material.count([line], distance="uniform").counts.sum()) for line in lines]
    sides = 2 if material.settings.side == "both" else 1
    by_word = [
        " + ".join(
            str(
                min(material.settings.reach, place)
                + (sides - 1) * min(material.settings.reach, len(line) - 1 - place)
            )
            for place in range(len(line))
        )
        for line in lines
    ]
    sums = "; ".join(f"{terms} = {total}" for terms, total in zip(by_word, each, strict=True))
    return ByHand(
        f"A predicting method slides a window of {material.window}, along this text. Each word with each "
        "of its neighbours is one reading. No window crosses the end of a line. How many readings "
        "does it make?",
        sum(each),
        f"Count each word’s neighbours, a line at a time: {sums}. That makes {sum(each)} readings.",
        {
            "A word near the end of a line has fewer neighbours than the reach allows.": (
                sum(map(len, lines)) * material.settings.reach * sides
            ),
            "You let the window cross the end of a line.": (
                material.count([sum(lines, ())], distance="uniform").counts.sum()
            ),
            "You counted each pair once. Each of the two words sees the other.": sum(each) / sides,
            "You looked on both sides. This window looks only to the left.": sum(each) * 2 / sides,
        },
        whole=True,
        lines=material.spelt(lines),
    )


@exercise(1, "error", "Test one equation")
def error(material: Material, rng: SeededRandom) -> ByHand:
    pair, word, context, (bias, context_bias) = (
        material.pair(rng),
        rng.tenths(2),
        rng.tenths(2),
        rng.tenths(2),
    )
    parameters = Parameters(*(np.array([values]) for values in (word, context, bias, context_bias)))
    prediction, target = float(parameters.predict(0, 0)), math.log(pair.x)
    products = " + ".join(f"{term(a)} × {term(b)}" for a, b in zip(word, context, strict=True))
    return ByHand(
        f"The cell in {pair} holds X = {format_number(pair.x)}. Suppose that w = {vector(word)}, "
        f"w̃ = {vector(context)}, b = {format_number(bias)} and b̃ = {format_number(context_bias)}. "
        "What is the error, w·w̃ + b + b̃ − ln X?",
        prediction - target,
        f"The prediction is {products} + {term(bias)} + {term(context_bias)} = "
        f"{format_number(round(prediction, 9))}. The target is ln {format_number(pair.x)} = {format_number(target)}. The error is "
        f"{format_number(prediction - target)}.",
        {
            "You used the logarithm to base 10. GloVe uses the natural one, ln.": (
                prediction - math.log10(pair.x)
            ),
            "You took away the count itself. The target is its logarithm.": prediction - pair.x,
            "You left out the two biases.": prediction - bias - context_bias - target,
            "That is the prediction. Take ln X away from it.": prediction,
        },
        slack=0.006,
    )


@exercise(1, "busy-window", "Make the window work")
def busy_window(material: Material, rng: SeededRandom) -> Search:
    def made(reach: int) -> int:
        return int(material.table(reach=reach, distance="uniform").counts.sum())

    def trial(reach: int) -> tuple[bool, str]:
        filled = material.table(reach=reach).filled
        return made(reach) >= target, f"one walk makes {made(reach):,} readings and fills {filled:,} cells."

    target = int(made(rng.choice([3, 4, 5, 6])) * 0.97) or 1
    return smallest(
        f"Find the smallest reach at which one walk of the whole text makes at least {target:,} readings.",
        "reach",
        range(1, 21),
        trial,
    )

"""Part 3: why a ratio, and why a logarithm."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from glovelab.errors import GloveLabError
from glovelab.glove.cooccurrence import CooccurrenceMatrix
from glovelab.teaching.declaration import exercise
from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.numbers import format_number
from glovelab.teaching.questions import ByHand, Prediction, Search, smallest


class ProbeCounts(NamedTuple):
    """Two words and a probe that both have met, with the counts rounded as they are printed."""

    first: str
    second: str
    word: str
    counts: list[float]
    totals: list[float]

    @property
    def ratio(self) -> float:
        return (self.counts[0] / self.totals[0]) / (self.counts[1] / self.totals[1])

    @property
    def rows(self) -> list[list[str]]:
        body = zip((self.first, self.second), self.counts, self.totals, strict=True)
        return [["Row", f"Count with “{self.word}”", "Row total"]] + [
            [word, format_number(x, 6), format_number(total, 6)] for word, x, total in body
        ]

    @property
    def working(self) -> str:
        above, below = (
            f"{format_number(x, 6)} / {format_number(t, 6)}"
            for x, t in zip(self.counts, self.totals, strict=True)
        )
        return f"Divide each count by its row’s total. The ratio is ({above}) ÷ ({below}) = {format_number(self.ratio)}."


def _shared(table: CooccurrenceMatrix, i: int, j: int) -> list[int]:
    return np.intersect1d(table.row(i)[0], table.row(j)[0], assume_unique=True).tolist()


def _probe(material: Material, rng: SeededRandom) -> ProbeCounts:
    table, found = material.table(), None
    for i, j in combinations(material.telling(rng), 2):
        if shared := _shared(table, i, j):
            k, rows = rng.choice(shared), (table.row(i), table.row(j))
            counts = [round(float(x[columns == k][0]), 2) for columns, x in rows]
            totals = [round(float(x.sum()), 2) for _, x in rows]
            found = ProbeCounts(material.words[i], material.words[j], material.words[k], counts, totals)
            if abs(math.log(found.ratio)) > 0.1 and totals[0] != totals[1]:  # or else slips would not show
                break
    if found is None:
        raise GloveLabError(
            "This question needs two words that share a neighbour. Add text or raise the reach."
        )
    return found


@exercise(3, "usable-probes", "Guess how many probes work")
def usable_probes(material: Material, rng: SeededRandom) -> Prediction:
    table, (i, j, *_) = material.table(), material.telling(rng)

    def experiment() -> tuple[int, str]:
        both = len(_shared(table, i, j))
        return (4 * both >= table.size) + (2 * both > table.size), (
            f"It is {both:,} of the {table.size:,}. A probe must have met both words: if it has missed one "
            "the ratio is zero or undefined, and has no logarithm."
        )

    return Prediction(
        f"Compare “{material.words[i]}” with “{material.words[j]}” at reach {material.settings.reach}, trying each of the {table.size:,} "
        "words as the probe. For how many is the ratio a number above zero?",
        ("Under a quarter", "A quarter to a half", "More than half"),
        experiment,
    )


@exercise(3, "ratio", "Work out a ratio")
def ratio(material: Material, rng: SeededRandom) -> ByHand:
    probe = _probe(material, rng)
    shares = [x / total for x, total in zip(probe.counts, probe.totals, strict=True)]
    return ByHand(
        f"Let the probe k be “{probe.word}”. What is P(k | {probe.first}) divided by P(k | {probe.second})?",
        probe.ratio,
        probe.working,
        {
            "You divided the counts. First divide each by its row’s total.": probe.counts[0]
            / probe.counts[1],
            "That is the ratio upside down.": 1 / probe.ratio,
            "That is the first probability. Divide it by the second.": shares[0],
            "That is the difference of the probabilities, and not their ratio.": shares[0] - shares[1],
        },
        rows=probe.rows,
    )


@exercise(3, "difference", "Turn a ratio into a difference")
def difference(material: Material, rng: SeededRandom) -> ByHand:
    probe = _probe(material, rng)
    return ByHand(
        "The derivation wants w·w̃ to equal ln P(k | word), where w is the word’s vector and w̃ is the "
        f"probe’s. Let the probe k be “{probe.word}”. Take the vector of “{probe.first}” minus that of "
        f"“{probe.second}”. What should its dot product with w̃ be?",
        math.log(probe.ratio),
        f"{probe.working} A difference of logarithms is the logarithm of the ratio: "
        f"{format_number(math.log(probe.ratio))}.",
        {
            "You used the logarithm to base 10. GloVe uses the natural one, ln.": math.log10(probe.ratio),
            "That is the ratio. The dot product should be its logarithm.": probe.ratio,
            "You used the counts. First divide each by its row’s total.": (
                math.log(probe.counts[0] / probe.counts[1])
            ),
        },
        slack=0.006,
        rows=probe.rows,
    )


@exercise(3, "more-probes", "Give two words more in common")
def more_probes(material: Material, rng: SeededRandom) -> Search:
    narrow, wide = material.table(reach=2), material.table(reach=rng.choice([3, 4, 5]))
    for i, j in combinations(material.telling(rng), 2):
        if (target := len(_shared(wide, i, j))) > max(1, len(_shared(narrow, i, j))):
            break
    else:
        raise GloveLabError("This question needs longer lines: a wider window finds no new probe here.")

    def trial(reach: int) -> tuple[bool, str]:
        both = len(_shared(material.table(reach=reach), i, j))
        return both >= target, f"the number of probes that have met both words is {both:,}."

    return smallest(
        f"Find the smallest reach at which at least {target:,} probes have met both “{material.words[i]}” and "
        f"“{material.words[j]}”, and so give a usable ratio.",
        "reach",
        range(1, 21),
        trial,
    )

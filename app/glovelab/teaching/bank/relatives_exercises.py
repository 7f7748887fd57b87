"""Part 8: GloVe's relatives."""

import math

import numpy as np
from numpy.typing import NDArray

from glovelab.analysis.normalisations import Normalisation, normalise
from glovelab.analysis.svd import truncated_svd
from glovelab.jobs import work
from glovelab.teaching.declaration import exercise
from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.numbers import format_number
from glovelab.teaching.questions import ByHand, Prediction, Search, smallest
from glovelab.widgets.core import pipeline

MOST_TERMS = 40


def _kept(material: Material, normalisation: Normalisation, rank: int) -> NDArray[np.float64]:
    """The share of the table's sum of squares that is in its first term, its first two, and so on."""
    counts = material.table()

    def shares() -> NDArray[np.float64]:
        table = normalise(counts.to_scipy(), normalisation)
        return np.cumsum(truncated_svd(table, rank).singular_values ** 2) / np.sum(table.data**2)

    return work.cached((*pipeline.table_key("kept shares", material.settings), normalisation, rank), shares)


@exercise(8, "first-term", "See what the SVD spends itself on")
def first_term(material: Material, rng: SeededRandom) -> Prediction:
    def experiment() -> tuple[int, str]:
        raw, ppmi = _kept(material, "raw", 1)[0], _kept(material, "ppmi", 1)[0]
        why = (
            "A few large counts make up much of the raw table. PPMI divides the words’ frequencies out."
            if raw >= ppmi
            else "No word is frequent enough here to swamp the raw counts, as one would in a longer text."
        )
        return int(
            raw < ppmi
        ), f"One term keeps {raw:.1%} of the raw table and {ppmi:.1%} of the other. {why}"

    return Prediction(
        "Factorise the word–word table twice, as raw counts and as PPMI, and keep only the first term of "
        "each. Of which table does one term keep the larger share of the sum of squares?",
        ("The raw counts", "PPMI"),
        experiment,
    )


@exercise(8, "ppmi", "Turn a count into PPMI")
def ppmi(material: Material, rng: SeededRandom) -> ByHand:
    pair, table = material.pair(rng), material.table()
    i, j = material.corpus.index[pair.row], material.corpus.index[pair.column]
    row, column, total = (
        round(float(counts.sum()), 2)
        for counts in (table.row(i)[1], table.counts[table.columns == j], table.counts)
    )
    lift = pair.x * total / (row * column)
    answer = max(0, math.log(lift))
    return ByHand(
        f"The cell in {pair} holds {format_number(pair.x)}. Its row adds up to {format_number(row, 7)}, its column to "
        f"{format_number(column, 7)} and the whole table to {format_number(total, 7)}. What is its positive pointwise mutual "
        "information (PPMI), using natural logarithms?",
        answer,
        f"By chance the cell would hold {format_number(row, 7)} × {format_number(column, 7)} / {format_number(total, 7)} = "
        f"{format_number(row * column / total)}. It holds {format_number(lift)} times that, and ln {format_number(lift)} = "
        f"{format_number(math.log(lift))}."
        + (" PPMI puts 0 in place of a negative value." if lift < 1 else ""),
        {
            "That is the PMI. PPMI puts 0 in place of a negative value.": math.log(lift),
            "You used the logarithm to base 10. Use the natural one, ln.": math.log10(lift),
            "You used the logarithm to base 2. Use the natural one, ln.": math.log2(lift),
            "That is the count over what chance would give. Take its logarithm.": lift,
        },
        slack=0.006,
    )


@exercise(8, "softmax", "Price one of skip-gram’s readings")
def softmax(material: Material, rng: SeededRandom) -> ByHand:
    words = [material.words[rank] for rank in material.telling(rng)[:3]]
    scores = [2 * value for value in rng.tenths(len(words))]
    exponentials = [math.exp(score) for score in scores]
    share = exponentials[0] / sum(exponentials)
    return ByHand(
        "Suppose that these words are skip-gram’s whole vocabulary, and these their dot products with the "
        f"centre word. The softmax turns them into probabilities Q. The window shows “{words[0]}”. What does "
        "that reading cost, as −ln Q?",
        -math.log(share),
        f"Take exp of each: {', '.join(map(format_number, exponentials))}. The first is {format_number(share)} of their sum, "
        f"and −ln {format_number(share)} = {format_number(-math.log(share))}. That sum runs over the whole vocabulary, which "
        "is the cost that GloVe avoids.",
        {
            "That is Q. The cost is minus its logarithm.": share,
            "You used the logarithm to base 10. Use the natural one, ln.": -math.log10(share),
            "You did not divide by the sum over all the words.": -scores[0],
        },
        slack=0.006,
        rows=[["Word", *words], ["Dot product", *map(format_number, scores)]],
    )


@exercise(8, "enough-terms", "Keep enough terms")
def enough_terms(material: Material, rng: SeededRandom) -> Search:
    size = material.table().size
    target = rng.choice([0.9, 0.95, 0.98] if size <= MOST_TERMS else [0.3, 0.4, 0.5])

    def trial(rank: int) -> tuple[bool, str]:
        kept = _kept(material, "raw", MOST_TERMS)[rank - 1]
        return kept >= target, f"the SVD keeps {kept:.1%} of the sum of squares."

    return smallest(
        "Take the word–word table as raw counts, with all its columns. Find the smallest rank at which the "
        f"SVD keeps at least {target:.0%} of its sum of squares.",
        "rank",
        range(1, min(size, MOST_TERMS) + 1),
        trial,
    )

"""Exercises for part 8: the SVD, PPMI and skip-gram."""

import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from glovelab.jobs import work
from glovelab.pipeline import stages
from glovelab.teaching.declaration import exercise
from glovelab.teaching.material import Material, SeededRandom
from glovelab.teaching.numbers import format_number
from glovelab.teaching.questions import ByHand, Prediction, Search, search_for_smallest

MAX_SVD_RANK = 40


def _kept_shares(material: Material, normalisation: Literal["raw", "ppmi"], rank: int) -> NDArray[np.float64]:
    """Return the share of the normalised matrix's sum of squares that its SVD keeps at each rank.

    The shape is (rank,), or shorter if the matrix has fewer singular values.
    """
    from glovelab.analysis.normalisations import normalise
    from glovelab.analysis.svd import truncated_svd

    counts = material.table()

    def shares() -> NDArray[np.float64]:
        table = normalise(counts.to_scipy(), normalisation)
        return np.cumsum(truncated_svd(table, rank).singular_values ** 2) / np.sum(table.data**2)

    return work.cached((*stages.table_key("kept shares", material.settings), normalisation, rank), shares)


@exercise(8, "first-term", "Compare raw counts with PPMI")
def first_term(material: Material, rng: SeededRandom) -> Prediction:
    """Ask whether a rank-1 SVD keeps more of the raw counts or of their PPMI."""

    def experiment() -> tuple[int, str]:
        raw, ppmi = _kept_shares(material, "raw", 1)[0], _kept_shares(material, "ppmi", 1)[0]
        explanation = (
            "A few large counts make up much of the raw matrix. PPMI removes the effect of word frequency."
            if raw >= ppmi
            else "No word is frequent enough here to swamp the raw counts, as one would in a longer text."
        )
        return (
            int(raw < ppmi),
            f"Rank 1 keeps {raw:.1%} of the raw counts and {ppmi:.1%} of PPMI. {explanation}",
        )

    return Prediction(
        "Factorise the co-occurrence matrix by SVD at rank one, as raw counts and as PPMI. "
        "Which keeps more of its sum of squares?",
        ("The raw counts", "PPMI"),
        experiment,
    )


@exercise(8, "ppmi", "Turn a count into PPMI")
def ppmi(material: Material, rng: SeededRandom) -> ByHand:
    """Ask for a cell's positive pointwise mutual information."""
    cell, table = material.random_cell(rng), material.table()
    i, j = material.corpus.index[cell.row], material.corpus.index[cell.column]
    row, column, total = (
        round(float(counts.sum()), 2)
        for counts in (table.row(i)[1], table.counts[table.columns == j], table.counts)
    )
    ratio_to_chance = cell.x * total / (row * column)
    answer = max(0, math.log(ratio_to_chance))
    return ByHand(
        f"The cell in {cell} holds {format_number(cell.x)}. Its row adds up to {format_number(row, 7)}, its "
        f"column to {format_number(column, 7)} and the whole matrix to {format_number(total, 7)}. "
        "What is its PPMI, using natural logarithms?",
        answer,
        f"By chance the cell would hold {format_number(row, 7)} × {format_number(column, 7)} / "
        f"{format_number(total, 7)} = {format_number(row * column / total)}. It holds "
        f"{format_number(ratio_to_chance)} times that, and ln {format_number(ratio_to_chance)} = "
        f"{format_number(math.log(ratio_to_chance))}."
        + (" PPMI puts 0 in place of a negative value." if ratio_to_chance < 1 else ""),
        {
            "That is the PMI. PPMI puts 0 in place of a negative value.": math.log(ratio_to_chance),
            "You used the logarithm to base 10. Use the natural one, ln.": math.log10(ratio_to_chance),
            "You used the logarithm to base 2. Use the natural one, ln.": math.log2(ratio_to_chance),
            "That is the observed count divided by the expected one. Take its logarithm.": ratio_to_chance,
        },
        min_margin=0.006,
    )


@exercise(8, "softmax", "Compute skip-gram’s loss")
def softmax(material: Material, rng: SeededRandom) -> ByHand:
    """Ask for skip-gram's softmax loss on one (centre, context) pair."""
    words = [material.words[rank] for rank in material.content_words(rng)[:3]]
    scores = [2 * value for value in rng.nonzero_tenths(len(words))]
    exponentials = [math.exp(score) for score in scores]
    probability = exponentials[0] / sum(exponentials)
    return ByHand(
        "Here is skip-gram’s whole vocabulary, with each word’s dot product with the centre word. "
        f"The softmax turns these into probabilities Q. The context word is “{words[0]}”. "
        "What is the loss, −ln Q?",
        -math.log(probability),
        f"Take exp of each: {', '.join(map(format_number, exponentials))}. The first is "
        f"{format_number(probability)} of their sum, and −ln {format_number(probability)} = "
        f"{format_number(-math.log(probability))}. That sum runs over the whole vocabulary, which is slow. "
        "GloVe avoids it.",
        {
            "That is Q. The loss is minus its logarithm.": probability,
            "You used the logarithm to base 10. Use the natural one, ln.": -math.log10(probability),
            "You did not divide by the sum over all the words.": -scores[0],
        },
        min_margin=0.006,
        rows=[["Word", *words], ["Dot product", *map(format_number, scores)]],
    )


@exercise(8, "enough-terms", "Choose the rank")
def enough_terms(material: Material, rng: SeededRandom) -> Search:
    """Ask for the smallest rank at which the SVD keeps a given share of the sum of squares."""
    size = material.table().size
    target = rng.choice([0.9, 0.95, 0.98] if size <= MAX_SVD_RANK else [0.3, 0.4, 0.5])

    def trial(rank: int) -> tuple[bool, str]:
        kept = _kept_shares(material, "raw", MAX_SVD_RANK)[rank - 1]
        return kept >= target, f"the SVD keeps {kept:.1%} of the sum of squares."

    return search_for_smallest(
        "Take the whole co-occurrence matrix, as raw counts. Find the smallest rank at which the "
        f"SVD keeps at least {target:.0%} of its sum of squares.",
        "rank",
        range(1, min(size, MAX_SVD_RANK) + 1),
        trial,
    )

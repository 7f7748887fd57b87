"""`train`'s two sets of tuned defaults, on texts of several lengths.

python -m benchmarks.lengths TEXT

The lines of TEXT are shuffled, and each length is a first part of that. Scores are over the commonest 20,000
words. A cell has the score of the usual defaults, then that of those for a long text.
"""

import argparse
import random
from pathlib import Path

import glovelab as api
from benchmarks.processes import print_table
from glovelab.analysis.excerpts import reindexed_prefix
from glovelab.formats.text_file import TextFile
from glovelab.glove.corpus import Corpus, from_text
from glovelab.training.in_memory import train_in_memory
from glovelab.training.recipe import LONG, TUNED, Recipe

LENGTHS = (500_000, 2_000_000, 5_000_000, 15_000_000)


def scores(corpus: Corpus, recipe: Recipe) -> list[str]:
    vectors = train_in_memory(corpus.trimmed(recipe.min_count), recipe, threads=2).commonest(20_000)
    analogies = api.score_analogies(vectors, api.standard_questions())
    pairs = (api.score_pairs(vectors, api.standard_pairs(name)) for name in ("wordsim-353", "simlex-999"))
    return [
        *(f"{each.accuracy:.1%}" for each in (analogies.semantic, analogies.syntactic)),
        *(f"{each.spearman:.2f}" for each in pairs),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    lines = "".join(TextFile(parser.parse_args().text)).splitlines()
    random.Random(0).shuffle(lines)
    whole = from_text("\n".join(lines))
    if whole.length < max(LENGTHS):
        parser.error(f"TEXT needs {max(LENGTHS):,} words")
    rows: list[tuple[object, ...]] = [
        ("Words", "Semantic analogies", "Syntactic analogies", "WordSim-353", "SimLex-999")
    ]
    for length in LENGTHS:
        corpus = reindexed_prefix(whole, length)
        both = zip(scores(corpus, TUNED), scores(corpus, LONG), strict=True)
        rows.append((f"{length:,}", *map(" → ".join, both)))
    print_table(*rows)


if __name__ == "__main__":
    main()

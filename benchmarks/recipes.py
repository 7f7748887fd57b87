"""The lab's two recipes on texts of several lengths.

python -m benchmarks.recipes TEXT

Each length is tried on five stretches of TEXT that do not overlap. A row has their means, and on how many
of the five the best recipe is ahead.
"""

import argparse
import time
from pathlib import Path

import numpy as np

import glovelab as api
from benchmarks.processes import print_table
from glovelab.formats.text_file import TextFile
from glovelab.glove.corpus import Corpus, from_text
from glovelab.pipeline.kept_fits import named_recipe
from glovelab.training.in_memory import train_in_memory
from glovelab.training.recipe import Recipe

LENGTHS = (30_000, 100_000, 500_000, 2_000_000)
STRETCHES = 5
MEASURES = {"WordSim-353": "{:.2f}", "SimLex-999": "{:.2f}", "Analogies": "{:.1%}"}


def measure(corpus: Corpus, recipe: Recipe) -> list[float]:
    """Return the `MEASURES` of one fit, then its seconds and the pairs of WordSim-353 that it could score."""
    began = time.perf_counter()
    vectors = train_in_memory(corpus.trimmed(recipe.min_count), recipe, threads=2)
    seconds = time.perf_counter() - began
    wordsim, simlex = (api.standard_pairs(name) for name in ("wordsim-353", "simlex-999"))
    scores = [api.score_pairs(vectors, pairs).spearman for pairs in (wordsim, simlex)]
    scores.append(api.score_analogies(vectors, api.standard_questions()).overall.accuracy)
    known = sum(first in vectors and second in vectors for first, second, _ in wordsim)
    return [*(np.nan if score is None else score for score in scores), seconds, known]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    text = "".join(TextFile(parser.parse_args().text))
    characters_per_word = len(text) / from_text(text).length
    if len(text) < STRETCHES * max(LENGTHS) * characters_per_word:
        parser.error(f"TEXT needs {STRETCHES * max(LENGTHS):,} words")
    api.train(text="new york is big\n" * 3000)  # compiles the loops
    rows: list[tuple[object, ...]] = [("Words", "Pairs known", *MEASURES, "Time")]
    for length in LENGTHS:
        starts = range(0, len(text) // STRETCHES * STRETCHES, len(text) // STRETCHES)
        corpora = [from_text(text[start : start + round(length * characters_per_word)]) for start in starts]
        recipes = named_recipe("paper", length), named_recipe("best", length)
        paper, best = (np.array([measure(each, recipe) for each in corpora]) for recipe in recipes)
        cells = [
            f"{form.format(np.nanmean(paper[:, k]))} → {form.format(np.nanmean(best[:, k]))} "
            f"({np.sum(best[:, k] > paper[:, k])})"
            for k, form in enumerate(MEASURES.values())
        ]
        time_ratio = best[:, -2].sum() / paper[:, -2].sum()
        rows.append((f"{length:,}", f"{best[:, -1].mean():.0f}", *cells, f"{time_ratio:.1f} times"))
    print_table(*rows)


if __name__ == "__main__":
    main()

"""Do the AdaGrad rules still differ on real text? Writes the figures that Part 5 shows.

python -m benchmarks.rules english.txt.xz
"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

from glovelab.datasets.evaluation_sets import standard_pairs
from glovelab.evaluate.similarity import score_pairs
from glovelab.formats.text_file import TextFile
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import Corpus, from_text
from glovelab.glove.fit import fit
from glovelab.glove.hyperparameters import Rule
from glovelab.glove.vectors import Vectors
from glovelab.pipeline.settings import PRESET_DEFAULTS, Settings
from glovelab.storage.corpora import open_corpus
from glovelab.widgets.essay.rules_widget import BENCHMARK_PATH, RuleBenchmark, RuleBenchmarkRun


def measure(title: str, whole: Corpus, settings: Settings) -> list[RuleBenchmarkRun]:
    corpus, runs = whole.trimmed(settings.min_count), []
    table = count(corpus, reach=settings.reach, threads=2)
    for rule in get_args(Rule):
        found = fit(table, replace(settings.fit_settings, rule=rule), threads=2)
        score = score_pairs(Vectors(corpus.words, found.parameters.vectors), standard_pairs("wordsim-353"))
        runs.append(
            RuleBenchmarkRun(
                text=title,
                words=whole.length,
                rule=rule,
                at_rest=found.final_loss,
                similarity=score.spearman,
                pairs=score.asked,
            )
        )
    return runs


if __name__ == "__main__":
    settings = Settings.parse(PRESET_DEFAULTS["large"])
    texts = {
        "The Wikipedia sample": open_corpus("wikipedia"),
        "Mixed English": from_text(TextFile(Path(sys.argv[1]))),
    }
    runs = [run for title, corpus in texts.items() for run in measure(title, corpus, settings)]
    BENCHMARK_PATH.write_text(
        RuleBenchmark(
            settings=settings.model_dump(exclude={"corpus", "text", "rule"}), runs=runs
        ).model_dump_json(indent=1)
        + "\n"
    )
    print(*runs, sep="\n")

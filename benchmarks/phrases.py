"""What `--phrases` costs and changes, beside gensim's `Phrases` with the same scoring.

python -m benchmarks.phrases TEXT

Both sets of vectors are scored over the same words: those of the commonest 20,000 that joining leaves.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from gensim.models.phrases import Phrases

import glovelab as api
from benchmarks.processes import print_table
from glovelab.analysis.word2vec import Sentences
from glovelab.formats.text_file import TextFile
from glovelab.glove.corpus import from_text
from glovelab.training import trainer
from glovelab.training.collocations import can_join
from glovelab.training.phrases import MIN_PAIR_COUNT
from glovelab.training.progress import ProgressListener
from glovelab.training.recipe import TUNED
from glovelab.training.request import TrainingRequest

COMMONEST = 20_000


class StageTimer(ProgressListener):
    """A listener that keeps the seconds of each stage."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._stage, self._start = "Starting", time.perf_counter()

    def begin(self, stage: str, total: float | None, done: float = 0) -> None:
        now = time.perf_counter()
        self.seconds[self._stage], self._stage, self._start = now - self._start, stage, now


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    text = parser.parse_args().text
    api.train(text="new york is big\n" * 3000, phrases=True)  # compiles the loops
    runs = []
    for phrases in (False, True):
        timer = StageTimer()
        request = TrainingRequest([text], settings={"phrases": phrases}, threads=2, listener=timer)
        with TemporaryDirectory() as scratch:
            vectors, output = trainer.train(request, Path(scratch), write=False)
        runs.append((vectors, output.record, timer))

    words = tuple(word for word in runs[0][0].words[:COMMONEST] if word in runs[1][0].index)
    rows: list[tuple[object, ...]] = [
        ("", "Words", "Cells", "Time", "Analogies", "WordSim-353", "SimLex-999")
    ]
    for name, (vectors, record, timer) in zip(("`train`", "`train --phrases`"), runs, strict=True):
        shared = api.Vectors(words, vectors.matrix[[vectors.index[word] for word in words]])
        analogies = api.score_analogies(shared, api.standard_questions()).overall
        pairs = [api.score_pairs(shared, api.standard_pairs(each)) for each in ("wordsim-353", "simlex-999")]
        sizes = f"{record['words']:,}", f"{record['cells']:,}", f"{sum(timer.seconds.values()):.0f} s"
        rows.append((name, *sizes, f"{analogies.accuracy:.1%}", *(f"{each.spearman:.3f}" for each in pairs)))
    print_table(*rows)

    sentences = list(Sentences(from_text(TextFile(text))))
    start = time.perf_counter()
    theirs = Phrases(sentences, MIN_PAIR_COUNT, TUNED.phrase_threshold, scoring="npmi").freeze()
    for sentence in sentences:
        theirs[sentence]
    their_seconds = time.perf_counter() - start
    _, record, timer = runs[1]
    seconds, commonest = timer.seconds["Phrases"], record["phrases"]["commonest"]
    gap = max(abs(each["npmi"] - theirs.phrasegrams[each["phrase"]]) for each in commonest)
    allowed = sum(all(map(can_join, phrase.split("_"))) for phrase in theirs.phrasegrams)
    print(f"Finding and joining: {seconds:.1f} s; gensim takes {their_seconds / seconds:.0f} times as long.")
    print(
        f"{record['phrases']['kept']:,} phrases kept. The commonest {len(commonest)} NPMIs: within {gap:.0e}."
    )
    print(f"gensim finds {len(theirs.phrasegrams):,}, or {allowed:,} without numbers and function words.")


if __name__ == "__main__":
    main()

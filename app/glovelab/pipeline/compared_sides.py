"""The two sides of the comparison page, each a corpus or one of its topics, and their cached study."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from glovelab.analysis.excerpts import excerpt
from glovelab.errors import GloveLabError, join_names
from glovelab.formats.text_file import OnRead, whole_files
from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import WORD_RULE
from glovelab.jobs import work
from glovelab.jobs.admission import NeedsJobError
from glovelab.pipeline import stages
from glovelab.pipeline.settings import Settings
from glovelab.storage.column_uploads import row_texts
from glovelab.storage.corpora import BUILT_IN, corpus_record, corpus_source, describe_corpus
from glovelab.usage.pooled_text import Side, pool
from glovelab.usage.side_counts import count_sides
from glovelab.usage.study import UsageStudy, estimate_study_bytes, estimate_study_seconds, run_study
from glovelab.usage.usage_settings import UsageSettings, usage_recipe

HALVES, ALONE = "halves", "alone"
WITHOUT_A_SECOND = {HALVES: "Itself, in two random halves", ALONE: "Nothing: only check its neighbours"}
"""The values of `second` that name no text, with their labels."""

_SMALLER_STUDY = "Lower reach, width or runs, or use `glovelab compare`."


class SideChoice(NamedTuple):
    """A corpus, or one of its topics."""

    corpus: str
    topic: str | None = None

    def __str__(self) -> str:
        return self.corpus if self.topic is None else f"{self.corpus}/{self.topic}"


def topics_of(corpus: str) -> list[str]:
    return list(corpus_source(corpus).topics)


def parse_side(value: str, setting: str) -> SideChoice:
    """Return the side that CORPUS or CORPUS/TOPIC names, or raise an error that names `setting`."""
    corpus, has_topic, topic = value.partition("/")
    try:
        topics = topics_of(corpus)
    except GloveLabError as error:
        error.setting = setting
        raise
    if has_topic and topic not in topics:
        others = (
            f"Its topics are {join_names(topics[:12], more=len(topics) - 12)}." if topics else "It has none."
        )
        raise GloveLabError(f"That corpus has no topic “{topic[:80]}”. {others}", setting=setting)
    return SideChoice(corpus, topic if has_topic else None)


def longest_topics(corpus: str) -> list[SideChoice]:
    """Return a corpus's two longest topics, in their own order, or [] if it has no topics."""
    topics = _whole(corpus).topics if topics_of(corpus) else ()
    longest = sorted(topics, key=lambda topic: topic.start - topic.stop)[:2]
    return [SideChoice(corpus, topic.name) for topic in topics if topic in longest]


def side_corpus(side: SideChoice) -> Corpus:
    """Return a side's tokens, with its own counts of the whole corpus's vocabulary."""
    whole = _whole(side.corpus)
    if side.topic is None:
        return whole
    topic = next(each for each in whole.topics if each.name == side.topic)
    return work.cached(("topic", *side), lambda: excerpt(whole.words, whole.tokens[topic.start : topic.stop]))


def study(
    sides: list[SideChoice], own: UsageSettings, given: dict[str, Any], *, in_halves: bool
) -> UsageStudy:
    """Return the cached study of one side or two. `given` holds the settings that `train` has too."""
    parts = list(map(side_corpus, sides))
    recipe = usage_recipe(given, sum(each.length for each in parts))
    key = (
        "usage",
        WORD_RULE,
        *map(str, sides),
        in_halves,
        *own.as_dict().values(),
        *recipe.as_dict().values(),
    )

    def estimate() -> tuple[float, float]:
        kept = [
            Corpus(each.words, each.counts * (each.counts >= recipe.min_count), each.tokens) for each in parts
        ]
        return estimate_study_seconds(kept, recipe, own), estimate_study_bytes(kept, recipe, own)

    def compute() -> UsageStudy:
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done
            work.report(done := done + amount)

        text = pool(list(map(_read, sides)), given, work.threads())
        text = text.in_random_halves(recipe.seed) if in_halves else text
        counts = count_sides(text, own.min_uses)
        return run_study(text, counts, own.runs, threads=work.threads(), on_progress=advance)

    seconds, size = work.cached(("estimate", *key), estimate)
    try:
        return work.heavy(key, UsageStudy, compute, seconds=seconds, what="resampling the documents")
    except NeedsJobError:  # A job that would only be refused is not offered.
        work.require_job_memory(size, _SMALLER_STUDY)
        raise


def _whole(corpus: str) -> Corpus:
    return stages.whole_corpus(Settings(corpus=corpus))


def _read(side: SideChoice) -> Side:
    """Return a side's rows or files. Its name is not the library's, which is private to one browser."""
    name, source = side.topic or describe_corpus(side.corpus).title, corpus_source(side.corpus)
    number = None if side.topic is None else source.topics.index(side.topic)
    if side.corpus not in BUILT_IN and (record := corpus_record(side.corpus)).table:
        return Side(name, row_texts(side.corpus, record, number), "row")
    files = source.files if number is None else [source.files[number]]

    def chunks(on_read: OnRead) -> Iterator[str]:
        for file in files:
            file.on_read = on_read
        return source.chunks(files)

    return Side(name, whole_files(chunks), "file")

"""The evaluation sets that a page can use: standard ones by name, and uploaded ones by id."""

from glovelab.datasets.downloads import fetched_path, is_fetched
from glovelab.datasets.evaluation_sets import PAIR_SETS, has_pairs, standard_pairs, standard_questions
from glovelab.errors import GloveLabError
from glovelab.evaluate.analogies import Section
from glovelab.evaluate.entities import TaggedCorpus
from glovelab.evaluate.similarity import PairArrays
from glovelab.formats.analogy_questions import QuestionFile
from glovelab.formats.conll import read_conll
from glovelab.formats.word_pairs import PairFile
from glovelab.glove.spelling import folded_otherwise_before, has_spaces
from glovelab.jobs import work
from glovelab.storage import store
from glovelab.storage.evaluation_uploads import (
    FileKind,
    open_pairs,
    open_questions,
    pairs_key,
    uploaded_file_path,
)

STANDARD, WIKIGOLD = "standard", "wikigold"
_SECONDS_PER_BYTE = 4e-7

BUILT_IN: dict[FileKind, dict[str, str]] = {
    "questions": {STANDARD: "The standard 19,544"},
    "pairs": {name: each.title for name, each in PAIR_SETS.items()},
    "entities": {WIKIGOLD: "WikiGold"},
}
"""For each kind of file, the names of its standard sets and their titles."""


def set_title(kind: FileKind, name: str) -> str:
    """Return the title of a standard set, or "your file" for an uploaded one."""
    return BUILT_IN[kind].get(name, "your file")


def load_questions(name: str) -> tuple[Section, ...]:
    """Return the sections of a set of analogy questions."""
    if _is_built_in("questions", name):
        return standard_questions()
    return _question_file(name).sections


def questions_reading(name: str) -> str | None:
    """Return which columns of uploaded questions are used, or None for the standard set."""
    return None if _is_built_in("questions", name) else _question_file(name).reading


def questions_key(name: str) -> tuple[str, ...]:
    """Return the part of a cache key that stands for a set of questions.

    It holds how the file is read wherever there is a choice, so a result from another reading is not found.
    """
    if _is_built_in("questions", name):
        return (name,)

    def key() -> tuple[str, ...]:
        file = _question_file(name)
        words = {word for section in file.sections for question in section.questions for word in question}
        as_released = file.obvious and not folded_otherwise_before(words) and not has_spaces(words)
        return (name,) if as_released else (name, file.reading)

    return work.cached(("questions key", name), key)


def load_pairs(name: str) -> PairArrays | None:
    """Return a set of word pairs, or None for a standard set that has not been fetched."""
    if not _is_built_in("pairs", name):
        return _pair_file(name).pairs
    return (
        work.cached(("pairs", name), lambda: PairArrays.of(standard_pairs(name))) if has_pairs(name) else None
    )


def pairs_reading(name: str) -> str | None:
    """Return which columns of uploaded pairs are used, or None for a standard set."""
    return None if _is_built_in("pairs", name) else _pair_file(name).reading


def load_tagged_corpus(name: str) -> TaggedCorpus | None:
    """Return text tagged with entities, or None for a standard set that has not been fetched."""
    if _is_built_in("entities", name) and not is_fetched(name):
        return None
    path = fetched_path(name) if name == WIKIGOLD else uploaded_file_path(name, "entities")
    return work.cached(("labelled", name), lambda: read_conll(path))


def _question_file(item: str) -> QuestionFile:
    uploaded_file_path(item, "questions")  # a deleted upload must not be served from the cache
    return work.cached(("questions", item), lambda: open_questions(item))


def _pair_file(item: str) -> PairFile:
    seconds = _SECONDS_PER_BYTE * uploaded_file_path(item, "pairs").stat().st_size
    return work.heavy(
        pairs_key(item), PairFile, lambda: open_pairs(item), seconds=seconds, what="reading the pairs"
    )


def _is_built_in(kind: FileKind, name: str) -> bool:
    """Return whether `name` is a standard set. Raise an error if it is neither that nor an id."""
    if name not in BUILT_IN[kind] and not store.is_id(name):
        choices = ", ".join(BUILT_IN[kind])
        raise GloveLabError(f"{kind} cannot be “{name}”. Choose {choices}, or add a file.", setting=kind)
    return name in BUILT_IN[kind]

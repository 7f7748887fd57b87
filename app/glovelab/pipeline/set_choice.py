"""The evaluation sets that a page can use: standard ones by name, and uploaded ones by id."""

from glovelab.datasets.downloads import fetched_path, is_fetched
from glovelab.datasets.evaluation_sets import PAIR_SETS, has_pairs, standard_pairs, standard_questions
from glovelab.errors import GloveLabError
from glovelab.evaluate.analogies import Section
from glovelab.evaluate.entities import TaggedCorpus
from glovelab.evaluate.similarity import Pair
from glovelab.formats.analogy_questions import read_questions
from glovelab.formats.conll import read_conll
from glovelab.formats.word_pairs import read_pairs
from glovelab.jobs import work
from glovelab.storage import store
from glovelab.storage.evaluation_uploads import FileKind, uploaded_file_path

STANDARD, WIKIGOLD = "standard", "wikigold"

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
    path = uploaded_file_path(name, "questions")
    return work.cached(("questions", name), lambda: read_questions(path, name="Your questions"))


def load_pairs(name: str) -> tuple[Pair, ...] | None:
    """Return a set of word pairs, or None for a standard set that has not been fetched."""
    if _is_built_in("pairs", name):
        return standard_pairs(name) if has_pairs(name) else None
    path = uploaded_file_path(name, "pairs")
    return work.cached(("pairs", name), lambda: read_pairs(path))


def load_tagged_corpus(name: str) -> TaggedCorpus | None:
    """Return text tagged with entities, or None for a standard set that has not been fetched."""
    if _is_built_in("entities", name) and not is_fetched(name):
        return None
    path = fetched_path(name) if name == WIKIGOLD else uploaded_file_path(name, "entities")
    return work.cached(("labelled", name), lambda: read_conll(path))


def _is_built_in(kind: FileKind, name: str) -> bool:
    """Return whether `name` is a standard set. Raise an error if it is neither that nor an id."""
    if name not in BUILT_IN[kind] and not store.is_id(name):
        choices = ", ".join(BUILT_IN[kind])
        raise GloveLabError(f"{kind} cannot be “{name}”. Choose {choices}, or add a file.", setting=kind)
    return name in BUILT_IN[kind]

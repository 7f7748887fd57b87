"""Corpora by name: the built-in ones, and uploads by their id."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from glovelab.config import MB, ServerLimitError, limit_error, limits, require_within_limit
from glovelab.errors import LimitError, NotFoundError
from glovelab.formats.system_files import is_system_file, skipped_under_rule_1
from glovelab.formats.text_file import TextFile
from glovelab.glove.corpus import Corpus, from_text, from_topics
from glovelab.glove.hyperparameters import Split
from glovelab.glove.tokenize import WORD_RULE, WordRule
from glovelab.resources import CORPUS
from glovelab.storage import store, token_cache
from glovelab.storage.store import Description
from glovelab.storage.subprocesses import run_in_subprocess

BUILT_IN = {
    "two-topics": Description("Cooking and astronomy", "Twenty-four sentences written for this essay."),
    "wikipedia": Description(
        "A sample of Wikipedia",
        "Articles from English Wikipedia, by its contributors, under CC BY-SA 3.0: "
        "the sample dump from gensim, with its markup removed.",
    ),
}

WIKIPEDIA_FILE = CORPUS / "wikipedia" / "text.txt.xz"
_WIKIPEDIA_UNPACKED_BYTES = 2_986_550

_TWO_TOPICS = ("cooking", "astronomy")
_TWO_TOPICS_SHARED = ("the", "and", "in", "of", "into", "with", "for")

# A shorter text is split into words as quickly as its token ids are loaded from the cache.
MIN_CACHED_BYTES = 50_000


class StoredMembers(BaseModel):
    """The files of a zip that were read in one encoding."""

    names: str
    encoding: str
    sample: str


class StoredText(BaseModel):
    """One file of a corpus, kept as `text-<number>` with the bytes that were sent, or a table's column."""

    topic: str | None
    encoding: str
    """The encoding that it was read in."""
    sample: str
    """A few lines that show whether that encoding is right."""
    members: list[StoredMembers] = []
    """If it is a zip whose files differ in encoding, which were read in which."""


class StoredTable(BaseModel):
    """The tables that a corpus's texts were copied from, kept as `table-<number>` as they were sent."""

    files: list[StoredText]
    column: str
    group_by: str | None
    named_encoding: str | None
    workbook: bool
    """Whether any is a workbook, which has no encoding and cannot be read as prose."""
    rows: int
    """The rows that have a text."""
    notices: list[str]


class PreviewColumn(BaseModel):
    name: str
    """Its heading or, where that will not do, its number."""
    number: int
    label: str
    cells: list[str]
    """The beginnings of its first cells."""


class TablePreview(BaseModel):
    """The first rows of a table, from which to choose its columns."""

    columns: list[PreviewColumn]
    longest: str
    """The name of the column with most words."""


class CorpusRecord(store.ItemRecord):
    """The `record.json` of an uploaded corpus."""

    kind: Literal["corpus"] = "corpus"
    texts: list[StoredText]
    shared: list[str]
    named_encoding: str | None
    """The encoding that the sender named, or None if it was detected."""
    pasted: bool
    unpacked: int
    """The bytes of text, after decompression."""
    length: int
    """The number of running words."""
    distinct: int
    """The number of distinct words."""
    word_rule: WordRule = 1
    """The rule by which those were counted."""
    unchanged_since: WordRule = 1
    """The earliest rule that is known to give the same tokens."""
    notices: list[str] = Field([])
    """What the texts seem to be, if not plain prose."""
    table: StoredTable | None = None
    preview: TablePreview | None = None
    """It is there for a table, even one that was read as prose."""


@dataclass(frozen=True)
class CorpusSource:
    """The texts of a corpus. They are topics if `topics` names them, and otherwise one text."""

    files: Sequence[TextFile]
    topics: Sequence[str] = ()
    shared: Sequence[str] = ()
    word_rule: WordRule = WORD_RULE

    @property
    def unpacked(self) -> int:
        """The bytes of text read so far, after decompression."""
        return sum(file.unpacked for file in self.files)

    def chunks(self, files: Sequence[TextFile] | None = None) -> Iterator[str]:
        """Yield the text of these files, or of all, with a blank line between one file and the next."""
        for number, file in enumerate(files or self.files):
            if number:
                yield "\n\n"
            file.on_tar = partial(require_text_within_limits, name=file.name)
            for chunk in file:
                require_text_within_limits(self.unpacked, file.name)
                yield chunk

    def corpus(self, split: Split) -> Corpus:
        """Read and tokenise the texts, within the server's limits, and return the corpus."""
        max_words = limits().vocabulary
        try:
            if not self.topics:
                return from_text(self.chunks(), split=split, max_words=max_words, word_rule=self.word_rule)
            texts = {topic: self.chunks([file]) for topic, file in zip(self.topics, self.files, strict=True)}
            return from_topics(
                texts, split=split, shared=self.shared, max_words=max_words, word_rule=self.word_rule
            )
        except ServerLimitError:
            raise
        except LimitError:
            raise limit_error("vocabulary", "The text has too many distinct words.") from None


def require_text_within_limits(size: int, name: str) -> None:
    """Raise ServerLimitError if a corpus may not have `size` bytes, the last of them from the file `name`."""
    require_within_limit("unpacked_mb", size / MB, f"{name} unpacks to too much.")
    require_within_limit("text_mb", size / MB, "There is too much text. Use `glovelab train` for it.")


def open_corpus(name: str, split: Split = "line", word_rule: WordRule = WORD_RULE) -> Corpus:
    """Return the corpus with this name or id, with all its words. A long text's token ids are cached."""
    size = _unpacked_size(name)
    if size < MIN_CACHED_BYTES:
        return corpus_source(name, word_rule).corpus(split)
    cache_dir = token_cache.location(name, split, word_rule)
    if not cache_dir.exists():
        run_in_subprocess(partial(_cache_tokens, name, split, word_rule), size=size)
    # Another process may evict the cached tokens at any moment, to free disk space.
    return token_cache.load(cache_dir) or corpus_source(name, word_rule).corpus(split)


def describe_corpus(name: str) -> Description:
    """Return the title and credit of the corpus with this name or id."""
    if name in BUILT_IN:
        return BUILT_IN[name]
    return Description("Pasted text" if corpus_record(name).pasted else "Uploaded text")


def corpus_source(name: str, word_rule: WordRule = WORD_RULE) -> CorpusSource:
    """Return the text files of the corpus with this name or id, as they were written."""
    if name == "two-topics":
        files = [_utf8_file(CORPUS / name / f"{topic}.txt") for topic in _TWO_TOPICS]
        return CorpusSource(files, _TWO_TOPICS, _TWO_TOPICS_SHARED, word_rule)
    if name == "wikipedia":
        return CorpusSource([_utf8_file(WIKIPEDIA_FILE)], word_rule=word_rule)
    record, skip = corpus_record(name), skipped_under_rule_1 if word_rule == 1 else is_system_file
    files = [
        TextFile(
            text_path(store.item_dir(name), number),
            encoding=record.named_encoding,
            name="The text",
            skip=skip,
        )
        for number in range(len(record.texts))
    ]
    return CorpusSource(files, [text.topic for text in record.texts if text.topic], record.shared, word_rule)


def corpus_record(item: str) -> CorpusRecord:
    """Return the record of an uploaded corpus as it was stored, or raise NotFoundError."""
    missing = NotFoundError(
        f"There is no corpus “{item[:60]}”. If it was an upload, it may have been deleted. "
        f"Choose {' or '.join(BUILT_IN)}, or add a text of your own.",
        setting="corpus",
    )
    return store.read_record(item, CorpusRecord, missing=missing)


def text_path(folder: Path, number: int) -> Path:
    return folder / f"text-{number}"


def _utf8_file(path: Path) -> TextFile:
    return TextFile(path, encoding="utf-8")


def _unpacked_size(name: str) -> int:
    if name == "two-topics":
        return 0
    return _WIKIPEDIA_UNPACKED_BYTES if name == "wikipedia" else corpus_record(name).unpacked


def _cache_tokens(name: str, split: Split, word_rule: WordRule) -> None:
    """Tokenise a corpus into the token cache, unless another process has already done so."""
    cache_dir = token_cache.location(name, split, word_rule)
    with store.locked(cache_dir.name):
        if not cache_dir.exists():
            with store.draft() as folder:
                token_cache.save(corpus_source(name, word_rule).corpus(split), folder)
                store.publish(folder, cache_dir)

"""An uploaded corpus's record: made by reading its texts, and made again if an earlier word rule made it."""

from contextlib import suppress
from functools import partial
from itertools import zip_longest

import numpy as np

from glovelab.formats.text_survey import TextSurvey, list_names
from glovelab.formats.text_table import TextTable
from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import WORD_RULE, WordRule
from glovelab.storage import store, token_cache
from glovelab.storage.corpora import (
    MIN_CACHED_BYTES,
    CorpusRecord,
    CorpusSource,
    PreviewColumn,
    StoredMembers,
    StoredText,
    TablePreview,
    corpus_record,
    corpus_source,
    open_corpus,
)
from glovelab.storage.owners import MAX_NAME_LENGTH, tidy_name
from glovelab.storage.subprocesses import run_in_subprocess

CHOOSE_THE_COLUMN = "Choose the column of text in the lab or, in the API, send it as in column={column}."

_PREVIEW_ROWS, _MAX_PREVIEW_COLUMNS = 5, 300
_BUILT_IN_UNCHANGED_SINCE: dict[str, WordRule] = {"two-topics": 1, "wikipedia": 2}


def read_source(source: CorpusSource, *, pasted: bool) -> tuple[Corpus, CorpusRecord]:
    """Read texts that have not been read yet, and return their corpus, split by line, and their record."""
    # A file knows its encoding before it is read only if one was named, and then by its standard name.
    named_encoding = source.files[0].encoding
    whole, surveys = TextSurvey(), [TextSurvey() for _ in source.files]

    def on_read(number: int, name: str, encoding: str, opening: str) -> None:
        if source.topics:
            called = f"The topic “{source.topics[number]}”"
        else:
            called = "The text" if len(source.files) == 1 else f"File {number + 1}"
        name = public_name(name, source.files[number].name, called)
        whole.add(name, encoding, opening)
        surveys[number].add_encoding(name, encoding, opening)

    for number, file in enumerate(source.files):
        file.on_read = partial(on_read, number)
    corpus = source.corpus("line")
    return corpus, CorpusRecord(
        texts=[stored_text(survey, topic) for survey, topic in zip_longest(surveys, source.topics)],
        shared=list(source.shared),
        named_encoding=named_encoding,
        pasted=pasted,
        unpacked=source.unpacked,
        length=corpus.length,
        distinct=len(corpus.words),
        word_rule=WORD_RULE,
        unchanged_since=WORD_RULE,
        notices=whole.notices(way_out=CHOOSE_THE_COLUMN),
        preview=table_preview(whole.table) if whole.table else None,
    )


def public_name(name: str, upload_name: str, called: str) -> str:
    """Return a file's name inside its archive or, if it is the upload itself, `called`.

    Whoever has a link sees the record, and what the sender called a file is not theirs to see.
    """
    member = name.removesuffix(f" in {upload_name}")
    return called if member == name else tidy_name(member)


def table_preview(table: TextTable) -> TablePreview:
    """Return the first rows of a table's columns, apart from those that are wholly empty."""
    columns = [
        PreviewColumn(
            name=table.name_of(column),
            number=column + 1,
            label=_beginning(table.heading(column)) or f"Column {column + 1}",
            cells=[_beginning(row.cell(column)) for row in table.sample[:_PREVIEW_ROWS]],
        )
        for column in table.filled_columns()[:_MAX_PREVIEW_COLUMNS]
    ]
    return TablePreview(columns=columns, longest=table.longest_name())


def current_record(item: str) -> CorpusRecord:
    """Return the record of an uploaded corpus under the present word rule, or raise NotFoundError.

    An item never changes, so the new record of a long text is kept with its cached tokens.
    """
    stored = corpus_record(item)
    if stored.word_rule >= WORD_RULE:
        return stored
    if stored.unpacked < MIN_CACHED_BYTES:
        return _read_again(item)[1]
    with suppress(FileNotFoundError):
        return CorpusRecord.model_validate_json(
            (token_cache.record_location(item) / "record.json").read_bytes()
        )
    return run_in_subprocess(partial(_cache_record, item), size=stored.unpacked)


def unchanged_since(name: str) -> WordRule:
    """Return the earliest word rule that is known to give a corpus the tokens that it has now."""
    return _BUILT_IN_UNCHANGED_SINCE.get(name) or current_record(name).unchanged_since


def stored_text(survey: TextSurvey, topic: str | None) -> StoredText:
    """Return the record of the one upload that a survey has seen."""
    members = [
        StoredMembers(names=list_names(names), encoding=encoding, sample=survey.samples[encoding])
        for encoding, names in survey.names.items()
    ]
    encoding, sample = next(iter(survey.samples.items()), ("utf-8", ""))
    return StoredText(topic=topic, encoding=encoding, sample=sample, members=members if members[1:] else [])


def _beginning(cell: str) -> str:
    """Return a cell on one line, cut short between words if it is long."""
    shown = tidy_name(cell[: 2 * MAX_NAME_LENGTH])
    if len(cell) <= MAX_NAME_LENGTH:
        return shown
    return (shown.rpartition(" ")[0] or shown) + "…"


def _read_again(item: str) -> tuple[Corpus, CorpusRecord]:
    stored = corpus_record(item)
    corpus, record = read_source(corpus_source(item), pasted=stored.pasted)
    if stored.table:
        record.table, record.preview = stored.table, stored.preview
    earlier = open_corpus(item, "line", stored.word_rule)
    same_names = (corpus.words, corpus.shared) == (earlier.words, earlier.shared)
    if same_names and np.array_equal(corpus.tokens, earlier.tokens):
        record.unchanged_since = stored.unchanged_since
    return corpus, record


def _cache_record(item: str) -> CorpusRecord:
    """Read a long text again, cache its tokens and its record, and return the record."""
    corpus, record = _read_again(item)
    with store.draft() as tokens_draft, store.draft() as record_draft:
        token_cache.save(corpus, tokens_draft)
        store.publish(tokens_draft, token_cache.location(item, "line"))
        store.write_record(record_draft, record)
        store.publish(record_draft, token_cache.record_location(item))
    return record

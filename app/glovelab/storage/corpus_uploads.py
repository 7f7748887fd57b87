"""Adding a corpus to a library. It is read in full first, so whatever is stored can be opened."""

import re
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from glovelab.config import require_within_limit, require_writable
from glovelab.errors import GloveLabError
from glovelab.formats.text_column import column_needed
from glovelab.formats.text_file import TextFile
from glovelab.formats.workbook import workbook_bytes
from glovelab.glove.corpus import Corpus
from glovelab.glove.tokenize import BREAK, tokenize
from glovelab.storage import owners, store, token_cache
from glovelab.storage.column_uploads import ColumnChoice, columns_of, copy_column, table_path
from glovelab.storage.corpora import (
    MIN_CACHED_BYTES,
    CorpusRecord,
    CorpusSource,
    corpus_record,
    require_text_within_limits,
    text_path,
)
from glovelab.storage.corpus_records import read_source
from glovelab.storage.owners import LibraryItem, tidy_name
from glovelab.storage.store import Upload
from glovelab.storage.subprocesses import run_in_subprocess, unpacked_nbytes

_SUFFIXES = re.compile(r"(\.(txt|text|md|csv|tsv|jsonl|xlsx|tar|tgz|gz|bz2|xz|zip))+$", re.IGNORECASE)


class _Reading(NamedTuple):
    """How to read some files. `topics` has a name for each file, or is empty."""

    topics: Sequence[str]
    shared: Sequence[str]
    encoding: str | None
    columns: ColumnChoice | None = None
    pasted: bool = False


def add_text(owner: str, text: str) -> LibraryItem:
    """Add a pasted text to an owner's library, named after its first few words."""
    tidied = tidy_name(text[:200])
    opening = " ".join(tidied.split()[:5])[:40]
    return _add_pasted(owner, [text], (), (), opening + "…" * (opening != tidied))


def add_topics(owner: str, topics: Sequence[tuple[str, str]], *, shared: Sequence[str] = ()) -> LibraryItem:
    """Add pasted topics, each a name and a text."""
    if len(topics) < 2:
        raise GloveLabError(
            f"Give at least two topics to compare, not {len(topics)}, or give one text.", setting="topics"
        )
    require_within_limit("files", len(topics), "There are too many topics.", setting="topics")
    names = [tidy_name(topic) for topic, _ in topics]
    for number, topic in enumerate(names):
        if not topic:
            raise GloveLabError(f"Topic {number + 1} needs a name.", setting="topics")
        if topic in names[:number]:
            raise GloveLabError(f"Two topics are called “{topic}”. Rename one.", setting="topics")
    return _add_pasted(owner, [text for _, text in topics], names, shared, ", ".join(names))


def add_files(
    owner: str,
    uploads: Sequence[Upload],
    *,
    as_topics: bool = True,
    shared: Sequence[str] = (),
    encoding: str | None = None,
    columns: ColumnChoice | None = None,
) -> LibraryItem:
    """Add text files or, with `columns`, tables.

    Several are a topic each, named after the file, or else are joined into one text.
    """
    if not uploads:
        raise GloveLabError("Choose at least one text file.", setting="files")
    stems = [without_suffixes(upload.name) for upload in uploads]
    topics = distinct_names(stems) if as_topics and len(uploads) > 1 else []
    name = ", ".join(upload.name for upload in uploads)
    return _add_corpus(owner, uploads, name, _Reading(topics, shared, encoding or None, columns))


def change_encoding(owner: str, item: str, encoding: str | None) -> LibraryItem:
    """Replace a corpus in a library with the same bytes read in another encoding."""
    return _read_another_way(owner, item, encoding=encoding or None)


def change_columns(owner: str, item: str, columns: ColumnChoice | None) -> LibraryItem:
    """Replace a corpus in a library with other columns of the same tables or, for None, with all as prose."""
    return _read_another_way(owner, item, columns=columns)


def _read_another_way(owner: str, item: str, **changes: Any) -> LibraryItem:
    require_writable()
    name, record = owners.find(owner, item).name, corpus_record(item)
    table = record.table
    files, path_of = (table.files, table_path) if table else (record.texts, text_path)
    reading = _Reading(
        [file.topic for file in files if file.topic],
        record.shared,
        (table or record).named_encoding,
        columns_of(record),
        record.pasted,
    )
    originals = [path_of(store.item_dir(item), number) for number in range(len(files))]
    store.ensure_space(sum(path.stat().st_size for path in originals), what="a second reading")
    with store.draft() as folder:
        copies = [
            Upload(shutil.copyfile(path, folder / path.name), file.topic or name)
            for path, file in zip(originals, files, strict=True)
        ]
        new_entry = _add_corpus(owner, copies, name, reading._replace(**changes))
    if new_entry.id != item:
        owners.delete(owner, item)
    return new_entry


def without_suffixes(file_name: str) -> str:
    """Return a file's name without the suffixes that give its format: "cats.txt.gz" gives "cats"."""
    return _SUFFIXES.sub("", file_name)


def distinct_names(stems: Sequence[str]) -> list[str]:
    """Return each as a topic's name, numbered if it repeats."""
    names: list[str] = []
    for each in stems:
        stem = name = tidy_name(each) or "topic"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} {copy}"
        names.append(name)
    return names


def _add_pasted(
    owner: str, texts: Sequence[str], topics: Sequence[str], shared: Sequence[str], name: str
) -> LibraryItem:
    require_writable()
    encoded = [_encode_pasted(text) for text in texts]
    store.ensure_space(sum(map(len, encoded)), what="this text")
    with store.draft() as folder:
        uploads = [Upload(text_path(folder, number), "The text") for number in range(len(texts))]
        for upload, content in zip(uploads, encoded, strict=True):
            upload.path.write_bytes(content)
        return _add_corpus(owner, uploads, name, _Reading(topics, shared, "utf-8", pasted=True))


def _encode_pasted(text: str) -> bytes:
    """Return pasted text as the bytes of a file.

    The byte-order mark keeps a text that begins "%PDF-" from being taken for a PDF.
    """
    # A browser sends a form's line ends as CRLF, and the same text should have one id however it came.
    return text.replace("\r\n", "\n").replace("\0", " ").encode("utf-8-sig", errors="replace")


def _add_corpus(owner: str, uploads: Sequence[Upload], name: str, reading: _Reading) -> LibraryItem:
    """Move the uploads into a draft, check them by reading them, and add the corpus to the library."""
    require_writable()
    path_of = table_path if reading.columns else text_path
    with store.draft() as folder, store.draft() as tokens_draft:
        moved = [
            Upload(upload.path.rename(path_of(folder, number)), upload.name)
            for number, upload in enumerate(uploads)
        ]
        read = partial(_read_corpus, moved, reading, tokens_draft)
        item, record = run_in_subprocess(read, size=unpacked_nbytes(moved))
        store.write_record(folder, record)
        library_entry = owners.add(owner, item, name, draft=folder)
        if record.unpacked >= MIN_CACHED_BYTES:
            store.publish(tokens_draft, token_cache.location(item, "line"))
        return library_entry


def _read_corpus(
    uploads: Sequence[Upload], reading: _Reading, tokens_draft: Path
) -> tuple[str, CorpusRecord]:
    """Read the files in full, and return the corpus's id and record.

    A long text's token ids are saved in the folder `tokens_draft`.
    """
    texts, topics, encoding, copied = uploads, reading.topics, reading.encoding, None
    if reading.columns:
        copied = copy_column(uploads, topics, reading.columns, encoding)
        texts, topics, encoding = copied.texts, distinct_names(copied.topics), "utf-8"
    else:
        _refuse_workbooks(uploads)
    shared = sorted({word for entry in reading.shared for word in tokenize(entry)}) if topics else []
    files = [TextFile(text.path, encoding=encoding, name=text.name) for text in texts]
    corpus, record = read_source(CorpusSource(files, topics, shared), pasted=reading.pasted)
    _require_words(corpus, setting="files" if not reading.pasted else "topics" if topics else "text")
    if record.unpacked >= MIN_CACHED_BYTES:
        token_cache.save(corpus, tokens_draft)
    content = [_digests(texts), list(topics), shared, record.named_encoding]
    if copied:
        record.table, record.preview = copied.table, copied.preview
        content += [_digests(uploads), copied.table.column, copied.table.group_by, reading.encoding]
    return store.content_id("corpus", *content), record


def _digests(files: Sequence[Upload]) -> list[str]:
    return [store.file_digest(file.path) for file in files]


def _refuse_workbooks(uploads: Sequence[Upload]) -> None:
    """Raise an error that lists the columns of any workbook, since it cannot be read as prose."""
    for path, name in uploads:
        if size := workbook_bytes(path):
            require_text_within_limits(size, name)
            with path.open("rb") as stream:
                raise column_needed(stream, name, "Name the column of text, as in column={column}.")


def _require_words(corpus: Corpus, *, setting: str) -> None:
    hint = "A word is a run of letters or digits."
    for topic in corpus.topics:
        if not (corpus.tokens[topic.start : topic.stop] != BREAK).any():
            raise GloveLabError(f"There are no words in the topic “{topic.name}”. {hint}", setting=setting)
    if not corpus.words:
        raise GloveLabError(f"There are no words in the text. {hint}", setting=setting)

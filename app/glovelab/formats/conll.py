"""CoNLL files: a word and its tag on each line, a blank line after each sentence, -DOCSTART- between texts.

Columns between the word and the tag, such as CoNLL-2003's parts of speech, are passed over.
"""

import re
from pathlib import Path

from glovelab.errors import GloveLabError
from glovelab.evaluate.entities import Sentence, TaggedCorpus, iob2
from glovelab.formats.spreadsheet import Row, read_rows

_TAG = re.compile(r"O|[BIESLU][-_]\w[-\w.]*", re.IGNORECASE)
_BILOU = {"L": "E", "U": "S"}
_TAG_HEADING = re.compile(r"tag|label|ner?|entity|iob|bio", re.IGNORECASE)
_FEWEST_DOCUMENTS, _RUNS = 4, 40
_MOST_KINDS = 50


def read_conll(
    path: Path, *, name: str | None = None, encoding: str | None = None, limit: int | None = None
) -> TaggedCorpus:
    """The tagged sentences of a file in IOB1, IOB2 or BIOES, after any title or header."""
    name = name or path.name
    rows = read_rows(path, columns=2, name=name, encoding=encoding, limit=limit)
    documents: list[list[list[Row]]] = [[[]]]
    for row in rows[_headings(rows) :]:
        if not row.cells:
            documents[-1].append([])
        elif row.cells[0].upper().startswith("-DOCSTART-"):
            documents.append([[]])
        elif _is_tagged(row):
            documents[-1][-1].append(row)
        elif not row.is_comment:
            raise row.error(f"“{' '.join(row.cells)[:60]}” is not a word and then a tag such as O or B-PER.")
    return _labelled([[each for each in document if each] for document in documents if any(document)], name)


def _is_tagged(row: Row) -> bool:
    return len(row.cells) > 1 and _TAG.fullmatch(row.cells[-1]) is not None


def _headings(rows: list[Row]) -> int:
    """How many opening lines to pass over: all up to a header, or a title that stands alone."""
    for at, row in enumerate(rows[:5]):
        if _is_tagged(row):
            break
        if not row.cells or _TAG_HEADING.search(row.cells[-1]):
            return at + 1 + _headings(rows[at + 1 : 5])
    return 0


def _labelled(groups: list[list[list[Row]]], name: str) -> TaggedCorpus:
    lines = [sentence for document in groups for sentence in document]
    if not lines:
        raise GloveLabError(f"{name} has no line with a word and then a tag such as O or B-PER.")
    if len(lines) < _FEWEST_DOCUMENTS or max(map(len, lines)) == 1:
        raise GloveLabError(
            f"{name} needs at least {_FEWEST_DOCUMENTS} sentences, with blank lines between them only."
        )
    numbered = all(len(row.cells) > 2 and row.cells[0].isdigit() for sentence in lines for row in sentence)
    marked = len(groups) >= _FEWEST_DOCUMENTS
    if not marked:
        size = max(1, len(lines) // _RUNS)
        groups = [lines[start : start + size] for start in range(0, len(lines), size)]
    labelled = TaggedCorpus(
        tuple(tuple(_sentence(rows, numbered) for rows in each) for each in groups), marked
    )
    if not 0 < len(labelled.kinds) <= _MOST_KINDS:
        raise GloveLabError(
            f"The last column of {name} has {len(labelled.kinds)} kinds of entity, not 1 to {_MOST_KINDS}."
        )
    return labelled


def _sentence(rows: list[Row], numbered: bool) -> Sentence:
    # Where commas split the columns, a comma that was not quoted leaves its own cell empty.
    words = tuple(row.cells[numbered] or row.separator or "" for row in rows)
    tags = [row.cells[-1].upper() for row in rows]
    return Sentence(words, iob2([f"{_BILOU.get(tag[0], tag[0])}-{tag[2:]}" for tag in tags]))

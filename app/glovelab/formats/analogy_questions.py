"""Files of analogy questions, in the format of word2vec's questions-words.txt or as a spreadsheet."""

import re
from pathlib import Path

from glovelab.errors import GloveLabError
from glovelab.evaluate.analogies import AnalogyQuestion, Section, SectionKind
from glovelab.formats.spreadsheet import Row, read_rows

_MAX_SECTION_NAME_LENGTH = 80
_SEMANTIC_SECTIONS = {"capital-common-countries", "capital-world", "currency", "city-in-state", "family"}
_WORD_HEADINGS = [
    re.compile(rf"(word|term|w)?[ _]?({names})", re.I)
    for names in ("a|1", "b|2", "c|3", "d|4|answer|expected|target")
]
_SECTION_HEADING = re.compile(r"section|category|relation|type|group", re.I)


def read_questions(
    path: Path, *, name: str | None = None, encoding: str | None = None, limit: int | None = None
) -> tuple[Section, ...]:
    """Return the sections of a file with four words on each line: a, b, c and the expected answer.

    A line such as ": capitals" starts a section. A header may instead name columns: section, a, b, c, answer.
    """
    name = name or path.name
    rows = read_rows(path, columns=4, name=name, encoding=encoding, limit=limit)
    rows, columns, section_column = _split_header([row for row in rows if row.cells and not row.is_comment])
    sections: dict[str, list[AnalogyQuestion]] = {}
    section = name.partition(".")[0]
    for row in rows:
        words = list(row.cells)
        if _starts_section(row):
            section = " ".join(words).lstrip(": ") or section
            continue
        if section_column is not None and section_column < len(words):
            section = words[section_column] or section
        if columns:
            words = [words[column] for column in columns if column < len(words)]
        if len(words) != 4 or not all(words):
            raise row.error(f"“{' '.join(words)[:60]}” is not four words: a, b, c and the expected answer.")
        sections.setdefault(section[:_MAX_SECTION_NAME_LENGTH], []).append(
            (words[0], words[1], words[2], words[3])
        )
    if not sections:
        raise GloveLabError(
            f"{name} holds no questions. Each line needs four words, as in: man king woman queen"
        )
    return tuple(
        Section(title, tuple(questions), _section_kind(title)) for title, questions in sections.items()
    )


def _starts_section(row: Row) -> bool:
    return row.cells[0].startswith(":")


def _split_header(rows: list[Row]) -> tuple[list[Row], list[int] | None, int | None]:
    """Return the rows after any title and header, the columns of the four words, and the section's column.

    The columns are None unless a header names them.
    """
    for index, row in enumerate(rows[:5]):
        if _starts_section(row):
            return rows[index:], None, None
        columns = [column for heading in _WORD_HEADINGS if (column := _find_column(row, heading)) is not None]
        if len(columns) == 4:
            return rows[index + 1 :], columns, _find_column(row, _SECTION_HEADING)
        if len(row.cells) == 4:
            break
    title_rows = next((index for index, row in enumerate(rows) if len(row.cells) > 1), 0)
    return rows[title_rows:], None, None


def _find_column(header: Row, heading: re.Pattern[str]) -> int | None:
    return next((column for column, cell in enumerate(header.cells) if heading.fullmatch(cell)), None)


def _section_kind(section: str) -> SectionKind | None:
    """Return whether one of the standard set's sections is semantic or syntactic, going by its name.

    Any other section has no kind, and counts only in the overall score.
    """
    if section.lower() in _SEMANTIC_SECTIONS:
        return "semantic"
    return "syntactic" if re.match(r"gram\d", section, re.I) else None

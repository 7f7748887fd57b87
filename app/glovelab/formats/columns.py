"""The columns of a delimited file, which readers tell apart by their headings first, then by their cells."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from glovelab.arguments import is_iterable, wrong_argument
from glovelab.errors import GloveLabError, join_names
from glovelab.formats.delimited import Row, is_number, split_cells

SAMPLE_ROWS = 200
WORD_HEADING = r"(?:word|term|token|lemma|item|concept|mot|wort|palabra|palavra|parola|woord|слово)s?"
"""A pattern for what a column of words may be called."""

_MAX_LISTED = 8
_ROW_NAME_HEADING = r"|n[or]|num(ber)?|row(s|names?|number)?|idx|index|(pair|row|word|item)?id|unnamed0"
_TAG_HEADING = r".*(pos|tag)[12ab]?|pos(of)?(w|word)[12ab]|partofspeech|lang(uage)?[12]?"
_TAG = re.compile(r"\D|:+|(noun|verb|adjective|adverb)s?|adj|adv|propn|(nn|vb|jj|rb)[a-z]?", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D*)(\d{1,9})")

ColumnNames = str | Sequence[str | int]
"""Columns by heading or by number from 1: a list, or one string with commas between them."""


def column_names(columns: ColumnNames | None) -> list[str]:
    if isinstance(columns, str):
        return [name for name in split_cells(columns, ",") if name]
    if not (columns is None or is_iterable(columns)):
        raise wrong_argument("columns", columns, "a list of headings or numbers, or one string of them")
    return [] if columns is None else [str(name) for name in columns]


def normalise_heading(heading: str) -> str:
    """Return a heading in lower case, without spaces or punctuation: "Word_1" gives "word1"."""
    return re.sub(r"[^\w*'′]|_", "", heading.lower())


def matching(headings: Iterable[str], pattern: str) -> list[int]:
    """Return the columns whose normalised heading is all matched by `pattern`."""
    return [index for index, each in enumerate(headings) if re.fullmatch(pattern, normalise_heading(each))]


def count_up(cells: Sequence[str]) -> bool:
    """Return whether cells are 0, 1, 2… or 1, 2, 3…, after a stem that they share: V1, V2, V3."""
    parts = [match.groups() for cell in cells if (match := _NUMBERED.fullmatch(cell))]
    if not parts or len(parts) < len(cells):
        return False
    stem, start = parts[0][0], min(int(parts[0][1]), 1)
    return all((text, int(digits)) == (stem, number) for number, (text, digits) in enumerate(parts, start))


def is_named_in(row: Row, names: Sequence[str]) -> bool:
    """Return whether a row holds the headings that the user named, which makes it the header."""
    headings = {name.lower() for name in names if not name.isdecimal()}
    return bool(headings) and headings <= {cell.lower() for cell in row.cells}


def usual_width(rows: Iterable[Row], *, prefer: int = 0) -> int:
    """Return the commonest number of cells in a row. A tie goes to `prefer`, or else to the wider."""
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width == prefer, width), default=0)


@dataclass(frozen=True)
class Columns:
    """A file's headings, which are empty if it has no header, and its first rows of data."""

    headings: Sequence[str]
    sample: Sequence[Row]
    width: int

    @classmethod
    def under(cls, header: Row | None, sample: Sequence[Row], *, row_names: bool = False) -> "Columns":
        """Return the columns of the rows under a header.

        R's header is one short, having no heading over the row numbers or, with `row_names`, the names.
        """
        headings, width = list(header.cells if header else ()), usual_width(sample)
        numbered = all(row.cell(0).isdecimal() for row in sample)
        if 0 < len(headings) == width - 1 and (row_names or numbered):
            if not (numbered and matching(headings[:1], _ROW_NAME_HEADING)):
                headings.insert(0, "")
        elif len(headings) != width and header and header.separator is None:
            headings = []  # a title, or headings with spaces in them, which cannot be lined up
        return cls(headings, sample, max(width, len(headings)))

    @property
    def file(self) -> str:
        return self.sample[0].file

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""

    def cells(self, column: int) -> list[str]:
        """Return the column's cells that are not empty."""
        return [cell for row in self.sample if (cell := row.cell(column))]

    def holds_numbers(self, column: int) -> bool:
        cells = self.cells(column)
        return 2 * sum(map(is_number, cells)) >= len(cells) > 0

    def names_rows(self, column: int) -> bool:
        """Return whether a column numbers or names the rows, as an id or an index does."""
        heading = self.heading(column)
        if self.headings and column == 0 and not heading:
            return True
        if heading not in ("", "X"):  # R reads a blank heading back as X
            return bool(matching([heading], _ROW_NAME_HEADING))
        cells = self.cells(column)
        stems = {match[1] if (match := _NUMBERED.fullmatch(cell)) else None for cell in cells}
        return column == 0 and len(stems) == 1 and None not in stems and len(set(cells)) == len(cells)

    def holds_tags(self, column: int) -> bool:
        """Return whether a column holds parts of speech, or single letters or signs."""
        return bool(matching([self.heading(column)], _TAG_HEADING)) or all(
            map(_TAG.fullmatch, self.cells(column))
        )

    def find(self, name: str) -> int:
        """Return the column with this heading or, failing that, this number."""
        for column, heading in enumerate(self.headings):
            if heading.lower() == name.strip().lower():
                return column
        if name.strip().isdecimal() and len(name) < 9 and 1 <= int(name) <= self.width:
            return int(name) - 1
        raise GloveLabError(
            f"{self.file} has no column “{name[:40]}”. It has {self._with_examples(range(self.width))}.",
            setting="columns",
        )

    def label(self, *columns: int) -> str:
        """Return columns as a message names them: “word1”, “word2” and column 3."""
        if len(columns) > _MAX_LISTED:
            return f"{len(columns):,} columns, {self.label(columns[0])} to {self.label(columns[-1])}"
        return join_names(
            [
                f"“{self.heading(each)[:40]}”" if self.heading(each) else f"column {each + 1}"
                for each in columns
            ]
        )

    def cannot_tell(self, what: str, candidates: Iterable[int], example: Iterable[int]) -> GloveLabError:
        """Return the error for a file in which `what` could be in several columns, with an example choice."""
        names = [
            heading
            if re.fullmatch(r"[^,+\"]{1,40}", heading) and self.find(heading) == each
            else str(each + 1)
            for each in example
            for heading in [self.heading(each)]
        ]
        return GloveLabError(
            f"{self.file} does not show which columns hold {what}. The candidates are "
            f"{self._with_examples(candidates)}. Name your choice in columns (--columns on the command "
            f"line), as in: {','.join(names)}",
            setting="columns",
        )

    def _with_examples(self, columns: Iterable[int]) -> str:
        listed = list(columns)
        parts = [
            f"{self.label(each)} ({self.sample[0].cell(each)[:20] or 'empty'})"
            for each in listed[:_MAX_LISTED]
        ]
        return join_names(parts, more=len(listed) - _MAX_LISTED)

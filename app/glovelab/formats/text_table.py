"""A table that has texts in one of its columns: finding its separator, its header and a named column."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, starmap, tee
from statistics import median_low
from typing import TypeVar

from glovelab.errors import GloveLabError, join_names
from glovelab.formats.columns import Columns, normalise_heading, usual_width
from glovelab.formats.csv_rows import MAX_CELL_LENGTH, SEPARATORS, BadRowError, read_csv_rows
from glovelab.formats.delimited import Row, split_lines
from glovelab.formats.json_records import is_json_records, read_records

T = TypeVar("T")

MAX_JSON_FIELDS = 1000
_MAX_TITLE_ROWS = 20
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 60, 1 << 20
_MAX_LISTED, _MAX_NAME_LENGTH = 30, 500
_NUMBER_OR_DATE = re.compile(r"[-+−]?\d[\d.,:/ TZ+-]*")
_SHORT_HEADING = re.compile(r".{0,40}(?<![.!])")


@dataclass(frozen=True)
class TextTable(Columns):
    """A table's columns, and its rows of data. Those after the `sample` can be read only once."""

    name: str
    rest: Iterator[Row]

    @property
    def rows(self) -> Iterator[Row]:
        return chain(self.sample, self.rest)

    def column_named(self, name: str, setting: str) -> int:
        """Return the one column with this heading or number, or raise an error that lists them all."""
        match self.columns_named(name):
            case [column]:
                return column
            case []:
                problem = f"has no column “{name[:60]}”. {self.listing()}"
            case several:
                numbers = join_names([str(column + 1) for column in several[:_MAX_LISTED]])
                problem = f"has “{name[:60]}” over columns {numbers}. Give the number of the one you mean."
        raise GloveLabError(f"{self.name} {problem}", setting=setting)

    def columns_named(self, name: str) -> list[int]:
        """Return the columns with this heading: exactly, by number, or else in any case and punctuation."""
        name = name.strip()
        exact = [column for column, heading in enumerate(self.headings) if name and heading == name]
        numbered = name.isdecimal() and len(name) < 9 and 1 <= int(name) <= self.width
        return exact or ([int(name) - 1] if numbered else _columns_alike(self.headings, name))

    def name_of(self, column: int) -> str:
        """Return what to call a column so that it is found: its heading if that will do, or its number."""
        heading = self.heading(column)
        if len(heading) <= _MAX_NAME_LENGTH and self.columns_named(heading) == [column]:
            return heading
        return str(column + 1)

    def longest_name(self) -> str:
        """Return the name of the column with most words in the first rows, the likeliest to be the text."""
        return self.name_of(max(range(self.width), key=self.words_in, default=0))

    def most_words(self) -> tuple[int, int]:
        """Return the `words_in` of that column."""
        return max(map(self.words_in, range(self.width)), default=(0, 0))

    def words_in(self, column: int) -> tuple[int, int]:
        """Return the spaces, and then the characters, in a column's first rows."""
        cells = self.cells(column)
        return sum(cell.count(" ") for cell in cells), sum(map(len, cells))

    def filled_columns(self) -> list[int]:
        """Return the columns that have a heading, or something in their first rows."""
        return [column for column in range(self.width) if self.heading(column) or self.cells(column)]

    def offer(self, way_out: str) -> str:
        """Return the `listing` and then `way_out`, with the likeliest column of text in place of {column}."""
        return f"{self.listing()} {way_out.format(column=shlex.quote(self.longest_name()))}"

    def listing(self) -> str:
        """Return a sentence that lists the columns."""
        shown = self.filled_columns()
        labels = [
            self.label(column) + ("" if self.heading(column) else f" ({_excerpt(self.cells(column)[0])})")
            for column in shown[:_MAX_LISTED]
        ]
        listed = join_names(labels, more=len(shown) - _MAX_LISTED)
        return f"Its columns are {listed}." if labels[1:] else f"It has only {listed}."


def read_table(name: str, chunks: Iterable[str], column: str = "", *, partial: bool = False) -> TextTable:
    """Return the table in a text of CSV, TSV or JSON records. A `column`'s name helps to find the header.

    If the text is `partial`, and so may end inside a row, the table ends quietly at its first bad row.
    """
    chunks = iter(chunks)
    opening = next(chunks, "")
    if is_json_records(opening):
        records = read_records(name, chain([opening], chunks))
        return _json_table(name, _until(GloveLabError, records) if partial else records)
    lines = split_lines(chain([opening], chunks), name, MAX_CELL_LENGTH)
    fits = {}
    for separator in SEPARATORS:
        lines, ahead = tee(lines)
        fits[separator] = _fit(read_csv_rows(name, ahead, separator), column)
    rows = read_csv_rows(name, lines, max(fits, key=fits.__getitem__))
    return table_of(name, _until(BadRowError, rows) if partial else rows, column)


def table_of(name: str, rows: Iterator[Row], column: str = "") -> TextTable:
    """Return the table in these rows, without any title rows above it."""
    sample = list(_first_rows(rows))
    start, headed = _find_start(sample, column)
    header, body = sample[start].cells if headed else [], sample[start + headed :]
    # R writes no heading over the rows' names.
    if headed and body and all(row.separator == "\t" and _extent(row) == len(header) + 1 for row in body):
        header = ["", *header]
    width = len(header) or usual_width(body)
    if body and body[0].separator is None:  # A sheet's rows end at their last value.
        width = max(width, *map(_extent, body))
    return TextTable([" ".join(heading.split()) for heading in header], body, width, name, rows)


def _json_table(name: str, records: Iterator[tuple[int, dict[str, str]]]) -> TextTable:
    """Return JSON records as a table, whose columns are the fields of the first records."""
    records, ahead = tee(records)
    spellings: dict[str, str] = {}

    def note_fields(line: int, fields: dict[str, str]) -> Row:
        for key in fields:
            spellings.setdefault(key.lower(), key)
        return Row(name, line, list(fields.values()), None)

    sampled = len(list(_first_rows(starmap(note_fields, ahead))))
    headings = list(spellings.values())[:MAX_JSON_FIELDS]

    def as_row(line: int, fields: dict[str, str]) -> Row:
        in_any_case = {key.lower(): value for key, value in fields.items()}
        return Row(
            name, line, [fields.get(key) or in_any_case.get(key.lower(), "") for key in headings], None
        )

    rows = starmap(as_row, records)
    return TextTable(headings, list(islice(rows, sampled)), len(headings), name, rows)


def _until(error: type[Exception], items: Iterator[T]) -> Iterator[T]:
    """Yield the items, and stop quietly at this kind of error."""
    with suppress(error):
        yield from items


def _first_rows(rows: Iterator[Row]) -> Iterator[Row]:
    characters = 0
    for number, row in enumerate(rows, 1):
        yield row
        characters += len(row.cells) + sum(map(len, row.cells))
        if number == _SAMPLE_ROWS or characters > _SAMPLE_CHARACTERS:
            return


def _fit(rows: Iterator[Row], column: str) -> tuple[bool, bool, float, bool, int]:
    """Return how well a separator splits the first of these rows. A greater tuple is better."""
    sample, broken = list[Row](), False
    try:
        for row in _first_rows(rows):
            sample.append(row)
    except BadRowError:
        broken = True  # The separator may be wrong, or the row may: it counts as half a regular one.
    table = table_of("", iter(sample), column)
    matching = sum(table.width in (len(row.cells), _extent(row)) for row in table.sample)
    regular = (matching + broken / 2) / (len(table.sample) + broken) if table.sample or broken else 1
    named, headed = bool(_columns_alike(table.headings, column)), bool(table.headings)
    several = table.width > 1 and (named or regular >= (0.5 if headed else 0.75))
    return named, several, regular, headed, len(table.sample) - len(sample)


def _find_start(rows: list[Row], column: str) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that is a header.

    It is the row that has the heading `column`, or else the first that is as full as most.
    """
    if not rows:
        return 0, False
    top, lower = rows[:_MAX_TITLE_ROWS], rows[len(rows) // 2 :]
    extent, filled = median_low(map(_extent, lower)), median_low(map(_filled, lower))
    full = [
        index
        for index, row in enumerate(top)
        if _extent(row) >= extent and _filled(row) >= max(filled - 1, min(filled, 2))
    ]
    start = full[0] if full else 0
    named = [
        index
        for index, row in enumerate(top)
        if _columns_alike(row.cells, column) and (index <= start or _is_header(row, rows[index + 1 :]))
    ]
    if named:
        return max(named, key=lambda index: _filled(top[index])), True
    if _is_header(rows[start], rows[start + 1 :]):
        return start, True
    above = rows[start - 1]
    if start and above.separator == "\t" and _filled(above) == len(above.cells) == extent - 1 > 1:
        return start - 1, True  # R's
    return start, False


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    """Return whether a row's cells are unlike those below them: not numbers, and not values that recur."""
    below = [other for other in below if other.cells != row.cells]
    over_numbers = False
    for column, cell in enumerate(row.cells):
        cells = [other.cell(column) for other in below if other.cell(column)]
        if cell in cells or _NUMBER_OR_DATE.fullmatch(cell):
            return False
        over_numbers |= 2 * sum(bool(_NUMBER_OR_DATE.fullmatch(each)) for each in cells) > len(cells)
    return over_numbers or all(map(_SHORT_HEADING.fullmatch, row.cells))


def _columns_alike(headings: Sequence[str], name: str) -> list[int]:
    """Return the columns whose heading is `name`, apart from letter case, spaces and punctuation."""

    def key(text: str) -> str:
        return normalise_heading(unicodedata.normalize("NFKC", text))

    wanted = "" if name.strip().isdecimal() else key(name)
    short = [heading if len(heading) <= _MAX_NAME_LENGTH else "" for heading in headings]
    return [column for column, heading in enumerate(short) if wanted and key(heading) == wanted]


def _extent(row: Row) -> int:
    """Return the number of cells up to the last that is not empty."""
    return max((column for column, cell in enumerate(row.cells, 1) if cell), default=0)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _excerpt(cell: str) -> str:
    return " ".join(cell[:20].split()) + "…" * (len(cell) > 20)

"""CSV and its relatives: read as spreadsheets save them, and written so that Excel opens them as they are.

This is the one place that writes CSV, and no text that it writes runs as a formula.
"""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from glovelab.errors import GloveLabError
from glovelab.formats.atomic import write_chunks
from glovelab.formats.text_file import TextFile

CsvRows = Iterable[Iterable[object]]

MEDIA_TYPE = "text/csv; charset=utf-8"

# Without this mark, Excel reads the file in the computer's own code page.
_BYTE_ORDER_MARK = "\ufeff".encode()
_FORMULA_SIGNS = tuple("=+-@＝＋－＠")
_ROWS_PER_CHUNK = 2000
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


def format_cell(value: object) -> str:
    """Return a value as the text of a cell. Numbers are unrounded, and an undefined one is left empty.

    >>> [cell(value) for value in ("=1+1", -2.5, None, True)]
    ["'=1+1", '-2.5', '', 'TRUE']
    """
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return repr(value)
    text = str(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) else text


def csv_chunks(rows: CsvRows) -> Iterator[bytes]:
    """Yield a CSV file, a batch of rows at a time. The first row should be the headings."""
    yield _BYTE_ORDER_MARK
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(map(format_cell, row) for row in batch)
        yield text.getvalue().encode(errors="replace")


def csv_bytes(rows: CsvRows) -> bytes:
    return b"".join(csv_chunks(rows))


def write_csv(path: Path, rows: CsvRows) -> None:
    write_chunks(path, csv_chunks(rows))


@dataclass(frozen=True)
class Row:
    """One line's cells, without empty ones at its end. A blank line has none."""

    file: str
    line: int
    cells: tuple[str, ...]
    separator: str | None

    @property
    def is_comment(self) -> bool:
        return bool(self.cells) and self.cells[0].startswith("#")

    def error(self, problem: str) -> GloveLabError:
        return GloveLabError(f"{self.file}, line {self.line}: {problem}")


def read_rows(
    path: Path,
    *,
    columns: int,
    name: str | None = None,
    encoding: str | None = None,
    limit: int | None = None,
) -> list[Row]:
    """Return every line of a file, split into cells.

    The separator is the first of tab, semicolon and comma that gives at least half of the data lines
    `columns` cells or more. If none does, lines are split at white space.
    """
    text = TextFile(path, name=name, encoding=encoding, limit=limit)
    lines = re.split(r"\r*\n|\r", text.read())
    sample = [line for line in lines if line.strip(" \t;,") and not line.lstrip('"').startswith(("#", ":"))]
    lines_matched = {
        candidate: sum(line.count(candidate) >= columns - 1 for line in sample) for candidate in "\t;,"
    }
    separator = next(
        (candidate for candidate, count in lines_matched.items() if 2 * count >= len(sample) > 0), None
    )
    return [
        Row(text.name, number, _split_cells(line, separator), separator)
        for number, line in enumerate(lines, 1)
    ]


def _split_cells(line: str, separator: str | None) -> tuple[str, ...]:
    if separator in (";", ",") and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    else:  # Here a lone quotation mark is a word, as in CoNLL and SCWS.
        cells = [
            quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell
            for cell in line.split(separator)
        ]
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)

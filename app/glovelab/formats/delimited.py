"""Small tables as editors and spreadsheets save them: split by tabs, semicolons, commas or spaces."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

from glovelab.errors import GloveLabError
from glovelab.formats.text_file import TextFile

_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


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
    """Every line, split by whichever separator gives most lines at least `columns` cells."""
    text = TextFile(path, name=name, encoding=encoding, limit=limit)
    lines = re.split(r"\r*\n|\r", text.read())
    sample = [line for line in lines if line.strip(" \t;,") and not line.lstrip('"').startswith(("#", ":"))]
    fitting = {mark: sum(line.count(mark) >= columns - 1 for line in sample) for mark in "\t;,"}
    separator = next((mark for mark, count in fitting.items() if 2 * count >= len(sample) > 0), None)
    return [
        Row(text.name, number, _cells(line, separator), separator) for number, line in enumerate(lines, 1)
    ]


def _cells(line: str, separator: str | None) -> tuple[str, ...]:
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

"""Delimited text as rows of cells: the one reader behind pairs, questions, CoNLL and tables of vectors."""

import csv
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, tee
from math import isfinite
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from glovelab.errors import GloveLabError
from glovelab.formats.archives import reading_errors, unpack
from glovelab.formats.text_file import TextFile

MAX_LINE_LENGTH = 1 << 20

# In order of preference. None stands for any run of white space.
_SEPARATORS = ("\t", ";", ",", "|", None)
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 500, 4000
_MAX_LINES_IN_A_ROW = 50
_NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_DOCUMENTATION = re.compile(r"(^|/)(readme|licen[cs]e)[^/]*$|\.(json|md|pdf)$", re.IGNORECASE)


class Row(NamedTuple):
    """One row's cells. `split_rows` leaves out the empty ones at its end, so a blank line has none."""

    file: str
    line: int
    cells: list[str]
    separator: str | None

    @property
    def is_comment(self) -> bool:
        return bool(self.cells) and self.cells[0].startswith("#")

    @property
    def excerpt(self) -> str:
        return " ".join(self.cells)[:60]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def error(self, problem: str) -> GloveLabError:
        return GloveLabError(f"{self.file}, line {self.line}: {problem}")


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def to_number(cell: str) -> float | None:
    """Return the finite number in a cell, which may have a decimal comma, or None."""
    if is_number(cell) and isfinite(number := float(cell.replace(",", ".").replace("−", "-"))):
        return number
    return None


def is_documentation(name: str) -> bool:
    """Return whether a file in a folder or a zip only describes the data beside it."""
    return _DOCUMENTATION.search(name) is not None


def data_files(path: Path, name: str, encoding: str | None) -> Iterator[TextFile]:
    """Yield the text of a file, or of each data file in a folder or a zip. Read each before the next."""
    if path.is_dir():
        for file in sorted(path.rglob("[!.]*")):
            if file.suffix.lower() in (".txt", ".csv", ".tsv") and not is_documentation(file.name):
                yield TextFile(file, encoding=encoding, name=f"{file.relative_to(path).as_posix()} in {name}")
    elif not (path.is_file() and zipfile.is_zipfile(path)):
        yield TextFile(path, encoding=encoding, name=name)
    else:
        with reading_errors(name):
            for member, stream in unpack(path, name):
                if not is_documentation(member.removesuffix(f" in {name}")):
                    yield TextFile(stream, encoding=encoding, name=member)


def read_rows(text: TextFile, *, widths: Sequence[int]) -> Iterator[Row]:
    """Return the rows of a file, read as they are needed. `widths` is as in `detect_separator`."""
    lines = split_lines(text, text.name)
    head = list(islice(lines, _SAMPLE_LINES))
    return split_rows(text.name, chain(head, lines), detect_separator(head, widths))


def split_lines(text: Iterable[str], name: str, max_length: int = MAX_LINE_LENGTH) -> Iterator[str]:
    """Yield the lines of a file's chunks. Only CR and LF end one."""
    pending = ""
    for chunk in text:
        pending += chunk
        whole = pending.rstrip("\r")  # a last CR waits, since its LF may come with the next chunk
        *lines, last = whole.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").split("\n")
        pending = last + "\r" * (whole != pending)
        if max(map(len, [last, *lines])) > max_length:
            raise GloveLabError(f"{name} has a line of over {max_length:,} characters, so it is not a table.")
        yield from lines
    yield pending.rstrip("\r")


def detect_separator(lines: Iterable[str], widths: Sequence[int]) -> str | None:
    """Return the separator that gives half of the lines enough cells, trying each of `widths` in turn.

    Of several that do, the one that leaves the largest share of numbers wins, so "cat 0,5 1,5" has spaces.
    """
    sample = [
        line[:_SAMPLE_CHARACTERS]
        for line in lines
        if line.strip(" \t;,") and not line.lstrip('"').startswith(("#", ":"))
    ]
    tables = {each: [split_cells(line, each) for line in sample] for each in _SEPARATORS}

    def share_of_numbers(separator: str | None) -> float:
        filled = ([cell for cell in cells if cell] for cells in tables[separator])
        return median_low(sum(map(is_number, cells)) / (len(cells) or 1) for cells in filled)

    for width in widths:
        fitting = [
            separator
            for separator, table in tables.items()
            if 2 * sum(len(cells) >= width for cells in table) >= len(sample) > 0
        ]
        if fitting:
            return max(fitting, key=share_of_numbers)
    return None


def split_rows(name: str, lines: Iterable[str], separator: str | None) -> Iterator[Row]:
    """Yield the rows of these lines. Unless spaces split them, a quoted cell may span lines."""
    numbered: Iterator[tuple[int, str]] = enumerate(lines, 1)
    while entry := next(numbered, None):
        number, line = entry
        if separator and line.count('"') % 2:
            numbered, ahead = tee(numbered)
            extra = _lines_continuing(line, (more for _, more in ahead), separator)
            line = " ".join([line, *(more for _, more in islice(numbered, extra))])
            del ahead  # or `tee` would keep every later line for it
        cells = split_cells(line, separator)
        while cells and not cells[-1]:
            cells.pop()
        yield Row(name, number, cells, separator)


def _lines_continuing(line: str, following: Iterable[str], separator: str) -> int:
    """Return how many of the following lines close a quoted cell that `line` leaves open: 0 if none do."""
    lines = chain([line], islice(following, _MAX_LINES_IN_A_ROW))
    reader = csv.reader((f"{each}\n" for each in lines), delimiter=separator, strict=True)
    with suppress(csv.Error):
        spanning = [cell for cell in next(reader) if "\n" in cell]
        # A cell that begins with the separator, or holds a tab, is rows whose word is a quotation mark.
        if not any(cell.startswith(separator) or "\t" in cell for cell in spanning):
            return reader.line_num - 1
    return 0


def split_cells(line: str, separator: str | None) -> list[str]:
    """Return a line's cells, unquoted as spreadsheets quote them or, failing that, as R does.

    A quotation mark that does not fit either is a word or part of one, as in GloVe's, CoNLL and SCWS files.
    """
    cells = line.split(separator)
    if '"' in line and not (separator in (None, "\t") and '"' in cells):
        for escape in (None, "\\"):
            with suppress(csv.Error):
                [cells] = csv.reader(
                    [line if separator else line.replace("\t", " ").strip()],
                    delimiter=separator or " ",
                    escapechar=escape,
                    skipinitialspace=True,
                    strict=True,
                )
                break
        else:
            cells = [_unquote(cell.strip()) for cell in cells]
    return [cell.strip() for cell in cells]


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell

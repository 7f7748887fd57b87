"""The rows of a CSV or TSV of texts, in which a quoted cell may be a whole book. Python's `csv` reads them.

`delimited` reads the other tables, whose cells are single words, and where a quotation mark may be a word.
"""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, tee

from glovelab.errors import GloveLabError
from glovelab.formats.delimited import Row

MAX_CELL_LENGTH = 20_000_000
MAX_COLUMNS = 20_000
ONE_COLUMN = "\x1f"
"""A separator that no text holds, for a table of one column."""
SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "vertical bar", ONE_COLUMN: "separator"}
"""In order of preference, with their names."""


class BadRowError(GloveLabError):
    """A row cannot be read with this separator."""


def read_csv_rows(name: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Yield the rows that are not blank, with all their cells.

    Many programs write tabs between cells and quote nothing. So where a quotation mark in a TSV runs on
    into other rows, it and all later ones are taken as punctuation.
    """
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_LENGTH))
    numbered: Iterator[tuple[int, str]] = enumerate(lines, 1)
    quoting = True
    while entry := next(numbered, None):
        number, line = entry[0], entry[1].removeprefix("\ufeff")  # where files were joined end to end
        cells: list[str] | None = None
        if quoting and '"' in line:
            numbered, ahead = tee(numbered)
            cells, taken = _quoted_cells(chain([line], (more for _, more in ahead)), separator)
            if cells is not None and not (separator == "\t" and _are_whole_rows(taken)):
                numbered = ahead
            elif separator in ("\t", ONE_COLUMN):
                cells, quoting = None, len(taken) == 1
            elif len(taken) == 1 and line.count('"') % 2 == 0:  # as typed: "Freedom" is a word
                [cells] = csv.reader([line], delimiter=separator, skipinitialspace=True)
            else:
                raise BadRowError(
                    f"{name}, line {number:,}: a cell opens with a quotation mark, and does not close with "
                    f'one within {MAX_CELL_LENGTH:,} characters. Inside a cell, write each " twice.'
                )
        cells = line.split(separator, MAX_COLUMNS) if cells is None else cells
        if len(cells) > MAX_COLUMNS:
            raise BadRowError(f"{name}, line {number:,}: this row has over {MAX_COLUMNS:,} cells.")
        if any(cells := [cell.strip() for cell in cells]):
            yield Row(name, number, cells, separator)


def _quoted_cells(lines: Iterator[str], separator: str) -> tuple[list[str] | None, list[str]]:
    """Return the cells of the row that begins these lines, or None if it is ill-formed, and the lines read.

    A quotation mark inside a cell is doubled, as spreadsheets write it, or follows a backslash, as R does.
    """
    taken: list[str] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    for escape in (None, "\\"):
        source = (f"{line}\n" for line in chain(taken.copy(), take()))
        reader = csv.reader(
            source, delimiter=separator, escapechar=escape, skipinitialspace=True, strict=True
        )
        try:
            cells = next(reader)
        except csv.Error:
            if '\\"' not in taken[-1]:
                break
        else:
            return cells if reader.line_num == len(taken) else None, taken
    return None, taken


def _are_whole_rows(lines: list[str]) -> bool:
    """Return whether the lines of one quoted row of a TSV each have the tabs of a row."""
    tabs = lines[0].count("\t")
    return (
        len(lines) > 1
        and tabs > 0
        and all(line.count("\t") == tabs and line[0] != "\t" for line in lines if line)
    )

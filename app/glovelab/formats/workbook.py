"""The rows of an Excel workbook (.xlsx), which openpyxl reads one at a time."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, time
from pathlib import Path
from typing import IO, Any

from glovelab.errors import GloveLabError
from glovelab.formats.archives import READING_ERRORS, WORKBOOK_MEMBER
from glovelab.formats.delimited import Row
from glovelab.formats.text_file import without_surrogates

EXCEL_CELL_LENGTH = 32_767
"""The most characters that Excel keeps in a cell."""


def workbook_bytes(source: Path | IO[bytes]) -> int:
    """Return the unpacked size of a workbook without its pictures, or 0 if the file is not a workbook."""
    with suppress(*READING_ERRORS), zipfile.ZipFile(source) as archive:
        if WORKBOOK_MEMBER in archive.namelist():
            return sum(each.file_size for each in archive.infolist() if "/media/" not in each.filename)
    return 0


@contextmanager
def open_sheets(stream: IO[bytes], name: str) -> Iterator[dict[str, Iterator[Row]]]:
    """Yield the rows that are not blank of each visible sheet, by its title. A formula gives its value."""
    import openpyxl

    with _workbook_errors(name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are about styles, and other things that are not read.
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        yield {
            sheet.title: _rows(sheet, f"The sheet “{sheet.title}” in {name}" if sheets[1:] else name)
            for sheet in sheets
        }


def _rows(sheet: Any, name: str) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table short.
    with _workbook_errors(name):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if any(cells := [without_surrogates(unescape(_as_text(value))).strip() for value in values]):
                yield Row(name, number, cells, None)


def _as_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)


@contextmanager
def _workbook_errors(name: str) -> Iterator[None]:
    """Turn the error of a damaged workbook, which may be of any class, into a GloveLabError."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise GloveLabError(f"{name} cannot be read: it is damaged. Save it again, or as CSV.") from error

"""Text that is not plain prose, and so gives the wrong words: tables, JSON, markup, words cut by hyphens.

It is read all the same. These tests only choose a notice, so each would rather miss than accuse a poem.
"""

import csv
import io
import re
from itertools import islice, takewhile
from typing import NamedTuple

from glovelab.formats.json_records import JSON_OBJECT, is_json_records
from glovelab.formats.text_table import TextTable, read_table

OPENING_LENGTH = 1 << 16
"""How many characters of a text are looked at."""

SAVE_ALONE = "Save the column of text alone as a .txt file, and use that."
"""The way out for a table, where a column cannot be named."""

_TABLE = "seems to be a table ({}), so its headings, numbers and other columns count as words."
_JSON = "seems to be {}, so its keys, and escapes such as \\n, count as words."
_JSON_WITHOUT_RECORDS = _JSON.format("JSON") + " Save its text alone as a .txt file, and use that."
_MARKUP = (
    "seems to be {}, so its markup counts as words. "
    "Convert it to plain text, with pandoc or by copying it from a viewer, and use that."
)
_HYPHENS = (
    "has many lines that end in a hyphen, and the two halves of each such word count as two words. "
    "To join them, delete each hyphen that ends a line, with its line break."
)
_SUBTITLES = (
    "seems to be subtitles (SRT or WebVTT), so its times count as words. "
    "Delete the lines of numbers and times, and use what is left."
)
_COLOUR_CODES = (
    "holds a terminal’s colour codes, which stick to the words after them. "
    "Save it again without colour, and use that."
)
_VECTORS = "seems to be word vectors, so its numbers count as words. Open it as vectors, not as a text."

_JSON_STRINGS = r"""\[[\[\s]*"(?:[^"\\\n]|\\.)*"\s*(?:,\s*"|\][\s\]]*(?:[,\[]|$))"""
_BEGINNINGS = {
    re.compile(pattern, re.IGNORECASE): notice
    for pattern, notice in {
        rf"[\[\s]*{JSON_OBJECT}|{_JSON_STRINGS}": _JSON_WITHOUT_RECORDS,
        r"(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body)[\s>]": _MARKUP.format("a web page (HTML)"),
        r"<\?xml\s": _MARKUP.format("XML"),
        r"(?:%.*\n\s*)*+\\(?:documentclass|chapter|section|begin)[{[*]": _MARKUP.format("LaTeX"),
        r"\{\\rtf": _MARKUP.format("RTF"),
        r"WEBVTT\b|\d+\s+[\d:,.]+ --> \d": _SUBTITLES,
        r"(?:\d+ \d+\s+)?(?:\S+(?: -?\d+\.\d+(?:e[-+]?\d+)?){3,}+ *\n){2}": _VECTORS,
    }.items()
}

# Tags that end something, and HTML's escapes.
# <unk>, <s> and </s> are words of a text that was prepared for a language model.
_END_TAG = re.compile(r"<(?:/(?!s>)[a-z][\w:-]*|br ?/?)>|&(?:amp|quot|apos|nbsp|[lg]t|#\d+);", re.IGNORECASE)
_MIN_TAGS, _MAX_CHARACTERS_PER_TAG = 5, 600

_DELIMITERS = {"\t": "TSV", ",": "CSV", ";": "CSV", "|": "CSV"}
_MAX_ROWS, _MAX_TITLE_ROWS = 50, 4
_MAX_TABLE_OPENING = 1 << 20
_HEADING = re.compile(r"[^\W\d][\w.:/()#%-]*(?: [\w()#%-]+){0,3}(?<![.:])")
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")

_LINE_END_HYPHEN = re.compile(r"[-\u2010\u00ad¬⸗](?<=([^\W\d_]).)[ \t]*\n\s*([^\W\d_])")
_MIN_HYPHENATED_SHARE = 0.04


class Misreading(NamedTuple):
    """What is wrong with reading a text as prose and, if it is a table, its first rows."""

    problem: str
    table: TextTable | None = None

    def notice(self, way_out: str = SAVE_ALONE) -> str:
        """Return the notice without its subject, which is the text's name.

        `way_out` is the advice for a table. In it, {column} stands for the likeliest column of text.
        """
        if not self.table:
            return self.problem
        return f"{self.problem} {self.table.offer(way_out)}"


def find_misreading(opening: str) -> Misreading | None:
    """Return what is wrong with reading as prose a text that begins so, or None if nothing seems to be."""
    text = opening[:OPENING_LENGTH].replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff \n")
    if is_json_records(text) and (table := _first_rows_of(opening)).sample:
        several = len(table.sample) > 1 and not text.startswith("[")
        return Misreading(_JSON.format("JSON Lines (JSONL)" if several else "JSON"), table)
    for beginning, notice in _BEGINNINGS.items():
        if beginning.match(text):
            return Misreading(notice)
    for delimiter, name in _DELIMITERS.items():
        if delimiter in text and _is_table(text, delimiter, cut_short=len(opening) >= OPENING_LENGTH):
            problem, table = _TABLE.format(name), _first_rows_of(opening)
            return Misreading(problem, table) if table.width > 1 else Misreading(f"{problem} {SAVE_ALONE}")
    if "\x1b[" in text:
        return Misreading(_COLOUR_CODES)
    if _has_tags(text):
        return Misreading(_MARKUP.format("HTML or XML"))
    return Misreading(_HYPHENS) if _is_hyphenated(text) else None


def misreading(opening: str) -> str | None:
    """Return the notice of `find_misreading`, for a text of which no column can be named."""
    return found.notice() if (found := find_misreading(opening)) else None


def _first_rows_of(opening: str) -> TextTable:
    return read_table("The text", [opening[:_MAX_TABLE_OPENING].lstrip("\ufeff")], partial=True)


def _has_tags(text: str) -> bool:
    """Return whether a text begins with a tag and closes one, or is strewn with tags."""
    tags = len(_END_TAG.findall(text))
    return tags >= (1 if text.startswith("<") else max(_MIN_TAGS, len(text) / _MAX_CHARACTERS_PER_TAG))


def _is_table(text: str, delimiter: str, *, cut_short: bool) -> bool:
    """Return whether nearly all rows have the same columns, which do not look like the clauses of prose."""
    lines = csv.reader(io.StringIO(text), delimiter=delimiter)
    rows = list(islice((row for row in lines if "".join(row).strip()), _MAX_ROWS))
    widths = [len(row) for row in rows[: len(rows) - cut_short]]
    width = max(set(widths) - {1}, key=lambda width: (widths.count(width), width), default=0)
    if width not in widths[: _MAX_TITLE_ROWS + 1]:
        return False
    if widths.count(width) < max(2 - cut_short, 0.75 * (len(widths) - widths.index(width))):
        return False
    # A spreadsheet pads a title with empty cells.
    titles = takewhile(lambda row: len(row) != width or sum(map(bool, row)) < 2, rows[:_MAX_TITLE_ROWS])
    first, *body = [row for row in rows[len(list(titles)) :] if len(row) == width] or [[""]]
    filled = [cell for cell in first if cell.strip()]
    # pandas and R leave the first heading empty.
    headed = all(_HEADING.fullmatch(cell.strip()) for cell in first[not first[0] :])
    numbered = bool(body) and any(
        all(_NUMBER.fullmatch(cell.strip()) for cell in column) for column in zip(*body, strict=True)
    )
    if headed and numbered:
        return True
    # Prose has a space after a comma, except in 1,000 and in scripts that have no spaces.
    if len(filled) < 2 or any(cell.startswith(" ") for cell in filled) or re.match(r"\d{3}\b", filled[1]):
        return False
    spaced = text.isascii() or any(" " in cell for row in body for cell in row)
    return numbered or (
        spaced and (headed or delimiter == "\t" or text.startswith('"') or f'{delimiter}"' in text)
    )


def _is_hyphenated(text: str) -> bool:
    """Return whether many lines end in part of a word. A capital after the hyphen shows that it is a dash."""
    cuts = sum(before.isupper() or not after.isupper() for before, after in _LINE_END_HYPHEN.findall(text))
    return cuts >= 2 and cuts >= _MIN_HYPHENATED_SHARE * sum(map(bool, text.split("\n")))

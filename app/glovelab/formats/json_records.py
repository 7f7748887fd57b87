"""JSON Lines, or one JSON array of objects, read a record at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from glovelab.errors import GloveLabError
from glovelab.formats.csv_rows import MAX_CELL_LENGTH
from glovelab.formats.text_file import without_surrogates

JSON_OBJECT = r"""\{\s*(?:"[^"\n]*"|'[^'\n]*')\s*:"""
"""A pattern for the start of an object, up to its first value."""

# Between records: white space, comments, a code fence, and the commas and brackets of an array.
_GAP = re.compile(r"(?:[\s\ufeff,\[\]]+|(?:#|//|```)[^\r\n]*(?:[\r\n]|\Z))*+")
_TITLE = r"""(?:[^\r\n"\t{\[]{1,200}[\r\n](?=\s*\{"[^\r\n]*\}[\r\n]))?"""
_BEGINNING = re.compile(rf"""\s*+({_TITLE}){_GAP.pattern}{JSON_OBJECT}""")
# Numbers keep their spelling, and a line break that was not escaped is let through.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def is_json_records(opening: str) -> bool:
    """Return whether a text begins with a JSON object, after any title, comments or opening bracket."""
    return _BEGINNING.match(opening) is not None


def read_records(name: str, chunks: Iterable[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each record's line number and its fields as text. {"a": {"b": 1}} has the field "a.b"."""
    chunks = iter(chunks)
    text = next(chunks, "")
    start = beginning.end(1) if (beginning := _BEGINNING.match(text)) else 0
    line = 1 + text.count("\n", 0, start)
    while True:
        gap = _GAP.match(text, start)
        assert gap is not None
        try:
            record, end = _DECODER.raw_decode(text, gap.end())
            fields = dict(_fields(record)) if isinstance(record, dict) else None
        except json.JSONDecodeError as error:
            # The record may only be unfinished, so read on before refusing it.
            if len(text) - start <= MAX_CELL_LENGTH and (more := next(chunks, None)) is not None:
                text, start = text[start:] + more, 0
                continue
            if gap.end() == len(text) and len(text) - start <= MAX_CELL_LENGTH:
                return
            line += text.count("\n", start, gap.end())
            raise GloveLabError(
                f"{name}, line {line:,}: this is not a JSON record of up to {MAX_CELL_LENGTH:,} characters "
                f"({error.msg.removesuffix(' at')})."
            ) from None
        except RecursionError:
            fields = None
        first_line = line + text.count("\n", start, gap.end())
        if fields is None:
            raise GloveLabError(f'{name}, line {first_line:,}: this is not a record such as {{"text": "…"}}.')
        yield first_line, fields
        line, start = line + text.count("\n", start, end), end


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield without_surrogates(prefix + key), without_surrogates(_as_text(value))


def _as_text(value: Any) -> str:
    """Return a value as text. A list of tokens is one line, and a list of sentences has a line for each."""
    if isinstance(value, list):
        parts = list(filter(None, map(_as_text, value)))
        return ("\n" if any(" " in part for part in parts) else " ").join(parts)
    if isinstance(value, bool):
        return str(value).lower()
    return value.strip() if isinstance(value, str) else ""

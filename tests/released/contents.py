"""Read the files that the product writes, without the product's own readers."""

import csv
import html
import io
import json
import re
import struct

from tests.released.compare import all_of


def read_file(name, data):
    """Return a file's content as JSON values. Its name decides the format."""
    reader = next((reader for ending, reader in _READERS.items() if name.endswith(ending)), None)
    return reader(data) if reader else {"empty": not data}


def _cell(text):
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", text) else text


def _lines(data):
    return [[_cell(cell) for cell in line.split()] for line in data.decode().splitlines()]


def _columns(data):
    """Each column of a CSV by its heading, or for a table of names and values, each value by its name."""
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    if header == ["name", "value"]:
        return {name: _cell(value) for name, value in rows}
    return {name: [_cell(row[column]) for row in rows] for column, name in enumerate(header)}


def _word2vec(data):
    header, _, rest = data.partition(b"\n")
    words, width = map(int, header.split())
    rows = []
    for _ in range(words):
        word, _, rest = rest.partition(b" ")
        rows.append([word.decode().lstrip("\n"), list(struct.unpack_from(f"<{width}f", rest))])
        rest = rest[4 * width :]
    return rows


def _gift(data):
    """For each question, by its number: the words and numbers that it gives, its text, and its key."""
    questions = {}
    found = re.findall(r"\[html\](.*)\{#\n=%100%([^:]+):", data.decode().replace("\\", ""))
    for number, (markup, key) in enumerate(found, 1):
        lines = re.findall(r"<li>(.*?)</li>", markup)
        cells = re.findall(r"<td>(\(?−?\d[^<]*)</td>", markup)
        prompt = html.unescape(re.match(r"<p>(.*?)</p>", markup)[1])
        questions[str(number)] = {
            "gives": all_of(re.findall(r"“[^” ]+”|−?\d+(?:[.,]\d+)*", prompt)),
            "text": html.unescape(" / ".join(lines)),
            "table": " ".join(cells),
            "key": float(key),
        }
    return questions


_READERS = {
    ".gift.txt": _gift,
    ".txt": _lines,
    ".tsv": _lines,
    ".csv": _columns,
    ".json": json.loads,
    "word2vec.bin": _word2vec,
    "vectors.bin": lambda data: [number for (number,) in struct.iter_unpack("<d", data)],
    "cooccurrence.bin": lambda data: [list(record) for record in struct.iter_unpack("<iid", data)],
}

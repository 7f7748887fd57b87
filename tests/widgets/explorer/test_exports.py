import csv
import io
import re
import shlex
from html import unescape
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from pydantic import BaseModel

from glovelab import cli
from glovelab.formats import projector
from glovelab.glove.vectors import Vectors
from glovelab.render.sheets import sheet_names, sheets
from glovelab.widgets import Result, widgets
from glovelab.widgets.explorer.export_widget import FORMATS

MANUAL = (Path(__file__).parents[3] / "docs" / "exports.md").read_text("utf-8")
NON_DEFAULT_SETTINGS = {
    "split": "sentence",
    "reach": 4,
    "distance": "uniform",
    "side": "left",
    "min_count": 2,
    "cap": 2.5,
}
NON_DEFAULT_SETTINGS |= {
    "alpha": 0.5,
    "width": 5,
    "passes": 7,
    "rate": 0.125,
    "seed": 9,
    "rule": "stanford",
    "order": "blocked",
}


def download(client, path, **query):
    reply = client.get(f"/download/{path}", params=query)
    assert reply.status_code == 200, reply.text
    return reply.content


def csv_rows(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    "query",
    [
        {},
        NON_DEFAULT_SETTINGS,
        {"text": "Café, naïve café!\r\nnaïve 月 café"},
        {"corpus": "wikipedia", "width": 4, "passes": 2, "reach": 3},
    ],
    ids=["defaults", "unusual", "typed", "wikipedia"],
)
def test_the_command_reproduces_the_vectors_exactly(client, api, query, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.txt").write_bytes(download(client, "corpus.txt", **query))
    program, *arguments = shlex.split(api("export", vectors="fit", **query)["command"])
    assert (program, cli.run(arguments)) == ("glovelab", 0)
    assert Path("fit/vectors.txt").read_bytes() == download(client, "glove.txt", vectors="fit", **query)


def test_the_manual_shows_the_real_command_and_every_format(api):
    assert api("export", vectors="fit")["command"] in " ".join(MANUAL.replace("\\\n", "").split())
    assert all(f"`{name}`" in MANUAL for name in FORMATS)


def test_the_manuals_python_opens_each_format(client, api, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in FORMATS:
        Path(name).write_bytes(download(client, name, vectors="fit"))
    opened = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.S)[1], opened)
    nearest = api("nearby", vectors="fit", word="moon")["neighbours"][0]
    for name in ("binary", "text", "glove"):
        assert opened[name].similarity("moon", nearest["word"]) == pytest.approx(nearest["cosine"], abs=1e-4)
    assert Path("projector-metadata.tsv").read_text().splitlines() == opened["binary"].index_to_key
    assert np.allclose(
        np.loadtxt("projector-vectors.tsv", delimiter="\t"), opened["binary"].vectors, atol=1e-6
    )


def test_the_two_projector_files_have_matching_lines():
    words = ("new york", "a\tb", "\u00a0", *map(str, range(20_000)))
    vectors = Vectors(words, np.arange(2.0 * len(words)).reshape(-1, 2))
    labels = b"".join(projector.label_chunks(vectors)).decode().split("\n")[:-1]
    assert labels == ["new york", "a b", "␣", *words[3:]]
    numbers = np.loadtxt(io.BytesIO(b"".join(projector.vector_chunks(vectors))), delimiter="\t")
    assert np.array_equal(numbers, vectors.matrix)


def test_a_download_can_be_limited_to_the_commonest_words(client):
    assert download(client, "word2vec.txt", vectors="fit", commonest=3).startswith(b"3 8\nthe ")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("vectors.doc", 404),
        ("glove.txt?vectors=gone", 404),
        ("corpus.txt?corpus=gone", 404),
        ("glove.txt?vectors=fit&width=0", 422),
        ("glove.txt?vectors=fit&corpus=wikipedia&passes=1000&width=300", 409),
        ("nothing/summary.csv", 404),
        ("nearby/nothing.csv", 404),
    ],
)
def test_a_download_that_cannot_be_made_is_refused_before_it_starts(client, path, status):
    reply = client.get(f"/download/{path}")
    assert (reply.status_code, "content-disposition" in reply.headers) == (status, False)


class Pair(NamedTuple):
    word: str
    cosine: float


class Run(BaseModel):
    rule: str
    best: Pair
    losses: list[float]


class Sample(Result):
    total: float | None
    words: list[str]
    counts: list[int]
    cells: list[list[float]]
    runs: list[Run]
    shares: dict[str, float]
    empty: list[Pair]


def test_each_shape_of_result_becomes_a_plain_table():
    result = Sample(
        settings={"reach": 2},
        total=None,
        words=["name", "b"],
        counts=[5, 3],
        cells=[[0, 1], [2, 0]],
        runs=[Run(rule="x", best=("b", 0.5), losses=[9, 4]), Run(rule="y", best=("c", 0.1), losses=[7])],
        shares={"rare": 0.25},
        empty=[],
    )
    assert sheets(result) == {
        "words": [["words", "counts"], ["name", 5], ["b", 3]],
        "cells": [["row \\ column", "name", "b"], ["name", 0, 1], ["b", 2, 0]],
        "runs": [["rule", "best.word", "best.cosine"], ["x", "b", 0.5], ["y", "c", 0.1]],
        "runs.losses": [["rule", "number", "losses"], ["x", 1, 9], ["x", 2, 4], ["y", 1, 7]],
        "shares": [["name", "value"], ["rare", 0.25]],
        "summary": [["name", "value"], ["total", None], ["settings.reach", 2]],
    }
    assert sheet_names(result) == list(sheets(result))


def numbers_in(value):
    """Return the set of numbers anywhere in a JSON value."""
    if isinstance(value, dict | list):
        return {
            number
            for each in (value.values() if isinstance(value, dict) else value)
            for number in numbers_in(each)
        }
    return {value} if type(value) in (int, float) else set()


@pytest.mark.parametrize("name", widgets())
def test_a_widgets_links_give_every_number_of_its_json(client, name):
    page = client.get(f"/embed/{name}").text
    links = re.findall(r'href="(/download/[^"?]+\.csv\?[^"]*)"', page)
    result = client.get(unescape(re.search(r'href="(/api/[^"]+)"', page)[1])).raise_for_status().json()
    cells = set()
    for link in links:
        headings, *rows = csv_rows(client.get(unescape(link)).raise_for_status().content)
        assert rows
        assert {len(row) for row in rows} == {len(set(headings))}
        cells |= {cell for row in rows for cell in row}
    assert not [cell for cell in cells if re.match(r"\[[\d'-]|\{'", cell)]
    csv_numbers = {float(cell) for cell in cells if re.fullmatch(r"-?[\d.]+(e[+-]?\d+)?", cell)}
    assert numbers_in(result) <= csv_numbers


def test_a_word_that_looks_like_a_formula_stays_text(client, upload):
    vectors = upload(["moon", "=1+1"], [[1, 0], [-1, 0]])
    rows = csv_rows(download(client, "nearby/neighbours.csv", vectors=vectors))
    assert rows == [["word", "cosine", "rank", "group"], ["'=1+1", "-1.0", "2", "0"]]

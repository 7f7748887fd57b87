"""The examples and tables in docs/python.md match the Python API."""

import re
from pathlib import Path

import numpy as np
import pytest

import glovelab
from glovelab.formats.vector_writers import SUFFIXES, WRITERS
from tests.text_samples import TOY

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.txt").write_text(TOY)


def test_the_example_runs_and_gives_what_its_comments_say():
    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(example, names := {})
    assert glovelab.read_vectors("model").width == 50 and len(glovelab.read_vectors("small.bin")) == 5000
    commented = re.findall(r"^(.*)  # (.*)", example, re.MULTILINE)
    assert commented
    for query, words in commented:
        assert [word for word, _ in eval(query, names)] == words.split(", ")


def test_each_call_gives_what_gensims_does():
    models = pytest.importorskip("gensim.models")
    rows = re.findall(r"^\| `(.*)` \| `(.*)` \|$", PAGE.partition("## Coming from gensim")[2], re.MULTILINE)
    names = vars(models) | {"glovelab": glovelab, "sentences": [line.split() for line in TOY.splitlines()]}
    theirs, vectors = (eval(call, names) for call in rows[0])
    assert theirs.vector_size == vectors.width
    names |= {"vectors": vectors, "wv": vectors.to_gensim()}
    results = [[eval(call.replace("`", ""), names) for call in row] for row in rows[1:]]
    by_words, by_vector, cosines, contents, counts, _, (loaded, read) = results
    for expected, found in (by_words, by_vector):
        assert dict(found) == pytest.approx(dict(expected), abs=1e-5)
    assert cosines[1] == pytest.approx(cosines[0], abs=1e-5) and counts[1] == counts[0]
    assert list(contents[1][0]) == contents[0][0] and np.allclose(contents[1][1], contents[0][1])
    assert list(read) == loaded.index_to_key and np.array_equal(read.matrix, loaded.vectors)


def test_every_name_and_format_is_stated():
    assert all(f"`{name}" in PAGE for name in glovelab.__all__)
    assert all(f" | `{name}` | " in PAGE for name in WRITERS)
    assert all(re.search(rf"\| `{suffix}`[^|]* \| `{name}`", PAGE) for suffix, name in SUFFIXES.items())

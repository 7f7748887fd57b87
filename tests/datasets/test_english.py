import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import glovelab
from glovelab.datasets import english
from glovelab.errors import UnknownWordError
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from tests.text_samples import zipf_text


def test_the_vectors_are_small():
    vectors = english.english_vectors()
    assert len(vectors) == 20_000 and (english.FOLDER / "vectors.npz").stat().st_size <= 5_000_000
    assert vectors.analogy("man", "king", "woman", 1)[0].word == "queen"


def test_probability_ratios_of_ice_and_steam():
    rows = english.english_rows()

    def probability(context, word):
        row = rows.dense_row(rows.find(word))
        return row[rows.index[context]] / row.sum()

    ratios = [probability(probe, " Ice") / probability(probe, "steam") for probe in ("solid", "gas", "water")]
    assert ratios == pytest.approx([12.97, 0.034, 0.773], rel=5e-3)
    assert rows.totals[rows.find("ice")] == pytest.approx(rows.dense_row(rows.find("ice")).sum())
    with pytest.raises(UnknownWordError, match="steam"):
        rows.find("steem")


def test_the_script_stores_rows_exactly_and_vectors_closely(tmp_path, monkeypatch):
    text = zipf_text(3000, 150).replace("w3 ", "ice ").replace("w9 ", "steam ")
    (tmp_path / "text").write_text(text)
    monkeypatch.setattr(sys, "argv", ["make_english.py", str(tmp_path / "text"), str(tmp_path)])
    trained, train = [], glovelab.train
    monkeypatch.setattr(
        glovelab, "train", lambda *args, **kwargs: trained.append(train(*args, **kwargs)) or trained[0]
    )
    runpy.run_path(str(Path(__file__).parents[2] / "scripts/make_english.py"), run_name="__main__")

    rows, table = english.english_rows(tmp_path), count(from_text(text).trimmed(5), reach=15)
    assert rows.words == {"ice", "steam"}
    for rank in map(rows.find, rows.words):
        assert np.array_equal(rows.dense_row(rank), table.dense_row(rank))
    assert (english.english_vectors(tmp_path).unit * trained[0].unit).sum(axis=1).min() > 0.9999
    assert np.array_equal(english.english_vectors(tmp_path).counts, trained[0].counts)

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import glovelab
from glovelab.datasets import english
from glovelab.errors import UnknownWordError
from glovelab.evaluate.analogies import split_half
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.resources import CORPUS
from tests.text_samples import zipf_text


def test_the_vectors_are_small_and_score_what_their_readme_says():
    vectors = english.english_vectors()
    assert len(vectors) == 20_000 and (english.FOLDER / "vectors.npz").stat().st_size <= 5_000_000
    assert vectors.analogy("man", "king", "woman", 1)[0].word == "queen"
    analogies = glovelab.score_analogies(
        vectors, split_half(glovelab.standard_questions(), "held-out")
    ).overall
    similarity = glovelab.score_pairs(vectors, glovelab.standard_pairs("simlex-999"))
    readme = (CORPUS / "README.md").read_text("utf-8")
    assert f"| {analogies.accuracy:.1%} |" in readme and f"| {similarity.spearman:.3f} |" in readme


def test_probability_ratios_of_ice_and_steam():
    rows = english.english_rows()

    def probability(context, word):
        columns, counts = rows.row(word)
        return counts[columns == rows.index[context]].sum() / counts.sum()

    ratios = [probability(probe, " Ice") / probability(probe, "steam") for probe in ("solid", "gas", "water")]
    assert ratios == pytest.approx([12.97, 0.034, 0.773], rel=5e-3)
    assert rows.totals[rows.find("ice")] == pytest.approx(rows.row("ice")[1].sum())
    with pytest.raises(UnknownWordError, match="steam"):
        rows.row("steem")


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
    assert rows.words == ("ice", "steam")
    for word in rows.words:
        assert all(map(np.array_equal, rows.row(word), table.row(rows.find(word))))
    assert (english.english_vectors(tmp_path).unit * trained[0].unit).sum(axis=1).min() > 0.9999

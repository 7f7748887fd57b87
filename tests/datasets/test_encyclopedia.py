"""The `encyclopedia` vectors and counts: their size, their scores, and where they are the default."""

import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import glovelab
from glovelab.datasets import encyclopedia, packing
from glovelab.glove.cooccurrence import count
from glovelab.glove.corpus import from_text
from glovelab.resources import CORPUS
from tests.text_samples import zipf_text


def test_the_files_are_small_and_hold_every_english_word():
    vectors = glovelab.encyclopedia_vectors()
    assert sum(path.stat().st_size for path in encyclopedia.FOLDER.iterdir()) <= 10_000_000
    assert len(vectors) >= 30_000 and set(glovelab.english_vectors().words) <= set(vectors.words)


@pytest.mark.parametrize(("country", "capital"), [("germany", "berlin"), ("japan", "tokyo")])
def test_the_vectors_know_capitals(country, capital):
    assert glovelab.encyclopedia_vectors().analogy("france", "paris", country, 1)[0].word == capital


@pytest.mark.slow
def test_both_sets_score_what_the_readme_says():
    sets, readme = (glovelab.encyclopedia_vectors(), glovelab.english_vectors()), CORPUS / "README.md"
    analogies = [glovelab.score_analogies(each, glovelab.standard_questions()).overall for each in sets]
    assert analogies[0].accuracy >= 0.562 and analogies[0].coverage >= 0.64
    rows = [[f"{each.accuracy:.1%} | {each.asked:,}" for each in analogies]]
    for name in ("simlex-999", "wordsim-353"):
        scores = [glovelab.score_pairs(each, glovelab.standard_pairs(name)) for each in sets]
        rows.append([f"{each.spearman:.3f} | {each.asked:,}" for each in scores])
    assert all(" | ".join(row) in readme.read_text("utf-8") for row in rows)


def test_the_script_stores_the_matrix_exactly_and_vectors_closely(tmp_path, monkeypatch):
    text = zipf_text(3000, 150)
    (tmp_path / "text").write_text(text)
    monkeypatch.setattr(sys, "argv", ["script", str(tmp_path / "text"), "--folder", str(tmp_path)])
    trained, train = [], glovelab.train
    monkeypatch.setattr(
        glovelab, "train", lambda *args, **kwargs: trained.append(train(*args, **kwargs)) or trained[0]
    )
    runpy.run_path(str(Path(__file__).parents[2] / "scripts/make_encyclopedia.py"), run_name="__main__")

    rows, table = (
        encyclopedia.encyclopedia_rows(tmp_path),
        count(from_text(text), reach=5, distance="uniform"),
    )
    assert np.array_equal([rows.dense_row(rank) for rank in range(table.size)], table.to_scipy().toarray())
    assert (packing.load_vectors(tmp_path / "vectors.npz").unit * trained[0].unit).sum(axis=1).min() > 0.98
    assert np.array_equal(packing.load_with_counts(tmp_path).counts, trained[0].counts)


def test_a_matrix_is_cut_to_its_commonest_words(tmp_path):
    corpus = from_text("a a a b b c\na c")
    table = count(corpus, reach=1, distance="uniform")
    encyclopedia.save_matrix(tmp_path / "matrix.npz", corpus, table, size=2, reach=1)
    rows = encyclopedia.encyclopedia_rows(tmp_path)
    assert rows.contexts == ("a", "b") and rows.totals.tolist() == [5, 3]
    assert [rows.dense_row(rank).tolist() for rank in (0, 1)] == [[4, 1], [1, 2]]


@pytest.mark.parametrize(
    "address", ["/quality?only=analogy", "/embed/analogy", "/explorer?only=nearby&vectors="]
)
def test_pages_show_the_encyclopedia(client, address):
    assert re.search(r'href="/api/\w+\?[^"]*vectors=encyclopedia', client.get(address).text)


def test_programs_that_name_no_vectors_get_english(client, api):
    assert api("nearby", word="moon") == api("nearby", word="moon", vectors="english")
    assert api("probes")["source"] == "english"
    assert "vectors=english" in client.get("/explorer?only=nearby&vectors=english").text


def test_a_box_completes_the_words_that_pages_show(client):
    assert "tokyo" in client.get("/completions?typed=toky").json()


def test_ratios_work_for_thousands_of_words(client, api):
    result = api("probes", counts="encyclopedia", first="Tokyo", second="paris", probes="japan france")
    japan, france = result["asked"]
    assert result["source"] == "encyclopedia" and japan["ratio"] > 5 and france["ratio"] < 0.2
    page = client.get("/ratios?only=probes&probes.first=tokyo&probes.second=paris")
    assert page.status_code == 200 and "6,000 commonest" in page.text


def test_the_english_counts_stand_in_for_a_word_that_only_they_have(api):
    asked = {"probes": "solid frost kettle"}
    assert api("probes", counts="encyclopedia", **asked)["asked"] == api("probes", **asked)["asked"]


def test_why_explains_two_words_by_the_encyclopedia_counts(api):
    result = api("why", vectors="encyclopedia", first="tokyo", second="paris")
    assert result["reach"] == 5 and "city" in [each["context"] for each in result["shared"]]

"""The lab's two recipes: what each trains, and what the page says of them."""

import html
import re
import shlex

import pytest

import glovelab
from glovelab import cli
from glovelab.glove import hyperparameters
from glovelab.pipeline.kept_fits import named_recipe
from glovelab.training.recipe import TUNED
from tests.lab_pages import add_text, keep, text_of, widget_settings
from tests.table_samples import as_csv
from tests.text_samples import zipf_text

LONG, SHORT = zipf_text(12_000, 300), zipf_text(3_000, 300)
RECIPES = {name: named_recipe(name, 12_000) for name in ("paper", "best")}


@pytest.fixture(autouse=True)
def isolated_data_dir(tmp_path, configure):
    configure(data_dir=tmp_path / "data")


def download(client, item, file="glove.txt"):
    return client.get(f"/download/{file}", params={"vectors": item}).content


@pytest.mark.parametrize("text", [LONG, SHORT], ids=["long", "short"])
def test_an_upload_at_the_labs_defaults_gives_the_bytes_of_train(client, tmp_path, text):
    settings = widget_settings(client.get("/lab", params={"corpus": add_text(client, text)}))
    assert settings["recipe"] == "best"
    (tmp_path / "text.txt").write_text(text)
    glovelab.train(tmp_path / "text.txt", out=tmp_path / "out", also=["word2vec-binary"])
    item = keep(client, **settings)
    assert download(client, item) == (tmp_path / "out" / "vectors.txt").read_bytes()
    assert download(client, item, "word2vec.bin") == (tmp_path / "out" / "word2vec.bin").read_bytes()


def test_a_long_text_takes_the_defaults_of_train_here_too(client, api, tmp_path, monkeypatch):
    monkeypatch.setattr(hyperparameters, "LONG_TEXT_WORDS", 11_000)
    corpus = add_text(client, text := zipf_text(11_000, 200))
    glovelab.train(text=text, out=(out := tmp_path / "out"))
    item = keep(client, corpus=corpus, recipe="best")
    assert download(client, item) == (out / "vectors.txt").read_bytes()
    assert api("fit", corpus=corpus, recipe="best")["settings"]["side"] == "left"
    assert api("fit", corpus=corpus)["settings"]["side"] == "both"
    assert "You have changed" not in client.get("/lab", params={"corpus": corpus}).text
    assert api("export", vectors=item)["command"].endswith("utf-8")


def test_a_grouped_table_gives_the_bytes_of_train(client, tmp_path):
    rows = [("party", "text"), *(("BA"[k % 2], line) for k, line in enumerate(LONG.splitlines()))]
    (table := tmp_path / "t.csv").write_text(as_csv(rows))
    columns = {"column": "text", "group_by": "party"}
    corpus = client.post("/api/corpora", files={"files": ("t.csv", table.read_bytes())}, data=columns)
    glovelab.train(table, out=tmp_path / "out", **columns)
    item = keep(client, corpus=corpus.json()["id"], recipe="best")
    assert download(client, item) == (tmp_path / "out" / "vectors.txt").read_bytes()


@pytest.mark.parametrize("text", [LONG, SHORT], ids=["long", "short"])
@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(
    "changes", [{}, {"width": 7, "reach": 15, "seed": 3, "split": "sentence", "cap": 10}]
)
def test_the_exported_command_repeats_a_kept_fit(client, api, tmp_path, monkeypatch, text, recipe, changes):
    item = keep(client, corpus=add_text(client, text), recipe=recipe, **changes)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.txt").write_bytes(download(client, item, "corpus.txt"))
    assert cli.run(shlex.split(api("export", vectors=item)["command"])[1:]) == 0
    assert download(client, item) == (tmp_path / "fit" / "vectors.txt").read_bytes()


def test_the_page_reports_the_vectors_and_losses_of_train(client, api):
    losses = []
    vectors = glovelab.train(text=LONG, on_pass=lambda _, loss: losses.append(loss))
    result = api("fit", corpus=add_text(client, LONG), recipe="best")
    assert result["losses"] == losses
    found = [(each["word"], pytest.approx(each["cosine"])) for each in result["neighbours"]]
    assert found == list(vectors.neighbours(result["word"], 5))


def test_the_score_is_that_of_the_finished_vectors(client, api):
    pairs = glovelab.standard_pairs("wordsim-353")
    words = sorted({word.lower() for pair in pairs[:150] for word in pair[:2]})
    respelt = dict(zip(sorted(set(LONG.split())), words * 3, strict=False))
    text = "\n".join(" ".join(respelt[word] for word in line.split()) for line in LONG.splitlines())
    expected = glovelab.score_pairs(glovelab.train(text=text), pairs).spearman
    corpus = add_text(client, text)
    assert api("fit", corpus=corpus, recipe="best")["similarity"] == pytest.approx(expected, abs=1e-4)
    keep(client, corpus=corpus, recipe="best")
    assert f"Word similarity {expected:.3f}".replace("-", "−") in text_of(client.get("/lab/library"))


def test_the_essay_and_the_api_keep_the_papers_recipe(client, api):
    corpus = add_text(client, LONG)
    lab = client.get("/lab", params={"corpus": corpus, "fit.recipe": "best"})
    essay = html.unescape(re.search(r'href="([^"]*)">Read the essay', lab.text)[1])
    for page in essay, f"/walk?corpus={corpus}", f"/lab?corpus={corpus}&recipe=paper":
        assert widget_settings(client.get(page)).items() >= {"recipe": "paper", "reach": "10"}.items()
    paper, best = (api("fit", corpus=corpus, **recipe) for recipe in ({}, {"recipe": "best"}))
    assert paper["settings"]["recipe"] == "paper"
    given = {name: value for name, value in best["settings"].items() if value is not None}
    same_sliders = api("fit", **given | {"recipe": "paper"})
    assert same_sliders["losses"] != best["losses"]


def test_the_page_lists_every_setting_in_which_the_recipes_differ(client):
    rows = re.findall(
        r'<tr data-settings="(.*?)">.*?<td>(.*?)</td>\s*<td>(.*?)</td>', client.get("/lab").text, re.S
    )
    paper, best = (recipe.as_dict() for recipe in RECIPES.values())
    assert best == TUNED.as_dict()
    assert {name for row in rows for name in row[0].split()} == {n for n in best if best[n] != paper[n]}
    assert {("thin", "no", "yes"), ("reach", str(paper["reach"]), str(best["reach"]))} <= set(rows)


def test_the_page_says_what_was_changed_even_before_the_job_is_started(client, configure):
    query = {"corpus": add_text(client, LONG)}
    assert "You have changed" not in client.get("/lab", params=query | {"reach": 5}).text
    configure(request_seconds=0.001)
    page = client.get("/lab", params=query | {"min_count": 2, "passes": 400})
    assert "You have changed the recipe: min count 2, epochs 400." in text_of(page)
    assert "Start it when" in page.text and "Explore these vectors" not in page.text


def test_a_short_text_is_told_that_the_recipes_are_the_same(client, api):
    assert api("fit", recipe="best")["losses"] == api("fit", recipe="paper")["losses"]
    assert "both recipes are the same" in client.get("/lab").text
    assert (
        "both recipes are the same" not in client.get("/lab", params={"corpus": add_text(client, LONG)}).text
    )


@pytest.mark.parametrize(
    ("recipe", "limit", "said"),
    [
        ("best", {"job_mb": 100}, "GLOVELAB_JOB_MB"),
        *((each, {"cells": 99}, "GLOVELAB_CELLS") for each in RECIPES),
    ],
)
def test_a_job_that_would_pass_a_limit_is_refused_and_not_offered(client, configure, recipe, limit, said):
    query = {"corpus": add_text(client, LONG), "recipe": recipe, "passes": 400}
    configure(request_seconds=0.001, **limit)
    reply = client.get("/api/fit", params=query)
    assert reply.status_code == 422 and said in reply.json()["detail"]


def test_a_read_only_lab_starts_at_the_recipe_that_it_can_explore(client, configure):
    corpus = add_text(client, LONG)
    configure(read_only=True)
    page = client.get("/lab", params={"corpus": corpus})
    assert widget_settings(page)["recipe"] == "paper" and "vectors=fit" in page.text
    assert "cannot keep this fit" in client.get("/lab", params={"corpus": corpus, "fit.recipe": "best"}).text
    assert client.post("/lab/fits", data={"settings": f"corpus={corpus}"}).status_code == 403

"""What must work wherever GloveLab installs. These tests need no browser, gensim or python-crfsuite."""

import json
import os
import subprocess
import sys
from html import unescape

import pytest

import glovelab
from glovelab.cli import run
from glovelab.errors import GloveLabError
from glovelab.optional_packages import is_installed
from glovelab.render.contents import PARTS
from glovelab.widgets import widgets
from glovelab.widgets.relatives.contest_widget import ContestResult
from tests.server import APP, Server, connect, eventually
from tests.text_samples import TOY

pytestmark = pytest.mark.slow

NO_GENSIM = "needs gensim, which is not installed. To get it, install GloveLab on Python 3.13"
NO_CRFSUITE = "needs python-crfsuite, which is not installed. To get it, install GloveLab on Python 3.12"


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """The environment of a process, and of its children, that cannot import the optional packages."""
    folder = tmp_path_factory.mktemp("bare")
    (folder / "sitecustomize.py").write_text(
        "import sys\nsys.modules.update(gensim=None, pycrfsuite=None, plotly=None)"
    )
    return {"PYTHONPATH": os.pathsep.join([str(folder), str(APP)])}


@pytest.fixture(scope="module")
def server(bare, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served"), env=bare) as running:
        yield running


@pytest.fixture
def reader(server):
    with connect(server.url) as client:
        yield client


def run_job(reader, widget, **settings):
    """Run a job to its end, and return the widget's JSON."""
    job = reader.post("/api/jobs", json={"widget": widget, "settings": settings}).headers["location"]
    eventually(lambda: reader.get(job).json()["state"] not in ("queued", "running"))
    assert reader.get(job).json()["message"] is None
    return reader.get(f"/api/{widget}", params=settings).json()


def test_only_the_widgets_that_need_a_missing_package_refuse(reader):
    replies = {name: reader.get(f"/api/{name}") for name in widgets()}
    refusals = {name: reply.json()["detail"] for name, reply in replies.items() if reply.status_code != 200}
    assert list(refusals) == ["entities", "predictors"]
    assert NO_GENSIM in refusals["predictors"] and NO_CRFSUITE in refusals["entities"]


def test_every_page_is_served_and_one_asks_for_gensim(reader):
    pages = {part.path: reader.get(part.path) for part in PARTS.values()}
    assert {page.status_code for page in pages.values()} == {200}
    assert [path for path, page in pages.items() if NO_GENSIM in unescape(page.text)] == ["/relatives"]


def test_no_job_is_offered_that_needs_gensim(reader):
    reply = reader.get("/api/predictors?corpus=wikipedia&passes=100")
    assert reply.status_code == 422 and NO_GENSIM in reply.json()["detail"]


def test_simlex_says_how_to_fetch_it(reader):
    assert reader.get("/api/similarity?pairs=simlex-999").json()["fetch"] == "glovelab fetch simlex-999"


def test_a_rerun_of_the_contest_lacks_only_skip_gram_and_cbow(reader, server, configure, client):
    """Its job imports scipy, which hangs on Windows if another thread is reading standard input."""
    entries = run_job(reader, "contest", source="corpus")["entries"]
    assert {each["family"] for each in entries if NO_GENSIM in (each["reason"] or "")} == {
        "skip-gram",
        "CBOW",
    }
    assert {each["family"] for each in entries if each["marks"]} == {"GloVe", "SVD"}
    assert "skip-gram" in reader.get("/quality?contest.source=corpus").raise_for_status().text

    configure(data_dir=server.data_dir)
    assert client.get("/api/contest?source=corpus").status_code == (409 if is_installed("gensim") else 200)


def test_a_trial_that_could_not_run_is_not_called_chosen(api):
    result = ContestResult.model_validate(api("contest"))
    assert any(map(result.is_best_trial, result.trials))
    trials = [each.model_copy(update={"marks": {}, "reason": NO_GENSIM}) for each in result.trials]
    assert not any(map(result.model_copy(update={"trials": trials}).is_best_trial, trials))


def test_train_and_evaluate_run(bare, tmp_path):
    def command(line):
        arguments = [sys.executable, "-m", "glovelab", *line.split()]
        return subprocess.check_output(arguments, cwd=tmp_path, env=os.environ | bare)

    (tmp_path / "toy.txt").write_text(TOY)
    command("train toy.txt --out toy --width 4")
    assert glovelab.read_vectors(tmp_path / "toy")["moon"].shape == (4,)
    scores = json.loads(command("evaluate english --json"))
    assert scores["analogies"]["overall"]["total"] == 19_544
    assert {name: round(each["spearman"], 3) for name, each in scores["similarity"].items()} == {
        "wordsim-353": 0.726
    }


def test_to_gensim_names_the_way_out(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(GloveLabError, match=f"to_gensim {NO_GENSIM}"):
        glovelab.english_vectors().to_gensim()


def test_the_contest_command_leaves_skip_gram_and_cbow_for_later(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gensim", None)
    (text := tmp_path / "toy.txt").write_text(TOY)
    out = tmp_path / "contest.json"
    assert run(["contest", str(text), "--out", str(out), "--only", "contest", "--min-count", "1"]) == 1
    assert NO_GENSIM in capsys.readouterr().err
    made = {each["entrant"].partition("-")[0] for each in json.loads(out.read_bytes())["runs"]}
    assert made == {"glove", "svd"}

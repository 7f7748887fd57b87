"""The downloads are run as a reader would run them: in another process, with no GloveLab to import."""

import ast
import inspect
import re
import subprocess
import sys

import nbformat
import pytest

from glovelab.teaching.take_home import plain, programs

AWKWARD = (
    'He said """stop""" and '
    "'''went''' \\ home.\r\nDon’t go, Dr. Zoë!\u2028\")\nprint(1) # he said\n\ngo home\\"
)
BLANKS = ("count", "weight", "update")


@pytest.fixture
def code(client):
    def download(name, **settings):
        reply = client.get(f"/take-home/{name}", params=settings)
        assert reply.status_code == 200 and name in reply.headers["content-disposition"]
        if name.endswith(".py"):
            return reply.text
        notebook = nbformat.reads(reply.text, nbformat.NO_CONVERT)
        nbformat.validate(notebook)
        return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")

    return download


@pytest.fixture
def run(tmp_path):
    def python(source):
        assert "import glovelab" not in source and "from glovelab" not in source
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        command = [sys.executable, "-I", "-X", "utf8", tmp_path / "mine.py"]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    return python


def printed(result):
    assert result.returncode == 0, result.stderr
    return dict(line.split(": ", 1) for line in result.stdout.splitlines())


def filled_in(source):
    nodes = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    blanks = {node.name: ast.get_source_segment(source, node) for node in nodes}
    for name in BLANKS:
        assert blanks[name].endswith("raise NotImplementedError")
        source = source.replace(blanks[name], inspect.getsource(getattr(plain, name)).rstrip())
    return source


@pytest.mark.parametrize("name", ["glove.py", "glove.ipynb"])
def test_it_prints_the_figures_of_the_essay(code, run, figures, name):
    found, fit = printed(run(code(name))), figures["fit_by_rule"]["accumulating"]
    assert (found["Words"], found["Filled cells"], found["Sum of counts"]) == ("216", "281", "552")
    labels = {
        "Loss of the first pass": "first_pass",
        "Objective at rest": "at_rest",
        "Separation": "separation",
    }
    for label, key in labels.items():
        assert float(found[label]) == pytest.approx(fit[key], rel=1e-5)


def test_it_holds_the_reader_s_own_topics_and_settings(client, api, code, run):
    topics = {
        "'ice'\n": f"ice is cold and hard. {AWKWARD}",
        'steam"""': "steam is hot. hot steam is thin, thin",
    }
    corpus = client.post("/api/corpora", json={"topics": topics, "shared": ["and"]}).json()["id"]
    settings = {"corpus": corpus, "split": "sentence", "reach": 3, "side": "left", "min_count": 2}
    settings |= {"distance": "uniform", "cap": 2, "alpha": 0.5, "width": 3, "passes": 7, "rate": 0.1}
    settings |= {"seed": 4, "rule": "stanford"}
    found, page = printed(run(code("glove.py", **settings))), api("fit", **settings)
    assert float(found["Objective at rest"]) == pytest.approx(page["at_rest"], rel=1e-5)
    assert float(found["Separation"]) == pytest.approx(page["separation"], rel=1e-5)


def test_typed_text_arrives_unchanged_and_as_data(code):
    [texts] = re.findall(r"^TEXTS = (\{.*?^\})", code("glove.py", text=AWKWARD), re.S | re.M)
    assert ast.literal_eval(texts) == {"text": AWKWARD}


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("homework.py", {}),
        ("homework.ipynb", {"rule": "released"}),
        ("homework.py", {"rule": "stanford", "corpus": "wikipedia", "passes": 2}),
    ],
)
def test_the_homework_fails_when_blank_and_passes_when_filled_in(code, run, name, settings):
    source = code(name, **settings)
    blank = run(source)
    assert blank.returncode == 1 and ": right" not in blank.stdout
    assert "NotImplementedError" in blank.stderr or blank.stdout.count("not written yet") == 3
    found = printed(run(filled_in(source)))
    assert [found[check] for check in (*BLANKS, "fit")] == ["right"] * 4


def test_the_homework_s_checks_catch_the_usual_slips(code, run):
    source = filled_in(code("homework.py"))
    slips = {
        "worth = 1 / d if": "worth = 1 if",
        "min(1.0, (x": "min(9.0, (x",
        "values[at] -=": "values[at] +=",
    }
    for right, wrong in slips.items():
        source = source.replace(right, wrong)
    result = run(source)
    assert result.returncode == 1
    assert [line.split(".")[0] for line in result.stdout.splitlines()] == [
        f"{name}: wrong" for name in BLANKS
    ]


def test_a_large_corpus_says_how_its_fit_differs_and_a_huge_one_is_refused(client, code, monkeypatch):
    assert "order=exact" in code("glove.py", corpus="wikipedia")[:400]
    monkeypatch.setattr(programs, "MOST_TEXT", 1000)
    reply = client.get("/take-home/glove.py?corpus=wikipedia")
    assert reply.status_code == 422 and "glovelab train" in reply.text


@pytest.mark.parametrize(
    ("path", "status"), [("glove.exe", 404), ("glove.py?text=a", 422), ("homework.py?cap=0", 422)]
)
def test_an_impossible_download_is_refused(client, path, status):
    assert client.get(f"/take-home/{path}").status_code == status

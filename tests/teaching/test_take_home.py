"""Tests of the downloads, run as a reader would run them: in another process, without importing GloveLab."""

import ast
import inspect
import os
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure

from glovelab.analysis.projections import pca_projection
from glovelab.teaching.take_home import loss_and_map, plain, programs

AWKWARD_TEXT = (
    'He said """stop""" and '
    "'''went''' \\ home.\r\nDon’t go, Dr. Zoë!\u2028\")\nprint(1) # he said\n\ngo home\\"
)
HOMEWORK_FUNCTIONS = ("count", "weight", "update")


@pytest.fixture
def download(client):
    """Return a function that fetches a script or a notebook, and returns its Python source."""

    def get_source(name, **settings):
        reply = client.get(f"/take-home/{name}", params=settings)
        assert reply.status_code == 200 and name in reply.headers["content-disposition"]
        if name.endswith(".py"):
            return reply.text
        notebook = nbformat.reads(reply.text, nbformat.NO_CONVERT)
        nbformat.validate(notebook)
        return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")

    return get_source


@pytest.fixture
def run(tmp_path):
    """Return a function that runs Python source in isolation, without matplotlib unless it `draws`."""

    def run_source(source, *, draws=False):
        assert "import glovelab" not in source and "from glovelab" not in source
        prelude = "" if draws else "import sys; sys.modules['matplotlib'] = None\n"
        (tmp_path / "mine.py").write_text(prelude + source, encoding="utf-8")
        command = [sys.executable, "-I", "-X", "utf8", tmp_path / "mine.py"]
        env = os.environ | {"MPLBACKEND": "Agg"}
        return subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", check=False
        )

    return run_source


def parse_output(result):
    """Check that a run succeeded, and return its "label: value" lines as a dict."""
    assert result.returncode == 0, result.stderr
    return dict(line.split(": ", 1) for line in result.stdout.splitlines())


def complete_homework(source):
    """Return the homework's source with each stub replaced by the function from `plain`."""
    nodes = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    functions = {node.name: ast.get_source_segment(source, node) for node in nodes}
    for name in HOMEWORK_FUNCTIONS:
        assert functions[name].endswith("raise NotImplementedError")
        source = source.replace(functions[name], inspect.getsource(getattr(plain, name)).rstrip())
    return source


@pytest.mark.parametrize("name", ["glove.py", "glove.ipynb"])
def test_the_download_prints_the_essay_s_numbers(download, run, figures, name):
    output, fit = parse_output(run(download(name))), figures["fit_by_rule"]["accumulating"]
    assert "pip install matplotlib" in output["Figure"]
    assert (output["Tokens"], output["Filled cells"], output["Sum of counts"]) == ("216", "281", "552")
    labels = {
        "Running loss of the first epoch": "first_pass",
        "Final loss": "at_rest",
        "Separation": "separation",
    }
    for label, key in labels.items():
        assert float(output[label]) == pytest.approx(fit[key], rel=1e-5)


def test_the_download_uses_the_reader_s_topics_and_settings(client, api, download, run):
    topics = {
        "'ice'\n": f"ice is cold and hard. {AWKWARD_TEXT}",
        'steam"""': "steam is hot. hot steam is thin, thin",
    }
    corpus = client.post("/api/corpora", json={"topics": topics, "shared": ["and"]}).json()["id"]
    settings = {"corpus": corpus, "split": "sentence", "reach": 3, "side": "left", "min_count": 2}
    settings |= {"distance": "uniform", "cap": 2, "alpha": 0.5, "width": 3, "passes": 7, "rate": 0.1}
    settings |= {"seed": 4, "rule": "stanford"}
    output, page = parse_output(run(download("glove.py", **settings))), api("fit", **settings)
    assert float(output["Final loss"]) == pytest.approx(page["at_rest"], rel=1e-5)
    assert float(output["Separation"]) == pytest.approx(page["separation"], rel=1e-5)


def test_typed_text_arrives_unchanged_and_as_data(download):
    [texts] = re.findall(r"^TEXTS = (\{.*?^\})", download("glove.py", text=AWKWARD_TEXT), re.S | re.M)
    assert ast.literal_eval(texts) == {"text": AWKWARD_TEXT}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("homework.py", {}),
        ("homework.ipynb", {"rule": "released"}),
        ("homework.py", {"rule": "stanford", "corpus": "wikipedia", "passes": 2}),
    ],
)
def test_the_homework_fails_when_blank_and_passes_when_filled_in(download, run, name, settings):
    source = download(name, **settings)
    blank = run(source)
    assert blank.returncode == 1 and ": right" not in blank.stdout
    assert "NotImplementedError" in blank.stderr or blank.stdout.count("not written yet") == 3
    output = parse_output(run(complete_homework(source)))
    assert [output[check] for check in (*HOMEWORK_FUNCTIONS, "fit")] == ["right"] * 4


@pytest.mark.slow
def test_the_homework_draws_the_page_s_loss_curve_and_every_word(download, run, tmp_path, figures):
    report = """
import matplotlib.pyplot as plt
curve, word_map = plt.gcf().axes
print("Curve:", *curve.lines[0].get_ydata())
print("Words:", *(text.get_text() for text in word_map.texts))
print("Key:", *(text.get_text() for text in word_map.get_legend().texts))
"""
    output = parse_output(run(complete_homework(download("homework.py")) + report, draws=True))
    curve = [float(loss) for loss in output["Curve"].split()]
    assert len(curve) == 25
    assert curve[0] == pytest.approx(figures["fit_by_rule"]["accumulating"]["first_pass"], rel=1e-5)
    assert len(set(output["Words"].split())) == 37 and output["Key"] == "cooking astronomy"
    assert (tmp_path / "loss-and-map.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_figure_that_cannot_be_saved_does_not_fail_the_homework(download, run, tmp_path):
    (tmp_path / "loss-and-map.png").mkdir()
    output = parse_output(run(complete_homework(download("homework.py")), draws=True))
    assert output["Figure"].startswith("not saved") and output["fit"] == "right"


@pytest.mark.parametrize("width", [1, 2, 8])
def test_the_map_is_the_engine_s_projection_and_no_word_covers_another(width):
    vectors = np.random.default_rng(0).normal(size=(30, width))
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert loss_and_map.flatten(unit) == pytest.approx(pca_projection(unit).points)
    figure = Figure(figsize=(7.2, 6), constrained_layout=True)
    axes = figure.subplots()
    loss_and_map.draw_map(axes, [f"word{k}" for k in range(30)], unit, {r"$\x$": {"word1"}, "_b": {"word2"}})
    figure.draw_without_rendering()
    boxes = [text.get_window_extent().padded(-1) for text in axes.texts]
    assert [box.count_overlaps(boxes) for box in boxes] == [1] * 30
    assert len(axes.get_legend().texts) == 2


def test_the_homework_s_checks_catch_common_mistakes(download, run):
    source = complete_homework(download("homework.py"))
    mistakes = {
        "amount = 1 / d if": "amount = 1 if",
        "min(1.0, (x": "min(9.0, (x",
        "values[at] -=": "values[at] +=",
    }
    for right, wrong in mistakes.items():
        source = source.replace(right, wrong)
    result = run(source)
    assert result.returncode == 1
    assert [line.split(".")[0] for line in result.stdout.splitlines()] == [
        f"{name}: wrong" for name in HOMEWORK_FUNCTIONS
    ]


def test_a_large_corpus_says_how_its_fit_differs_and_a_huge_one_is_refused(client, download, monkeypatch):
    assert "order=exact" in download("glove.py", corpus="wikipedia")[:400]
    monkeypatch.setattr(programs, "MAX_TEXT_BYTES", 1000)
    reply = client.get("/take-home/glove.py?corpus=wikipedia")
    assert reply.status_code == 422 and "glovelab train" in reply.text


@pytest.mark.parametrize(
    ("path", "status"), [("glove.exe", 404), ("glove.py?text=a", 422), ("homework.py?cap=0", 422)]
)
def test_an_impossible_download_is_refused(client, path, status):
    assert client.get(f"/take-home/{path}").status_code == status

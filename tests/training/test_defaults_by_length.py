"""Which of its sets of defaults `train` takes, and for what."""

import json
from dataclasses import replace

import numpy as np
import pytest

import glovelab
from glovelab import cli
from glovelab.contest.experiments import plan
from glovelab.glove import hyperparameters
from glovelab.glove.hyperparameters import LONG_TEXT_WORDS, SMALL_TEXT_WORDS
from glovelab.training.recipe import ESSAY, LONG, PLAIN, START_DEFAULTS, TUNED, make_recipe
from glovelab.usage.usage_settings import usage_recipe
from tests.text_samples import zipf_text


@pytest.mark.parametrize(
    ("length", "usual", "plain"),
    [
        (SMALL_TEXT_WORDS - 1, ESSAY, ESSAY),
        (SMALL_TEXT_WORDS, TUNED, PLAIN),
        (LONG_TEXT_WORDS - 1, TUNED, PLAIN),
        (LONG_TEXT_WORDS, LONG, PLAIN),
    ],
)
def test_the_length_decides_the_defaults(length, usual, plain):
    assert make_recipe({}, plain=False, length=length) == usual
    assert make_recipe({}, plain=True, length=length) == plain


def test_the_contest_enters_the_defaults_for_its_text():
    for words, expected in (LONG_TEXT_WORDS - 1, TUNED), (LONG_TEXT_WORDS, LONG):
        runs = plan("contest", words, [])
        assert [run.method for run in runs if run.entrant == "glove-train"] == [expected]


def test_a_comparison_keeps_both_sides_however_long_its_text():
    assert usage_recipe({}, LONG_TEXT_WORDS) == TUNED


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Run `train` where text.txt counts as a long text, and return the settings that it records."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(hyperparameters, "LONG_TEXT_WORDS", 11_000)
    (tmp_path / "text.txt").write_text(zipf_text(11_000, 200))

    def run(line):
        assert cli.run(["train", *line.split(), "--out", "out"]) == 0
        return json.loads((tmp_path / "out/settings.json").read_text())["settings"]

    return run


def test_a_long_text_is_told_of_the_defaults_that_it_has_not_set(train, capsys):
    assert train("text.txt --reach 3") == replace(LONG, reach=3).as_dict()
    assert "or more, so it takes side left, thin 0.0005," in capsys.readouterr().err


def test_a_counted_folder_is_fitted_as_before(train):
    glovelab.count("text.txt", out="counts")
    assert train("counts") == replace(TUNED, reach=PLAIN.reach, thin=0).as_dict()


def test_a_start_keeps_the_defaults_that_it_was_measured_with(train, capsys):
    glovelab.Vectors(glovelab.train("text.txt", passes=0).words[:3], np.eye(3)).save("start.txt")
    assert train("text.txt --start-from start.txt") == replace(TUNED, width=3, **START_DEFAULTS).as_dict()
    assert "or more" not in capsys.readouterr().err

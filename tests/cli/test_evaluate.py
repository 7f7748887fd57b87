"""`neighbours`, `analogy` and `evaluate`."""

import json
from pathlib import Path

import pytest

from glovelab.cli import run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GLOVELAB_DATA_DIR", str(tmp_path / "data"))
    Path("v.txt").write_text(
        "man 1 0 0\nwoman 1 0.1 0\nking 0 0 1\nqueen 0 0.6 1\nstone -1 0 -1\nman 0 0 0\n"
    )


@pytest.fixture
def run_json(capsys):
    """A function that runs a command line with --json, and returns the parsed output."""

    def run_json(line):
        assert run([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run_json


def test_neighbours(run_json, capsys):
    nearest = {"word": "queen", "cosine": pytest.approx(1 / 1.36**0.5)}
    assert run_json("neighbours v.txt King -n 1") == {"word": "king", "neighbours": [nearest]}
    assert run(["neighbours", "v.txt", "king", "-n", "2"]) == 0
    printed = capsys.readouterr()
    assert printed.out == "queen  0.8575\nman    0.0000\n"
    assert "“man” twice" in printed.err


def test_analogy(run_json):
    assert run_json("analogy v.txt man king woman")["answers"][0]["word"] == "queen"
    assert run_json("analogy v.txt man king woman --no-exclude")["answers"][0]["word"] == "king"


def test_the_built_in_vectors_need_no_file(run_json):
    assert run_json("analogy english man king woman")["answers"][0]["word"] == "queen"


def test_a_words_control_characters_do_not_reach_the_terminal(capsys):
    Path("odd.txt").write_text("a 1 0\nb\x1b[2J 0 1\n")
    assert run(["neighbours", "odd.txt", "a"]) == 0
    assert capsys.readouterr().out.startswith("b\\x1b[2J")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("neighbours v.txt qeen", "Did you mean queen"),
        ("neighbours v.txt stone --commonest 4", "not in the vocabulary"),
        ("neighbours absent.txt king", "absent.txt cannot be read"),
        ("evaluate v.txt --pairs absent.csv", "absent.csv cannot be read"),
        ("evaluate v.txt --pairs rw", "glovelab fetch rw"),
        ("evaluate v.txt --entities wikigold", "glovelab fetch wikigold"),
    ],
)
def test_an_unknown_word_or_missing_file_gets_an_error_message(capsys, line, message):
    assert run(line.split()) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_the_standard_tests_are_the_default(run_json):
    result = run_json("evaluate v.txt")
    overall = result["analogies"]["overall"]
    assert (overall["right"], overall["asked"], overall["total"]) == (2, 2, 19_544)
    assert len(result["analogies"]["sections"]) == 14
    assert {name: each["total"] for name, each in result["similarity"].items()} == {
        "wordsim-353": 353,
        "simlex-999": 999,
    }
    assert run_json("evaluate v.txt --half held-out")["analogies"]["overall"]["total"] < 9_773


def test_your_own_files_replace_the_standard_tests(run_json, capsys):
    Path("q.csv").write_text("a,b,c,answer\nMan,King,Woman,Queen\nman,king,woman,stone\ncat,cats,dog,dogs\n")
    Path("p.csv").write_text("MAN;woman;9,5\nking;queen;8\nking;stone;0\n")
    result = run_json("evaluate v.txt --questions q.csv --pairs p.csv")
    assert result["analogies"]["overall"]["accuracy"] == 0.5
    assert list(result["similarity"]) == ["p.csv"]
    assert result["similarity"]["p.csv"]["spearman"] == pytest.approx(1)
    assert run(["evaluate", "v.txt", "--questions", "q.csv"]) == 0
    last = capsys.readouterr().out.splitlines()[-1]
    assert last.split()[:2] == ["overall", "50.0%"] and last.endswith("2 of 3       67%")


def test_with_no_known_word_it_says_so_and_shows_no_score(capsys):
    Path("other.txt").write_text("eins 1 0\nzwei 0 1\n")
    assert run(["evaluate", "other.txt"]) == 0
    printed = capsys.readouterr().out
    assert "none of the 19,544 questions" in printed and "wordsim-353: No pair" in printed
    assert "nan" not in printed and "0.0" not in printed


def test_entities(run_json, capsys):
    Path("e.conll").write_text("the O\nKing I-PER\nof O\nSpain I-LOC\n\n" * 8)
    result = run_json("evaluate v.txt --entities e.conll")
    assert result["analogies"] is None
    assert (result["entities"]["overall"]["with_vectors"]["f1"], result["entities"]["coverage"]) == (1, 0.5)
    assert run(["evaluate", "v.txt", "--entities", "e.conll"]) == 0
    assert "Trained on 6 runs of sentences" in capsys.readouterr().out

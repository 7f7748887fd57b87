import shlex
import sys
from pathlib import Path

import pytest

from glovelab import cli
from glovelab.contest.baselines import BASELINES
from glovelab.contest.experiments import ExperimentRunner
from glovelab.contest.report import read_report

TEXT = "the king and the queen\nthe man and the woman\nthe boy and the girl\n" * 40


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.txt").write_text(TEXT)


def contest(*flags, text="corpus.txt", out="results.json"):
    return cli.run(["contest", text, "--out", out, *flags])


def test_the_documented_commands_run_every_experiment(capsys):
    page = (Path(__file__).parents[2] / "docs" / "contest.md").read_text("utf-8")
    commands = [line for line in page.splitlines() if line.startswith("glovelab contest corpus.txt")]
    assert commands
    for command in commands:
        assert cli.run(shlex.split(command)[1:]) == 0
    runs = read_report(Path("results.json")).runs
    assert {run.round for run in runs} == {"contest", "width", "reach", "size"}
    contest_runs = [run for run in runs if run.round == "contest"]
    assert {BASELINES[run.entrant].family for run in contest_runs} == {"GloVe", "SVD", "skip-gram", "CBOW"}
    assert all(run.marks["analogies"].asked for run in contest_runs)
    # Windows counts processor time in steps of 16 ms, which is longer than some of these runs.
    assert (any if sys.platform == "win32" else all)(run.seconds > 0 for run in contest_runs)
    assert "Done." in capsys.readouterr().out


def test_a_stopped_contest_keeps_its_finished_runs_and_says_how_to_go_on(capsys, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    assert contest("--only", "size", "--pieces", "1") == 0
    monkeypatch.setattr(ExperimentRunner, "execute", interrupt)
    assert contest("--only", "size") == 130
    assert "Stopped. Run the same command to continue." in capsys.readouterr().err
    assert len(read_report(Path("results.json")).runs) == 1


def test_a_resumed_contest_gives_the_same_scores_as_an_uninterrupted_one(capsys):
    assert contest("--only", "size", "--pieces", "2") == 0
    assert "More is left" in capsys.readouterr().out
    first_runs = read_report(Path("results.json")).runs
    assert contest("--only", "size") == contest("--only", "size", out="once.json") == 0
    resumed, uninterrupted = (read_report(Path(name)).runs for name in ("results.json", "once.json"))
    assert len(first_runs) == 2
    assert resumed[:2] == first_runs
    assert [run.marks for run in resumed] == [run.marks for run in uninterrupted]


@pytest.mark.parametrize(
    ("text", "out", "message"),
    [
        (TEXT + "the king", "results.json", "another text"),
        (TEXT, "corpus.txt", "not a file of contest results"),
        ("", "new.json", "no words"),
        ("a\nb\n" * 9, "new.json", "No pair"),
    ],
    ids=["another text", "another file", "empty", "no pair"],
)
def test_a_refusal_changes_no_file(capsys, text, out, message):
    contest("--only", "size", "--pieces", "1")
    Path("other.txt").write_text(text)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert contest(text="other.txt", out=out) == 1
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_text_s_encoding_can_be_named():
    russian = "король и королева\nмужчина и женщина\n" * 40
    for encoding in "utf-8", "koi8-r":
        Path("corpus.txt").write_text(russian, encoding)
        # The second command continues the first one's results only if it reads the same words.
        assert contest("--only", "size", "--pieces", "1", "--encoding", encoding) == 0
    assert len(read_report(Path("results.json")).runs) == 2


def test_a_text_with_one_word_a_line_can_be_split_by_paragraph():
    Path("corpus.txt").write_text(TEXT.replace(" ", "\n"))
    assert contest("--only", "size", "--pieces", "1") == 1
    assert contest("--only", "size", "--pieces", "1", "--split", "paragraph") == 0

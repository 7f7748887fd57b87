import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from glovelab import cli
from glovelab.errors import GloveLabError


@pytest.fixture
def replace_commands(monkeypatch):
    """A function that replaces all the commands with the given one, under the name `serve`."""

    def replace_commands(function):
        app = typer.Typer()
        app.callback()(lambda: None)
        app.command("serve")(function)
        monkeypatch.setattr(cli, "build_app", lambda: app)

    return replace_commands


def test_with_no_command_it_serves(replace_commands):
    ports = []

    def serve(port: int = 1):
        ports.append(port)

    replace_commands(serve)
    assert (cli.run([]), cli.run(["--port", "2"]), ports) == (0, 0, [1, 2])


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (GloveLabError("Two\nlines."), 1, "Two lines."),
        (FileNotFoundError(errno.ENOENT, "No such file", "a.txt"), 1, "a.txt: No such file."),
        (OSError(errno.ENOSPC, "No space left on device"), 1, "No space left on device."),
        (MemoryError(), 1, "There is not enough memory for this."),
        (KeyboardInterrupt(), 130, "Stopped."),
    ],
)
def test_a_failure_is_one_plain_line(replace_commands, capsys, error, status, line):
    def serve():
        raise error

    replace_commands(serve)
    assert cli.run([]) == status
    assert capsys.readouterr() == ("", f"glovelab: {line}\n")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("neighbors v.txt king", "neighbours"),
        ("neighbours v.txt king --jsno", "--jsno"),
        ("neighbours v.txt", "WORD"),
        ("neighbours v.txt king --count 0", "--count"),
    ],
)
def test_a_wrong_command_line_is_one_plain_line(capsys, arguments, named):
    assert cli.run(arguments.split()) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert named in line


def test_version(capsys):
    assert cli.run(["--version"]) == 0
    assert capsys.readouterr().out.startswith("glovelab 0.")


def test_help_lists_every_command_without_loading_anything_heavy():
    script = "import sys; from glovelab.cli import run; run(['--help']); print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": str(Path(cli.__file__).parents[2])}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, encoding="utf-8")
    assert {"serve", "train", "count", "neighbours", "analogy", "evaluate", "fetch"} <= set(printed.split())
    assert not {"numba", "scipy", "gensim", "fastapi", "plotly"} & set(printed.splitlines()[-1].split())

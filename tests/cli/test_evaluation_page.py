"""The examples and options in docs/evaluation.md match the commands."""

import re
from pathlib import Path

import pytest
import typer

from glovelab.cli import build_app, run
from glovelab.datasets.downloads import DOWNLOADS

PAGE = (Path(__file__).parents[2] / "docs" / "evaluation.md").read_text("utf-8")


@pytest.mark.parametrize("line", re.findall(r"^\$ glovelab (.*)", PAGE, re.MULTILINE))
def test_each_example_runs(line, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("GLOVELAB_DATA_DIR", str(tmp_path))
    assert run(line.split()) == 0
    assert len(capsys.readouterr().out.splitlines()) >= 3


def test_every_option_and_data_set_is_described():
    commands = typer.main.get_command(build_app()).commands
    for name in ("neighbours", "analogy", "evaluate", "fetch"):
        for parameter in commands[name].params:
            flags = [flag for flag in parameter.opts + parameter.secondary_opts if flag.startswith("--")]
            assert not flags or any(f"`{flag}" in PAGE for flag in flags)
    assert all(f"`{name}`" in PAGE or f"`{name.rpartition('.')[2]}`" in PAGE for name in DOWNLOADS)

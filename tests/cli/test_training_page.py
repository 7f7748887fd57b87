"""The examples, options and defaults in docs/training.md match the commands and the Python API."""

import re
from pathlib import Path

import pytest
import typer

import glovelab
from glovelab import api
from glovelab.cli import build_app, run
from glovelab.training.recipe import ESSAY, PLAIN, SETTING_NAMES, TUNED
from tests.text_samples import TOY

PAGE = (Path(__file__).parents[2] / "docs" / "training.md").read_text("utf-8")


def format_default(recipe, name):
    """Return a setting's default in a recipe, formatted as the page and the help show it."""
    value = getattr(recipe, name)
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str("all" if value is None else value)


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.txt").write_text(TOY)
    for line in re.findall(r"^\$ glovelab (.*)", PAGE, re.MULTILINE):
        assert run(line.split()) == 0, line
    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(example, {})
    assert {path.parent.name for path in tmp_path.glob("*/vectors.txt")} == {
        "vectors",
        "long",
        "counts",
        "tiny",
    }


def test_every_default_and_python_name_is_stated():
    for name in SETTING_NAMES:
        defaults = " | ".join(format_default(recipe, name) for recipe in (TUNED, PLAIN, ESSAY))
        assert f"| `--{name.replace('_', '-')}` | {defaults} |" in PAGE
    assert all(f"`{name}" in PAGE for name in glovelab.__all__)


@pytest.mark.parametrize(
    ("command", "options", "recipes"),
    [("train", api.TrainOptions, [TUNED, PLAIN]), ("count", api.CountOptions, [PLAIN])],
)
def test_the_page_the_help_and_the_python_options_agree(command, options, recipes):
    flags = [
        each
        for each in typer.main.get_command(build_app()).commands[command].params
        if each.name != "sources"
    ]
    assert all(f"`{flag.opts[0]}" in PAGE for flag in flags)
    assert {flag.name for flag in flags} - set(options.__annotations__) <= {
        "out",
        "also",
        "resume",
        "quiet",
        "as_json",
    }
    for flag in flags:
        if flag.name in SETTING_NAMES:
            defaults = dict.fromkeys(format_default(recipe, flag.name) for recipe in recipes)
            assert flag.help.endswith(f"({' / '.join(defaults)})")

"""The examples, options and defaults in docs/training.md match the commands."""

import re
from pathlib import Path

import pytest
import typer

from glovelab.cli import build_app, run
from glovelab.cli.setting_flags import flag_name
from glovelab.training.outputs import EXTRA_FORMATS
from glovelab.training.recipe import Recipe
from tests.text_samples import TOY

PAGE = (Path(__file__).parents[2] / "docs" / "training.md").read_text("utf-8")


def flags_of(command):
    return {each.name: each for each in typer.main.get_command(build_app()).commands[command].params}


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus.txt").write_text(TOY)
    for line in re.findall(r"^\$ glovelab (.*)", PAGE, re.MULTILINE):
        assert run(line.split()) == 0, line
    assert {path.parent.name for path in tmp_path.glob("*/vectors.txt")} == {
        "vectors",
        "joined",
        "long",
        "counts",
    }


def test_the_table_of_settings_is_their_declarations():
    """On a failure, the message has the row to paste."""
    for spec in Recipe.specs().values():
        flags = ", ".join(f"`{flag_name(name)}`" for name in (spec.name, *spec.aliases))
        defaults = " | ".join(map(spec.format_default, ("tuned", "long", "plain", "essay")))
        row = f"| {flags} | {defaults} | {spec.help} |"
        assert row in PAGE.splitlines(), row


def test_every_extra_format_is_in_the_help_and_on_the_page():
    also = flags_of("train")["also"]
    for name, extra in EXTRA_FORMATS.items():
        assert name in re.split(r"[ ,]", also.help)
        assert f"`--also {name}`" in PAGE
        assert f"`{extra.file}`" in PAGE


@pytest.mark.parametrize(
    ("command", "reach", "presets"), [("train", "(5 / 15)", ["tuned", "plain"]), ("count", "(15)", ["plain"])]
)
def test_every_flag_is_on_the_page_and_the_help_gives_aliases_and_defaults(command, reach, presets):
    flags = flags_of(command)
    assert all(f"`{flag.opts[0]}" in PAGE for name, flag in flags.items() if name != "sources")
    assert flags["reach"].help.endswith(f"Also --window. {reach}")
    for name in flags.keys() & Recipe.specs().keys():
        defaults = dict.fromkeys(map(Recipe.specs()[name].format_default, presets))
        assert flags[name].help.endswith(f"({' / '.join(defaults)})")

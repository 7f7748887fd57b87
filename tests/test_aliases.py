"""The usual names of the hyperparameters work as flags, as Python keywords and in URLs."""

import json

import pytest

import glovelab
from glovelab import cli
from tests.text_samples import TOY

ALIASES = [
    ("window", "reach", 3), ("x_max", "cap", 7), ("dim", "width", 5), ("vector_size", "width", 5),
    ("epochs", "passes", 4), ("learning_rate", "rate", 0.02),
]  # fmt: skip
each_alias = pytest.mark.parametrize(("alias", "name", "value"), ALIASES)


def flag(name):
    return f"--{name.replace('_', '-')}"


@pytest.fixture
def run(tmp_path):
    (text := tmp_path / "text.txt").write_text(TOY)
    return lambda command, *flags: cli.run(
        [command, str(text), "--out", str(tmp_path / "out"), "--quiet", "--json", *map(str, flags)]
    )


@each_alias
def test_as_a_flag(run, capsys, alias, name, value):
    assert run("train", flag(alias), value, flag(name), value) == 1
    assert f"{flag(name)} and {flag(alias)} are two names" in capsys.readouterr().err
    assert run("train", flag(alias), value) == 0
    assert json.loads(capsys.readouterr().out)["settings"][name] == value


def test_count_takes_the_window(run, capsys, tmp_path):
    assert run("count", "--window", 3) == 0
    assert json.loads(capsys.readouterr().out)["settings"]["reach"] == 3
    counted = glovelab.count(text=TOY, out=tmp_path / "python", window=4)
    assert json.loads((counted / "counted.json").read_bytes())["settings"]["reach"] == 4


@each_alias
def test_as_a_python_keyword(alias, name, value):
    by_alias, by_name, by_default = (
        glovelab.train(text=TOY, **options).matrix.tolist() for options in ({alias: value}, {name: value}, {})
    )
    assert by_alias == by_name != by_default
    with pytest.raises(glovelab.GloveLabError, match=f"{name} and {alias} are two names") as refused:
        glovelab.train(text=TOY, **{name: value, alias: value})
    assert refused.value.setting == name


def test_two_aliases_of_one_setting_are_refused():
    with pytest.raises(glovelab.GloveLabError, match="dim and vector_size are two names"):
        glovelab.train(text=TOY, dim=5, vector_size=5)


@each_alias
@pytest.mark.parametrize(
    "path",
    [
        "/api/fit?", "/embed/fit?", "/download/glove.txt?vectors=fit&", "/take-home/glove.py?",
        "/walk?only=fit&", "/walk?only=fit&fit.",
    ],
)  # fmt: skip
def test_in_a_url(client, path, alias, name, value):
    by_alias, by_name, by_default = (
        client.get(address)
        for address in (f"{path}{alias}={value}", f"{path}{name}={value}", path + "seed=0")
    )
    assert by_alias.status_code == 200
    assert by_alias.text == by_name.text != by_default.text
    prefix = "fit." * path.endswith(".")
    both = client.get(f"{path}{alias}={value}&{prefix}{name}={value}")
    assert (both.status_code, both.json()["setting"]) == (422, prefix + name)
    assert "two names for the same setting" in both.json()["detail"]


def test_a_page_moves_to_the_settings_own_names(client):
    moved = client.get(
        "/weighting?x_max=7&rows.window=3&controls=x_max,alpha&text=a+b", follow_redirects=False
    )
    assert moved.headers["location"] == "?cap=7&rows.reach=3&controls=cap,alpha&text=a+b"


def test_a_page_given_both_names_says_so_and_nothing_else(client):
    page = client.get("/?window=5&reach=3", headers={"Accept": "text/html"})
    assert page.status_code == 422
    assert "window and reach are two names" in page.text and "no setting called" not in page.text


def test_in_a_worksheets_link(client):
    by_alias, by_name, by_default = (
        client.get(f"/worksheets/gift?sheet_seed=a&students=1&{query}").text
        for query in ("window=3", "reach=3", "")
    )
    assert by_alias == by_name != by_default


def test_in_a_job(client):
    by_alias, by_name = (
        client.post("/api/jobs", json={"widget": "fit", "settings": {name: 4}}).json()
        for name in ("epochs", "passes")
    )
    assert (by_alias["id"], by_alias["settings"]["passes"]) == (by_name["id"], "4")


def test_a_large_corpus_keeps_a_setting_given_by_its_alias(api):
    settings = api("corpus", corpus="wikipedia", window=3)["settings"]
    assert (settings["reach"], settings["width"]) == (3, 50)

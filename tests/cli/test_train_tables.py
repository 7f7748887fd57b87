"""`train` and `count` on a table's column and on a tar, from the command line and from Python."""

import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest

import glovelab
from glovelab.cli import run
from glovelab.training import token_file
from tests.table_samples import HEADER, ROWS, TEXTS, as_bytes, as_csv, as_json_lines, as_tar, as_xlsx, as_zip

TABLES = {"a.csv": as_csv(), "a.tsv": as_csv(delimiter="\t"), "a.jsonl": as_json_lines(), "a.xlsx": as_xlsx()}


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in TABLES.items():
        Path(name).write_bytes(as_bytes(content))


def same(first, second):
    return first.words == second.words and np.array_equal(first.matrix, second.matrix)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("column", ["text", 4])
def test_a_column_gives_the_vectors_of_its_texts(name, column):
    assert same(glovelab.train(name, column=column), glovelab.train(text=TEXTS))


@pytest.mark.parametrize(("command", "record"), [("train", "settings.json"), ("count", "counted.json")])
def test_groups_are_reported_and_recorded(command, record, capsys):
    assert run(f"{command} a.xlsx --column text --group-by party --out out".split()) == 0
    assert "Topics: Labour (2 rows, 13 words) and Liberal (2 rows, 12 words)." in capsys.readouterr().err
    assert json.loads(Path("out", record).read_bytes())["table"] == {
        "column": "text",
        "group_by": "party",
        "rows": 4,
        "topics": [{"name": "Labour", "rows": 2, "length": 13}, {"name": "Liberal", "rows": 2, "length": 12}],
    }


def test_no_window_crosses_from_one_row_to_the_next():
    Path("b.csv").write_text("text\na b\nc d\n")
    assert run(["count", "b.csv", "--column", "text", "--split", "paragraph", "--out", "out"]) == 0
    assert json.loads(Path("out/counted.json").read_bytes())["cells"] == 4


@pytest.mark.parametrize(("name", "status"), [("a.csv", 0), ("a.jsonl", 0), ("a.xlsx", 1)])
def test_a_table_without_a_column_has_its_columns_listed(name, status, capsys):
    assert run(["count", name, "--out", "out", "--quiet"]) == status
    printed = capsys.readouterr().err
    assert "“id”, “year”, “party” and “text”" in printed and "--column text" in printed


def test_a_heading_sends_no_command_to_the_terminal(capsys):
    Path("b.csv").write_text("id,\x1b[2Jtext\n1,a b\n2,c d\n")
    assert run(["count", "b.csv", "--column", "body", "--out", "out"]) == 1
    assert run(["count", "b.csv", "--column", "2", "--out", "out"]) == 0
    printed = capsys.readouterr().err
    assert printed.count("\\x1b[2Jtext") == 2 and "\x1b" not in printed


def test_markup_inside_the_column_gets_its_own_notice():
    Path("b.csv").write_text("id,text\n" + "1,A fine film.<br /><br />See it.\n" * 4)
    with pytest.warns(UserWarning, match="The column of text seems to be HTML"):
        glovelab.train("b.csv", column="text")


def test_a_folder_of_tables_is_read_without_its_readme():
    Path("all").mkdir()
    Path("all/1.csv").write_text(as_csv([HEADER, *ROWS[:2]]), "utf-8", newline="")
    Path("all/2.json").write_text(as_json_lines(ROWS[2:]))
    Path("all/README.txt").write_text("Speeches.")
    assert same(glovelab.train("all", column="text"), glovelab.train(text=TEXTS))


@pytest.mark.parametrize(
    ("sources", "options", "setting", "message"),
    [
        (["a.csv"], {"group_by": "party"}, "column", "name its column of text too"),
        (["a.csv"], {"column": "text", "group_by": "side"}, "group_by", "no column “side”"),
        (["a.csv"], {"column": "text", "group_by": 4}, "group_by", "Group by another"),
        (["a.csv"], {"column": "text", "group_by": "id"}, "group_by", "limit of 3 values"),
        (["one.csv"], {"column": "text", "group_by": "party"}, "group_by", "same value there, “Labour”"),
        (["a.csv"], {"column": ["text"]}, "column", "must be a heading or a number"),
        (["a.csv"], {"column": " "}, "column", "must be a heading or a number"),
        ([], {"column": "text", "text": "a b"}, "column", "not for text="),
        (["counts"], {"column": "text"}, "column", "not for a counted matrix"),
    ],
)
def test_a_wrong_request_names_its_setting(sources, options, setting, message, monkeypatch):
    monkeypatch.setattr(token_file, "MAX_TOPICS", 3)
    Path("one.csv").write_text(as_csv([HEADER, *ROWS[::2]]), "utf-8")
    glovelab.count(text="a b", out="counts")
    with pytest.raises(glovelab.GloveLabError, match=message) as caught:
        glovelab.train(*sources, **options)
    assert caught.value.setting == setting


def test_a_run_resumes_only_with_its_own_columns():
    def stop(number, loss):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        glovelab.train("a.csv", column="text", out="out", on_pass=stop)
    with pytest.raises(glovelab.GloveLabError, match="has column text, not party"):
        glovelab.train("a.csv", column="party", out="out", resume=True)
    assert same(glovelab.train("a.csv", out="out", resume=True), glovelab.train(text=TEXTS))
    assert json.loads(Path("out/settings.json").read_bytes())["table"]["rows"] == 4


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_a_tar_is_read_like_a_zip(mode):
    texts = {"b/1.txt": "the moon rises", "a.txt": "the café opens", "c.txt": "the moon rises"}
    Path("a.zip").write_bytes(as_zip(texts))
    entries = {
        "./b": (tarfile.DIRTYPE, ""),
        "./b/1.txt": texts["b/1.txt"],
        "./b/._1.txt": b"\0\5\x16\7",
        "./c.txt": (tarfile.LNKTYPE, "./b/1.txt"),
        "./d.txt": (tarfile.SYMTYPE, "../a.csv"),
        "./a.txt": texts["a.txt"],
    }
    Path("a.tar").write_bytes(as_tar(entries, mode))
    assert same(glovelab.train("a.tar"), glovelab.train("a.zip"))


@pytest.mark.parametrize(("mode", "kept"), [("w", 3000), ("w:gz", -20)])
def test_a_tar_that_is_cut_short_is_refused(mode, kept):
    Path("a.tar").write_bytes(as_tar({"a.txt": "the moon rises " * 1000}, mode)[:kept])
    with pytest.raises(glovelab.GloveLabError, match="cut short"):
        glovelab.train("a.tar")


@pytest.mark.slow
def test_a_tar_of_tables_can_be_piped():
    command = [sys.executable, "-m", "glovelab", "count", "-", "--column", "text", "--out", "out", "--json"]
    done = subprocess.run(command, input=as_tar(TABLES), capture_output=True, check=True)
    assert json.loads(done.stdout)["table"]["rows"] == 16


def test_the_examples_of_the_page_on_tables_run():
    page = (Path(__file__).parents[2] / "docs" / "tables.md").read_text("utf-8")
    Path("a.csv").rename("speeches.csv")
    for line in re.findall(r"^\$ glovelab (.*)", page, re.MULTILINE):
        assert run(line.split()) == 0, line
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert sorted(path.parent.name for path in Path().glob("*/vocab.txt")) == ["counts", "vectors"]

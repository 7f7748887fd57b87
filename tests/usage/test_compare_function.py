"""`glovelab.compare`."""

import csv
import zipfile
from functools import cache

import numpy as np
import pytest

import glovelab
from glovelab.errors import GloveLabError
from glovelab.training import in_memory
from glovelab.training.recipe import SETTING_NAMES
from tests.speech_samples import QUICK, THEMES, speeches, write_table

RED, BLUE = speeches("Red"), speeches("Blue")


@cache
def report():
    return glovelab.compare(RED, BLUE, **QUICK)


def numbers(result):
    return {each.word: (each.distance, each.floor, each.p) for each in result.ranking}


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(in_memory, "fit_in_memory", lambda *_, **__: pytest.fail("It began to train."))


def test_the_word_that_differs_comes_first_with_each_sides_neighbours():
    usage = report().words[0]
    assert (usage.word, usage.difference) == ("freedom", report().ranking[0])
    assert usage.verdict.startswith("Its use differs beyond noise")
    for side, theme, other in (("first", "trade", "second"), ("second", "school", "first")):
        nearest = usage.listed(side)[:5]
        assert {each.neighbour for each in nearest} < set(THEMES[theme].split())
        assert all(each.share == 1 and each.low < each.cosine < each.high for each in nearest)
        elsewhere = usage.by_neighbour(["first", "second"])[nearest[0].neighbour][other]
        assert elsewhere.cosine < nearest[0].low
    assert report().look_up("Liberty").verdict.startswith("No difference beyond noise")


def test_a_word_that_passes_only_alone_says_so():
    found = [report().look_up(each.word) for each in report().ranking if not each.beyond_noise]
    assert {(each.difference.p <= 0.05, "before you looked" in each.verdict) for each in found} == {
        (True, True),
        (False, False),
    }


def test_the_order_of_the_sides_and_the_threads_change_no_number():
    mirrored = glovelab.compare(BLUE, RED, threads=1, **QUICK)
    assert numbers(mirrored) == numbers(report())
    lists = mirrored.words[0].listed("first"), report().words[0].listed("second")
    assert [each.cosine for each in lists[0]] == [each.cosine for each in lists[1]]
    assert numbers(glovelab.compare(RED, BLUE, seed=1, **QUICK)) != numbers(report())


def test_a_table_two_tables_folders_and_zips_give_the_same(tmp_path):
    for party, texts in (("Red", RED), ("Blue", BLUE)):
        write_table(tmp_path / f"{party}.csv", [(party, 16)])
        (tmp_path / party).mkdir()
        with zipfile.ZipFile(tmp_path / f"{party}.zip", "w") as archive:
            for number, text in enumerate(texts):
                (tmp_path / party / f"{number:02}.txt").write_text(text)
                archive.writestr(f"{number:02}.txt", text)
    table = write_table(tmp_path / "all.csv")
    results = [
        glovelab.compare(table, column="text", group_by="party", groups=["red", "BLUE "], **QUICK),
        glovelab.compare(tmp_path / "Red.csv", tmp_path / "Blue.csv", column=4, **QUICK),
        glovelab.compare(tmp_path / "Red", str(tmp_path / "Blue.zip"), **QUICK),
    ]
    assert [each.unit for each in results] == ["row", "row", "file"]
    assert [side.name for side in results[0].sides] == ["Red", "Blue"]
    assert all(numbers(each) == numbers(report()) for each in results)


def test_of_many_groups_the_two_longest_are_compared_with_a_notice(tmp_path):
    table = write_table(tmp_path / "all.csv", [("Red", 7), ("", 9), ("Amber", 5), ("Blue", 6)], sentences=5)
    with pytest.warns(UserWarning) as notices:
        result = glovelab.compare(table, column="text", group_by="party", runs=2)
    assert [side.name for side in result.sides] == ["Blue", "Red"]
    assert "Red (7 rows), Blue (6 rows) and Amber (5 rows)" in str(notices[-1].message)


def test_too_few_rows_fall_back_on_lines_with_a_notice():
    with pytest.warns(UserWarning, match="fewer than 5 texts.*understates the noise"):
        assert glovelab.compare(RED[:2], BLUE[:6], runs=2).unit == "line"


def test_one_text_alone_gets_shares_and_intervals():
    alone = glovelab.compare(RED, words=["freedom", "FREEDOM"], **QUICK)
    [usage] = alone.words
    assert (alone.ranking, usage.difference, len(usage.neighbours), len(usage.passages)) == ([], None, 10, 3)
    assert usage.neighbours[0].share == 1 > usage.neighbours[-1].share
    assert f"{sum(each.share == 1 for each in usage.neighbours)} made the list in every run" in usage.verdict
    assert "Antoniak" in alone.methods and "random splits" not in alone.methods


def test_a_word_without_neighbours_says_so():
    [usage] = glovelab.compare(RED, words="the", min_uses=600, **QUICK).words
    assert usage.neighbours == [] and usage.verdict.startswith("No other word is used often enough")


def test_the_methods_state_every_setting_and_credit_each_step():
    methods = report().methods
    stated = ["window size 5", "10 dimensions", "8 epochs", "random seed 0", "3 times", "20 uses in 5 texts"]
    stated += [f"{name} " for name in set(SETTING_NAMES) - {"reach", "width", "passes", "seed"}]
    stated += [
        "“first” (16 documents, 5,760 words)",
        "999 random splits",
        "5%",
        "Antoniak",
        "Gonen",
        "conText",
    ]
    assert [each for each in stated if each not in methods] == []


def test_every_table_is_written_and_no_text_is_a_formula(tmp_path):
    table = write_table(tmp_path / "all.csv", [("=1+1", 6), ("Blue", 6)], sentences=6)
    result = glovelab.compare(
        table, column="text", group_by="party", words="the", runs=2, out=tmp_path / "out"
    )
    tables = {
        path.stem: list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        for path in (tmp_path / "out").glob("*.csv")
    }
    assert set(tables) == {"ranking", "words", "neighbours", "passages", "sides", "summary"}
    assert [float(row["floor"]) for row in tables["ranking"]] == [each.floor for each in result.ranking]
    assert [float(row["low"]) for row in tables["neighbours"]] == [e.low for e in result.words[0].neighbours]
    assert {(row["word"], row["side"]) for row in tables["passages"]} == {("the", "'=1+1"), ("the", "Blue")}
    assert {"name": "methods", "value": result.methods} in tables["summary"]
    assert (tmp_path / "out" / "methods.txt").read_text("utf-8") == result.methods + "\n"


def test_a_folder_that_holds_anything_is_not_written_to(tmp_path, no_training):
    (tmp_path / "ranking.csv").write_text("mine")
    with pytest.raises(GloveLabError, match="new or empty folder"):
        glovelab.compare(RED, BLUE, out=tmp_path)
    assert (tmp_path / "ranking.csv").read_text() == "mine"


def test_two_sets_of_vectors_get_their_agreement_and_no_floor(tmp_path):
    first = glovelab.train(text=RED[:4], out=tmp_path / "first")
    turned = glovelab.Vectors(first.words, first.matrix @ np.linalg.qr(np.vander(np.arange(8.0)))[0])
    for source in (tmp_path / "first", tmp_path / "first" / "vectors.txt", first):
        result = glovelab.compare(source, turned, words="Freedom")
        assert result.agreement == pytest.approx(1) and result.overlap == 1
        assert [each.in_both_lists for each in result.words[0].neighbours] == [True] * 20
        assert result.note.startswith("No noise floor can be given")


def test_a_table_without_its_column_is_not_taken_for_vectors(tmp_path):
    path = tmp_path / "texts.csv"
    path.write_text(
        "text,id,year\n" + "".join(f"{line},{k},19{k}\n" for k, line in enumerate(RED[0].split("\n")))
    )
    with pytest.warns(UserWarning, match="seems to be a table.*--column text"):
        assert glovelab.compare(path, words="the", runs=2).unit == "line"


VECTORS = glovelab.Vectors(tuple("abcde"), np.eye(5))
TABLE = {"column": "text", "group_by": "party"}


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        ((RED,), {}, "nothing to be compared with"),
        ((RED, BLUE), {"words": "fredom"}, "Did you mean freedom"),
        ((RED, BLUE), {"words": "freedom", "min_uses": 100}, "needs 100 uses in 5 texts.*lower min_uses"),
        ((RED, BLUE), {"min_uses": 10**6}, "No word has 1,000,000 uses"),
        ((RED, BLUE), {"runs": 101}, "runs is 101, but must be from 2 to 100"),
        ((RED, BLUE), {"cap": 3}, "cap is not a setting of compare"),
        ((RED, BLUE), {"plain": True}, "plain is not a setting of compare"),
        ((RED, BLUE), {"window": 0}, "reach is 0"),
        ((RED, BLUE), {"threads": 0}, "threads is 0"),
        ((RED, BLUE), {"memory": "1MB"}, "needs about .* and memory allows 1 MB"),
        ((RED, BLUE), {"column": "text"}, "column is for files"),
        ((RED, BLUE), {"words": 3}, "words is 3"),
        ((RED, [*BLUE, float("nan")]), {}, "Document 17 of second is nan"),
        ((RED[0], BLUE[0]), {}, "must be a path. Give a text as a list of documents"),
        ((3, BLUE), {}, "first is 3"),
        (("absent.txt", BLUE), {}, "no file or folder absent.txt"),
        ((VECTORS, BLUE), {}, "first is a set of vectors, and second is not"),
        ((VECTORS,), {"words": "a"}, "Name a second set"),
        ((VECTORS, VECTORS), {"runs": 3}, "runs is for texts"),
        (("all.csv",), {"group_by": "party"}, "name its column of text"),
        (("all.csv",), {"column": "text", "groups": ["Red", "Blue"]}, "name that too"),
        (("all.csv", "all.csv"), TABLE, "either two texts, or one table"),
        (("all.csv",), TABLE | {"groups": ["Red", "Pink"]}, r"no group “Pink”.*Green \(6 rows\)"),
        (("all.csv",), TABLE | {"groups": ["Red", "red"]}, "Both sides are “Red”"),
        (("all.csv",), TABLE | {"groups": ["Red", "Blue", "Green"]}, "not 3"),
        (("all.csv",), TABLE | {"groups": "Red"}, "nothing to be compared with"),
        (("all.csv",), TABLE | {"groups": ["Red", "Blue"], "memory": "50kB"}, "holds its text in memory"),
        (("all.csv", "all.csv"), {"memory": "100kB"}, "holds its text in memory"),
    ],
)
def test_what_cannot_be_done_is_refused_before_training(
    sources, options, message, tmp_path, monkeypatch, no_training
):
    monkeypatch.chdir(tmp_path)
    write_table(tmp_path / "all.csv", sentences=6)
    with pytest.raises(GloveLabError, match=message):
        glovelab.compare(*sources, **options)

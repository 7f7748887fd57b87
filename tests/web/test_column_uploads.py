"""A table in the lab and the API: its column of text, its groups, and the choice of others."""

import re
from html import unescape

import numpy as np
import pytest

import glovelab
from glovelab.storage import store
from glovelab.storage.corpora import corpus_source
from tests.table_samples import HEADER, ROWS, as_bytes, as_csv, as_json_lines, as_tar, as_xlsx, as_zip

TABLES = {"a.csv": as_csv(), "a.TSV": as_csv(delimiter="\t"), "a.jsonl": as_json_lines(), "a": as_xlsx()}
JSON = {"accept": "application/json"}


@pytest.fixture(autouse=True)
def own_data_folder(configure, tmp_path):
    configure(data_dir=tmp_path / "data")


def send(client, files, route="/api/corpora", **fields):
    parts = [("files", (name, as_bytes(content))) for name, content in files.items()]
    return client.post(route, files=parts, data=fields, headers=JSON)


def id_in(reply):
    assert reply.status_code == 200, reply.text
    return re.search("[0-9a-f]{20}", reply.text)[0]


def choose(client, item, **fields):
    return client.post(f"/lab/items/{item}/columns", data=fields, headers=JSON)


@pytest.fixture
def sizes(api):
    """sizes(id) is the number of words in each topic."""
    return lambda item: {each["topic"]: each["words"] for each in api("corpus", corpus=item)["passages"]}


@pytest.mark.parametrize("name", TABLES)
def test_the_api_takes_a_column_and_groups(client, api, sizes, name):
    item = id_in(send(client, {name: TABLES[name]}, column="text", group_by="party"))
    assert sizes(item) == {"Labour": 13, "Liberal": 12}
    assert api("corpus", corpus=item)["notices"] == []


@pytest.mark.parametrize("name", TABLES)
def test_the_lab_reads_the_longest_column_and_offers_the_others(client, sizes, name):
    item = id_in(send(client, {name: TABLES[name]}, "/lab/upload/corpus"))
    assert sizes(item) == {None: 25}
    page = client.get("/lab", params={"corpus": item}).text
    assert '<option value="text" selected>' in page and '<option value="party">' in page
    assert ">1981</td>" in page and ">Freedom needs schools</td>" in page


def test_the_lab_and_train_fit_the_same_text(client, tmp_path):
    item = id_in(send(client, {"a.csv": as_csv()}, column="text", group_by="party"))
    (tmp_path / "a.csv").write_bytes(as_csv().encode())
    trained = glovelab.train(tmp_path / "a.csv", column="text", group_by="party", thin=0.02)
    exported = glovelab.train(text="".join(corpus_source(item).chunks()), thin=0.02)
    assert np.array_equal(trained.matrix, exported.matrix)


def test_another_choice_replaces_the_upload_and_a_refused_one_loses_nothing(client, sizes):
    first = id_in(send(client, {"a.csv": as_csv()}, "/lab/upload/corpus"))
    assert "Group by another" in choose(client, first, column="text", group_by="text").json()["detail"]
    by_year = id_in(choose(client, first, column="text", group_by="year"))
    assert list(sizes(by_year)) == ["1961", "1981", "1993", "2001"]
    assert store.kind_of(first) is None
    as_prose = id_in(choose(client, by_year, column=""))
    assert sizes(as_prose) == {None: 41}
    assert id_in(choose(client, as_prose, column="4")) == first


def test_a_pasted_table_is_offered_its_columns(client, api, sizes):
    item = id_in(client.post("/api/corpora", json={"text": as_csv(delimiter="\t")}))
    assert "column=text" in api("corpus", corpus=item)["notices"][0]
    assert "Choose the column to read" in client.get("/lab", params={"corpus": item}).text
    assert sizes(id_in(choose(client, item, column="text"))) == {None: 25}


def test_another_encoding_keeps_the_columns(client, api):
    table = as_csv([["кто", "text"], ["а", "щи да каша"], ["б", "хлеб да соль"]]).encode("cp1251")
    item = id_in(send(client, {"a.csv": table}, column="text", group_by="1", encoding="koi8-r"))
    refused = client.post(f"/lab/items/{item}/reread", data={"encoding": "utf-8"}, headers=JSON)
    assert refused.json()["setting"] == "encoding"
    item = id_in(client.post(f"/lab/items/{item}/reread", data={"encoding": "cp1251"}, headers=JSON))
    first = api("corpus", corpus=item)["passages"][0]
    assert (first["topic"], first["opening"]) == ("а", [["щи", "да", "каша"]])


def test_several_tables_are_a_topic_each_unless_they_are_grouped(client, sizes):
    files = {"old.csv": as_csv([HEADER, *ROWS[:2]]), "new.xlsx": as_xlsx([HEADER, *ROWS[2:]])}
    item = id_in(send(client, files, "/lab/upload/corpus"))
    assert sizes(item) == {"old": 18, "new": 7}
    item = id_in(choose(client, item, column="text", group_by="party"))
    assert sizes(item) == {"Labour": 13, "Liberal": 12}
    assert sizes(id_in(choose(client, item, column="text"))) == {"old": 18, "new": 7}


def test_cells_stay_text_and_the_senders_file_name_stays_private(client, api):
    markup = "<img src=x onerror=alert(1)>"
    table = as_csv([[markup, "text"], [markup, "%PDF- a b"], ["=1+1", markup], ["=1+1", ""]])
    item = id_in(send(client, {"secret.csv": table}, column="text", group_by="1"))
    assert api("corpus", corpus=item)["notices"] == ["No text was found in 1 row (at line 4 of the upload)."]
    page = client.get("/lab", params={"corpus": item}).text
    assert markup not in page and markup in unescape(page)
    client.cookies.clear()
    page = client.get("/lab", params={"corpus": item}).text
    assert "secret" not in page and "Use these columns" not in page
    assert choose(client, item, column="1").status_code == 404


@pytest.mark.parametrize(
    ("content", "fields", "limits", "message"),
    [
        (as_xlsx(), {}, {}, "Its columns are “id”, “year”, “party” and “text”"),
        (as_zip({"a.xlsx": as_xlsx()}), {}, {}, "a.xlsx in a is an Excel workbook"),
        (as_csv(), {"group_by": "party"}, {}, "name its column of text too"),
        (as_csv(), {"column": "text", "group_by": "id"}, {"files": 3}, "GLOVELAB_FILES"),
        (as_csv(), {"column": "text"}, {"text_mb": 0.0001}, "GLOVELAB_TEXT_MB"),
        (as_xlsx(), {"column": "text"}, {"text_mb": 0.01}, "GLOVELAB_TEXT_MB"),
        (as_tar({".hidden": bytes(2_000_000), "a.txt": "a b"}), {}, {"text_mb": 1}, "GLOVELAB_TEXT_MB"),
    ],
    ids=range(7),
)
def test_a_refusal_names_the_cause_and_stores_nothing(
    client, configure, tmp_path, content, fields, limits, message
):
    configure(**limits)
    assert message in send(client, {"a": content}, **fields).json()["detail"]
    assert list(tmp_path.glob("data/*/*/t*")) == []


def test_a_workbooks_escaped_emoji_are_read_whole_or_not_at_all(client):
    workbook = as_xlsx([["mood _xD83D__xDE00_", "text"], ["a", "cut short _xD83D_"]])
    page = client.get(
        "/lab", params={"corpus": id_in(send(client, {"a.xlsx": workbook}, column="text"))}
    ).text
    assert ">mood 😀</option>" in page and ">cut short ?</td>" in page


@pytest.mark.parametrize(("table", "offered"), [("text\nthe chef\n", False), (as_csv(), True)], ids=range(2))
def test_grouping_is_suggested_only_if_there_is_another_column(client, table, offered):
    item = id_in(send(client, {"a.csv": table}, column="text"))
    assert ("Group them by another column" in client.get("/lab", params={"corpus": item}).text) == offered


def test_a_long_heading_is_cut_between_words_and_plain_letters_need_no_sample(client):
    item = id_in(
        send(client, {"a.csv": as_csv([["id", "question " * 30], [1, "the chef"]])}, column="question " * 30)
    )
    page = client.get("/lab", params={"corpus": item}).text
    assert f">{'question ' * 7}question…</option>" in page and "<blockquote" not in page


def test_a_tar_of_texts_is_a_corpus(client, api):
    item = id_in(send(client, {"a.tar.gz": as_tar({"b.txt": "the moon", "a.txt": "the chef"})}))
    assert api("corpus", corpus=item)["passages"][0]["opening"] == [["the", "chef"], ["the", "moon"]]

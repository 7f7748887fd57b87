"""A table's column gives the same texts however the table was saved, or an error that names the cause."""

import csv
import gzip
import io
import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glovelab.errors import GloveLabError
from glovelab.formats import text_file
from glovelab.formats.text_column import ColumnReader, RowText
from glovelab.formats.text_groups import group_notices, grouped
from glovelab.formats.text_kinds import misreading
from tests.table_samples import HEADER, ROWS, TEXTS, as_bytes, as_csv, as_json_lines, as_tar, as_xlsx, as_zip

TITLE = [["Speeches", "", "", ""], ["Exported", "2024-01-31"], []]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
R_ROWS = [[f"doc{row[0]}", *row] for row in ROWS]

SAVED_AS = {
    "csv": as_csv(),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "bars": as_csv(delimiter="|"),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL),
    "old Mac line ends": as_csv(lineterminator="\n").replace("\n", "\r"),
    "doubled CR": as_csv(lineterminator="\r\r\n"),
    "BOM": as_csv().encode("utf-8-sig"),
    "UTF-16": as_csv(delimiter="\t").encode("utf-16"),
    "Windows-1252": as_csv(delimiter=";").encode("cp1252"),
    "title rows": as_csv([*TITLE, HEADER, *ROWS], delimiter=";"),
    "a title that is the heading": as_csv([["Text"], HEADER, *ROWS]),
    "sep line": "sep=;\n" + as_csv(delimiter=";"),
    "two rows of headings": as_csv([["About", "", "", "Content"], HEADER, *ROWS]),
    "empty rows": as_csv([HEADER, [], ROWS[0], [""] * 4, [" "], *ROWS[1:], [""] * 4]),
    "other letter case": as_csv([["ID", "Year", " PARTY ", "Text "], *ROWS]),
    "other order": as_csv([row[::-1] for row in (HEADER, *ROWS)]),
    "empty last column": as_csv([[*row, ""] for row in (HEADER, *ROWS)]),
    "pandas": as_csv([["", *HEADER], *([number, *row] for number, row in enumerate(ROWS))]),
    "R": as_csv([HEADER, *R_ROWS], delimiter="\t", doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL),
    "two files joined": as_csv([HEADER, *ROWS[:2]]) + "\ufeff" + as_csv([HEADER, *ROWS[2:]]),
    "gzip": gzip.compress(as_csv().encode()),
    "JSON Lines": as_json_lines(),
    "JSON Lines with a title": "Speeches\r\n" + as_json_lines().replace("}\n", "}\r\n\r\n"),
    "JSON Lines with a comment": "// exported\n" + as_json_lines().replace('"text"', '"Text"', 1),
    "JSON array": json.dumps(RECORDS, indent=1),
    "xlsx": as_xlsx(),
    "xlsx with titles and gaps": as_xlsx([[None, *row] for row in (*TITLE, HEADER, ROWS[0], [], *ROWS[1:])]),
    "xlsx with notes first": as_xlsx(before={"Notes": [["Collected in 2024"]], "Empty": []}),
    "xlsx with a hidden sheet": as_xlsx(before={"Old": [["text"], ["stale"]]}, hidden=["Old"]),
    "zip": as_zip({"b.xlsx": as_xlsx([HEADER, *ROWS[2:]]), "a.csv": as_csv([HEADER, *ROWS[:2]])}),
    "tar": as_tar({"b.json": as_json_lines(ROWS[1:]), "README": "Hi", "a.csv": as_csv([HEADER, ROWS[0]])}),
}


def read(content, column="text", group_by=None):
    """Return the rows that were read, and the notices."""
    reader = ColumnReader(column, group_by)
    rows = list(reader.read(io.BytesIO(as_bytes(content)), "x", lambda size: None))
    reader.require_texts()
    return rows, reader.notices()


def texts(content, column="text"):
    return [row.text for row in read(content, column)[0]]


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_gives_the_same_rows_however_it_was_saved(way):
    assert read(SAVED_AS[way], "text", "party") == ([RowText(row[3], row[2]) for row in ROWS], [])


@pytest.mark.parametrize("way", SAVED_AS)
def test_with_no_name_the_column_with_most_words_is_read(way):
    assert texts(SAVED_AS[way], "") == TEXTS


@pytest.mark.parametrize("way", ["csv", "old Mac line ends", "doubled CR", "JSON array", "JSON Lines"])
def test_a_row_may_lie_across_chunks(way, monkeypatch):
    for size in range(16, 48):
        monkeypatch.setattr(text_file, "_CHUNK_BYTES", size)
        assert texts(SAVED_AS[way]) == TEXTS


cells = st.text('ab ,;|\t\n"\\é', min_size=1, max_size=12).filter(str.strip)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.sampled_from(",;"))
def test_what_pythons_csv_writes_is_read_back(rows, separator):
    content = as_csv([["note", "text"], *rows], delimiter=separator)
    assert texts(content) == [text.strip() for _, text in rows]


@pytest.mark.parametrize(
    ("content", "column", "expected"),
    [
        ('id,text\n1,"Free" is a word\n2, "a, b"\n', "text", ["Free is a word", "a, b"]),
        ('id\ttext\n1\t"Go on\n2\tStop\n3\tHe said "no"\n', "2", ['"Go on', "Stop", 'He said "no"']),
        ('id\ttext\n1\t"Go on\n2\tand stop"\n3\tEnd\n', "text", ['"Go on', 'and stop"', "End"]),
        ('id\ttext\n1\t"One\n\tTwo"\n', "text", ["One\n\tTwo"]),
        ('text\nWell, yes\n"One\nTwo"\nNo; never\n', "text", ["Well, yes", "One\nTwo", "No; never"]),
        ("1,the chef\n2,the moon\n", "2", ["the chef", "the moon"]),
        ("pos,a fine film\nneg,a dull one\npos,good\n", "2", ["a fine film", "a dull one", "good"]),
        ("id,text,2\n1,a,b\n", "text", ["a"]),
        ("id,Speech Text\n1,the chef\n", "speech_text", ["the chef"]),
        ("id,Re\u0301ponse\n1,oui\n", "réponse", ["oui"]),
        ("Text,text\na,b\n", "text", ["b"]),
        ('{"meta": {"text": "a b"}}', "meta.text", ["a b"]),
        ('{"text": ["a", "b"]}\n{"text": ["a b", "c d"]}', "text", ["a b", "a b\nc d"]),
        ('{"text": "cut \\ud83d"}', "text", ["cut ?"]),
        (as_xlsx([["text"], ["a_x000D_\nb"], [datetime(2024, 1, 31)]]), "text", ["a\r\nb", "2024-01-31"]),
        ("id,text\n1," + '"' + "word " * 50_000 + 'end"\n', "text", ["word " * 50_000 + "end"]),
        (" " * 500_000 + "\ntext\na b", "text", ["a b"]),
    ],
    ids=range(17),
)
def test_awkward_cells_are_read_as_they_were_meant(content, column, expected):
    assert texts(content, column) == expected


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (as_csv(), "speech", "no column “speech”. Its columns are “id”, “year”, “party” and “text”."),
        (as_xlsx(), "9", "no column “9”. Its columns are “id”"),
        ("1,the chef\n2,the moon\n", "text", r"column 1 \(1\) and column 2 \(the chef\)"),
        ("id,kind,body\n1,text,a b\n2,text,c d\n", "text", "no column “text”"),
        ("text,id,text\na,1,b\n", "text", "over columns 1 and 3"),
        ("id,text\n1,fine\n2,well, no\n", "text", "line 3: this row has 3 cells.* holds a comma"),
        ('id,text\n1,"never closed\n2,"next"\n', "text", "line 2: a cell opens with a quotation mark"),
        (as_csv().partition("agree")[0], "text", "line 3: a cell opens"),
        ("id,text\n1,a\n" + "," * 20_000, "text", "line 3: this row has over 20,000 cells"),
        ('{"text": "a"}\n\n{"text": "b",}\n', "text", "line 3: this is not a JSON record"),
        (as_json_lines()[:-9], "text", "line 4: this is not a JSON record"),
        ('{"text": "a"}\n"b"\n', "text", "line 2: this is not a record"),
        ('{"text": ' + "[" * 100_000, "text", "line 1: this is not a record"),
        ("id,text\n1,\n", "text", "no rows with text in the column “text”"),
        ("id,text\n1,a\n2,b\0\n", "text", "line 3 holds a NUL"),
        ("", "text", "x is empty"),
        (as_xlsx([]), "text", "no visible sheet"),
        (as_xlsx()[:-40], "text", "damaged"),
        (as_zip({"xl/workbook.xml": "<a"}), "text", "damaged"),
        (as_zip({"README.md": "Hi"}), "text", "no table"),
        (as_zip({"a.zip": as_zip({"a.csv": as_csv()})}), "text", "a.zip in x is a zip"),
        (b"\xd0\xcf\x11\xe0" + bytes(40), "text", r"Excel document.*\.csv"),
        (as_xlsx().replace(b"PK\1\2\x14\3\x14", b"PK\1\2\x14\3\x68"), "text", "damaged.*version"),
    ],
    ids=range(23),
)
def test_a_table_that_cannot_be_read_is_refused_with_the_cause(content, column, message):
    with pytest.raises(GloveLabError, match=message):
        read(content, column)


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("id,text\n1,a\n2,\n3,\n", "No text was found in 2 rows (the first at line 3 of x)."),
        ('{"text": "a"}\n{"text": null}', "No text was found in 1 row (at line 2 of x)."),
        ("id,text\n1,a speech that\ngoes on\n", "must be in quotation marks"),
        (as_xlsx([["text"], ["a" * 32_767]]), "32,767 characters in 1 row"),
        (
            as_xlsx(before={"Raw": [["text"], ["a"]]}),
            "Only the sheet “Raw” was read, but that column is also in",
        ),
    ],
    ids=range(5),
)
def test_missing_text_gets_a_notice(content, notice):
    [given] = read(content)[1]
    assert notice in given


@pytest.mark.parametrize("way", ["csv", "semicolons", "tabs", "title rows", "JSON Lines", "JSON array"])
def test_the_notice_for_a_table_read_as_prose_lists_its_columns(way):
    assert "Its columns are “id”, “year”, “party” and “text”." in misreading(SAVED_AS[way])


@pytest.mark.parametrize("save", [lambda rows: as_csv([HEADER, *rows]), as_json_lines], ids=["csv", "json"])
def test_the_columns_are_listed_when_the_opening_ends_inside_a_long_text(save):
    opening = save([[1, 1961, "Labour", "Freedom, we say.\n" * 8000]] * 3)[:200_000]
    assert "“party” and “text”" in misreading(opening)


def test_groups_are_sorted_and_spellings_of_a_value_are_one(tmp_path):
    values = ["beta", "10", "", "Alpha", "9.0", " alpha.", "ＡＬＰＨＡ", "9", "Alpha", "1.10", "1.1"]
    rows = [RowText(f"é{number}", value) for number, value in enumerate(values)]
    with grouped(rows, tmp_path, lambda count: None) as groups:
        assert [(group.name, "".join(group.texts())) for group in groups] == [
            ("1.1", "é10"),
            ("1.10", "é9"),
            ("9", "é4é7"),
            ("10", "é1"),
            ("Alpha", "é3é5é6é8"),
            ("beta", "é0"),
            ("(blank)", "é2"),
        ]
        blank, respelt = group_notices(groups)
    assert "(blank) has 1 row" in blank and "“alpha.” was taken as another spelling of “Alpha”" in respelt
    assert list(tmp_path.iterdir()) == []

import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from glovelab.errors import GloveLabError
from glovelab.teaching.exercises import by_hand
from glovelab.teaching.gift import escaped
from glovelab.teaching.worksheet import Worksheet, class_list, code_of

TEACHERS = {"sheet_seed": "week three", "students": "Ada\r\n\r\nZoë <O'Neil>", "reach": "3"}
SHEET = Worksheet.from_query


def links(client, **query):
    page = client.get("/worksheets", params=query)
    assert page.status_code == 200
    return {text: html.unescape(href) for href, text in re.findall(r'href="([^"]+)">([^<]+)</a>', page.text)}


def students_link(client):
    return next(href for href in links(client, **TEACHERS).values() if "/worksheet?" in href)


def test_no_two_of_a_large_class_have_the_same_answers():
    sheet = SHEET(TEACHERS)
    keys = {tuple(q.answer for q in sheet.questions(each).values()) for each in class_list("200")}
    assert len(keys) == 200


def test_a_sheet_follows_from_the_seed_the_corpus_and_the_student():
    ada = SHEET(TEACHERS).questions("Ada Byron")
    assert ada == SHEET(TEACHERS).questions("  ada   BYRON ")
    assert SHEET(TEACHERS).questions("07") == SHEET(TEACHERS).questions("7")
    assert ada != SHEET(TEACHERS | {"sheet_seed": "week four"}).questions("Ada Byron")
    own = SHEET(TEACHERS | {"text": "ice is cold and hard\nsteam is hot and thin"}).questions("Ada")
    assert sorted(own["cell"].lines) == ["ice is cold and hard", "steam is hot and thin"]


def test_the_sheets_hold_the_questions_and_only_the_key_the_working(client):
    found = links(client, **TEACHERS)
    sheets, key = (client.get(found[text]).text for text in ("Sheets to print", "Key with the working"))
    assert "Zoë &lt;O&#39;Neil&gt;" in sheets
    for student in "Ada", "Zoë <O'Neil>":
        for question in SHEET(TEACHERS).questions(student).values():
            assert question.prompt in html.unescape(sheets)
            assert question.working in html.unescape(key) and question.working not in html.unescape(sheets)


def test_the_students_link_gives_their_printed_questions_but_not_the_key(client):
    link = students_link(client)
    assert "week" not in link
    page = html.unescape(client.get(f"{link}&student=ada").text)
    for question in SHEET(TEACHERS).questions("Ada").values():
        assert question.prompt in page and question.working not in page
    for path in "key", "gift":
        assert client.get(f"/worksheets/{path}?{urlsplit(link).query}").status_code == 422


def test_an_unreadable_answer_is_sent_back_with_all_that_was_typed(client):
    query = dict(parse_qsl(urlsplit(students_link(client)).query))
    query |= {"student": "4", "answer.cell": "one", "answer.total": "41,5", "download": "1"}
    reply = client.get("/worksheet", params=query)
    assert reply.status_code == 422
    assert all(text in reply.text for text in ("“one” is not one number", 'value="41,5"', "Give your name"))
    reply = client.get("/worksheet", params=query | {"answer.cell": "", "name": 'Zoë "Z"/..'})
    assert reply.headers["content-disposition"].startswith("attachment; filename*=UTF-8''answers-Zo%C3%AB-Z-")
    assert reply.json()["answers"]["total"] == "41,5"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"students": "0"}, "from 1 to 200"),
        ({"students": "201"}, "from 1 to 200"),
        ({"students": "Ada\nada "}, "listed twice"),
        ({"sheet_seed": " "}, "needs a seed"),
        ({"questions": ""}, "at least one question"),
        ({"questions": "cell,backwards"}, "no question called “backwards”"),
        ({"reach": "0"}, "reach cannot be"),
        ({"text": "a b"}, "“Work out a ratio” cannot be set"),
    ],
)
def test_a_form_that_cannot_be_met_says_why_and_keeps_the_rest(client, change, said):
    reply = client.get("/worksheets", params={**TEACHERS, "alpha": "0.55", **change})
    assert reply.status_code == 422 and said in reply.text and 'value="0.55"' in reply.text


def test_a_cut_link_is_refused():
    with pytest.raises(GloveLabError, match="cut short"):
        SHEET({"code": code_of("a")[:-1]})


def test_gift_s_own_characters_are_escaped():
    assert escaped("a~b=c#d{e}f:g\\n\n\nh") == r"a\~b\=c\#d\{e\}f\:g\\n h"


def test_moodle_is_given_the_same_questions_and_would_mark_them_alike(client):
    query = TEACHERS | {"questions": ",".join(by_hand()), "rate": "1e-7"}
    entries = client.get("/worksheets/gift", params=query).text.strip().split("\n\n")
    assert sum(entry.startswith("$CATEGORY: ") for entry in entries) == len(by_hand())
    text = r"((?:\\.|[^~=#{}:\\\n])+)"
    answer = rf"=%(?:100|0)%-?[\d.]+:[\d.]+(?:#{text})?\n"
    shape = rf"::{text}::\[html\]{text}\{{#\n(?P<answers>(?:{answer})+)####{text}\n\}}"
    asked = [SHEET(query).questions(student) for student in class_list(query["students"])]
    questions = [each[name] for name in by_hand() for each in asked]
    for entry, question in zip((e for e in entries if e.startswith("::")), questions, strict=True):
        parts = re.fullmatch(shape, entry)
        assert parts, entry
        assert question.prompt in html.unescape(re.sub(r"\\(.)", r"\1", parts[2]))
        bands = [tuple(map(float, each)) for each in re.findall(r"=%(\d+)%(.*?):([\d.]+)", parts["answers"])]
        assert bands[0][:2] == (100, pytest.approx(question.answer))
        for _, value, _ in bands:
            mark = next(mark for mark, centre, margin in bands if abs(value - centre) <= margin)
            assert (mark == 100) == question.check(f"{value:.12g}").right

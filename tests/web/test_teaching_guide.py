"""The links, examples and reference in docs/teaching.md and /teach match the product."""

import html
import re
import shutil
from pathlib import Path

import pytest
import typer

from glovelab.cli import build_app, run
from glovelab.formats.answers import Answers
from glovelab.teaching.lecture import LECTURE

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs" / "teaching.md").read_text("utf-8")
LOCAL_SERVER = "http://localhost:8000"
LINKS = sorted(set(re.findall(r"\]\((.+?)\)", GUIDE)))


def follow(client, link):
    """Assert that a link and its anchor exist, and return the page's HTML."""
    path, _, anchor = link.partition("#")
    response = client.get(path)
    assert response.status_code == 200, link
    assert not anchor or f'id="{anchor}"' in response.text, link
    return response.text


@pytest.mark.parametrize("link", LINKS)
def test_every_link_of_the_guide_leads_somewhere(client, link):
    if not link.startswith(LOCAL_SERVER):
        assert (ROOT / "docs" / link).is_file()
        return
    link = link.removeprefix(LOCAL_SERVER)
    page = follow(client, link)
    if controls := re.search(r"controls=([\w,]+)", link):
        assert re.findall(r'data-setting="(\w+)"', page) == controls[1].split(",")
    if slides := re.search(r"slides=([\w,]+)", link):
        for number, name in enumerate(slides[1].split(","), 1):
            shown = 'class="stages"' if name == "recap" else f"/api/{name}?"  # only beside a result
            assert shown in follow(client, f"{link}&slide={number}")


def test_every_link_of_the_teachers_page_works_and_keeps_the_settings(client):
    main = client.get("/teach?cap=7.5").text.partition("<main")[2].partition("</main>")[0]
    links = [html.unescape(link) for link in re.findall(r'href="(/[^"]*)"', main)]
    assert len(links) > 20
    for link in links:
        assert "cap=7.5" in link
        follow(client, link)


def section(heading):
    return GUIDE.partition(f"## {heading}")[2].partition("\n## ")[0]


@pytest.mark.parametrize("plan", ["50-minute lecture", "50-minute second lecture", "90-minute lab"])
def test_a_lesson_plan_adds_up_to_its_length(plan):
    assert sum(map(int, re.findall(r"^\| (\d+) \|", section(f"A {plan}"), re.M))) == int(plan[:2])


def test_the_guide_s_lecture_has_the_slides_and_the_minutes_of_the_plan():
    lecture, minutes = section("A 50-minute lecture"), [step.minutes for step in LECTURE.values()]
    assert f"slides={','.join(LECTURE)})" in lecture
    rows = re.findall(r"^\| (\d+) \| (\d+) \w+ (\d+):", lecture, re.M)
    assert len(rows) == 6
    for total, first, last in rows:
        assert sum(minutes[int(first) - 1 : int(last)]) == int(total)


def test_the_reference_for_grade_is_complete(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests" / "stored" / "answers-format-1", tmp_path / "answers")
    monkeypatch.chdir(tmp_path)
    [example] = re.findall(r"^\$ glovelab (.*)", GUIDE, re.M)
    assert run(example.split()) == 0
    columns = Path("marks.csv").read_text("utf-8-sig").splitlines()[0].split(",")
    options = [each.opts[0] for each in typer.main.get_command(build_app()).commands["grade"].params[1:]]
    for name in (*columns[:5], *columns[-2:], *options, *Answers.model_fields):
        assert f"`{name}" in GUIDE

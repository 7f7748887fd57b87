"""A published site, with Python running in the browser and no server but one of files."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from glovelab.render.contents import ESSAY, SCENE_HEADINGS
from tests.browser.harness import drag, export_menu, final_loss, settle, violations, visit
from tests.browser.published import PATH, FileHost, engine_reaches, published_under
from tests.browser.test_every_page import WCAG
from tests.text_samples import TOPICS


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with FileHost(published_under(tmp_path_factory.getbasetemp())) as running:
        yield running


@pytest.fixture(scope="module")
def started(pages, host):
    """A tab whose engine has started. Its pages share that one."""
    page = pages.open(base_url=host.url)
    yield engine_reaches(visit(page, "embed/dot.html"), "ready")
    page.close()


@pytest.fixture
def reader(started, host, no_faults):
    yield started
    started.set_viewport_size({"width": 1280, "height": 900})
    started.emulate_media(color_scheme="light")
    assert not host.missing


def words(html):
    """The words and numbers of a fragment, without its menu of exports."""
    shown = re.sub(r'<div class="tools".*?</details></div>', "", html, flags=re.S)
    return re.sub(r"""<(?:[^>"']|"[^"]*"|'[^']*')*>""", " ", shown).split()


def fetched(page, address):
    return page.evaluate("(address) => fetch(address).then((reply) => reply.text())", address)


def about(result):
    return pytest.approx(result["at_rest"], rel=1e-3)


def saved(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value.suggested_filename, Path(download.value.path()).read_text("utf-8-sig")


@pytest.mark.parametrize("slug", [*(part.slug for part in ESSAY), "explorer"])
def test_each_widget_of_a_page_says_what_the_server_says(reader, host, client, slug):
    html = fetched(visit(reader, "glossary.html"), f"{slug}.html")
    ids = re.findall(r'data-source="([^"]+)"', html)
    assert ids
    for id in ids:
        query = f"reach=3&seed=1&analogies.commonest=2000&only={id}"
        assert words(fetched(reader, f"{slug}.html?{query}")) == words(client.get(f"/{slug}?{query}").text), (
            id
        )
    if slug not in ("relatives", "quality"):
        assert "data-fixed" not in html


@pytest.mark.parametrize("rule", ["accumulating", "released", "stanford"])
def test_the_javascript_kernel_gives_the_servers_losses(reader, api, rule):
    found = json.loads(fetched(visit(reader, "glossary.html"), f"api/fit?rule={rule}&width=20"))
    assert found["losses"] == pytest.approx(api("fit", rule=rule, width=20)["losses"], rel=1e-9)


def test_a_slider_computes_and_the_address_is_the_state(reader, host, api):
    before = final_loss(visit(reader, "playground.html"))
    drag(reader, reader.locator("#fit [data-setting=width] [type=range]"), 0.5)
    width = reader.input_value("#fit--width")
    assert reader.url == f"{host.url}playground.html?width={width}"
    assert final_loss(reader) == about(api("fit", width=width))
    reader.go_back()
    settle(reader)
    assert final_loss(reader) == before

    visit(reader, "playground.html?window=5")
    reader.wait_for_url(f"{host.url}playground.html?reach=5")
    settle(reader)
    assert (reader.input_value("#fit--reach"), final_loss(reader)) == ("5", about(api("fit", reach=5)))
    reader.locator(".onward [rel=next]").click()
    expect(reader.locator("#changed-list")).to_have_text("reach\u00a05")
    assert reader.url == f"{host.url}counting.html?reach=5"


def test_an_address_chooses_the_controls_and_a_refusal_shows_beside_its_control(reader):
    visit(reader, "embed/fit.html?controls=word,alpha")
    assert [each.get_attribute("data-setting") for each in reader.locator(".control").all()] == [
        "word",
        "alpha",
    ]
    reader.locator("#fit--word").fill("")
    reader.locator("#fit--word").press_sequentially("moo")
    expect(reader.locator("#completions")).to_contain_text("moon")
    visit(reader, "playground.html?reach=99")
    expect(reader.locator("#fit--reach-problem")).to_contain_text("reach cannot be “99”")


def test_pasted_topics_are_used_on_other_pages(reader, client, api):
    topics = {"<b>food</b>": TOPICS["cooking"].replace("chef", "बावर्ची"), "sky": TOPICS["astronomy"]}
    visit(reader, "playground.html").get_by_text("Or paste two or more topics").click()
    reader.get_by_role("button", name="Use these topics").click()
    expect(reader.locator("#paste details .problem")).not_to_be_empty()
    for number, (name, text) in enumerate(topics.items()):
        reader.locator("[name=topic]").nth(number).fill(name)
        reader.locator("[name=topic_text]").nth(number).fill(text)
    reader.get_by_role("button", name="Use these topics").click()
    corpus = client.post("/api/corpora", json={"topics": topics}).json()
    reader.wait_for_url(f"**/playground.html?corpus={corpus['id']}#corpus")
    settle(reader)
    assert final_loss(reader) == about(api("fit", corpus=corpus["id"]))
    expect(reader.locator("#changed-list")).to_contain_text("<b>food</b>")
    expect(visit(reader, f"table.html?corpus={corpus['id']}").locator("main")).to_contain_text("बावर्ची")
    expect(visit(reader, "embed/corpus.html").locator("option", has_text="<b>food</b>")).to_have_count(1)


def test_too_long_a_paste_is_refused_and_kept(reader):
    box = visit(reader, "playground.html").locator("#paste [name=text]")
    box.evaluate("box => { box.hidden = true; box.value = 'a b '.repeat(800000); }")
    reader.get_by_role("button", name="Use this text").click()
    expect(reader.locator("#paste .problem").first).to_contain_text("3 MB; for more than a browser can do")
    assert box.evaluate("box => box.value.length") == 3_200_000


def test_the_engine_makes_the_frames_of_a_replay(reader):
    visit(reader, "./?clusters.reach=3").get_by_role("button", name="Replay").click()
    expect(reader.locator(".clusters-progress")).to_contain_text(re.compile(r"update \d{1,3}$"))


def test_an_exercise_follows_the_address_and_checks_an_answer(reader):
    exercise = visit(reader, "table.html").locator(".exercise:has([type=text])").first
    before = exercise.get_attribute("data-fingerprint")
    visit(reader, "table.html?text=a+b+c+a+b+d+e+a")
    exercise.scroll_into_view_if_needed()
    expect(exercise).not_to_have_attribute("data-fingerprint", before)
    exercise.locator("[type=text]").fill("12345")
    exercise.get_by_role("button", name="Check").click()
    expect(exercise.locator(".feedback")).to_contain_text("Not yet.")
    expect(reader.locator(".answer:visible")).to_have_count(0)


def test_exports_and_programs_have_the_readers_settings(reader):
    visit(reader, "embed/table.html?reach=4")
    name, text = saved(reader, export_menu(reader).get_by_role("link", name="JSON"))
    assert (name, json.loads(text)["settings"]["reach"]) == ("table.json", 4)
    name, text = saved(reader, export_menu(reader).locator('[href*=".csv"]').first)
    assert name.endswith(".csv") and text.count("\n") > 1
    visit(reader, "teach.html?text=zebra+yak+zebra+gnu")
    name, text = saved(reader, reader.get_by_role("link", name="glove.py"))
    assert name == "glove.py" and "zebra yak" in text


def test_what_needs_a_server_says_so_in_one_line(reader):
    visit(reader, "playground.html?corpus=wikipedia")
    expect(reader.locator("#fit .notice")).to_contain_text("too much work for a browser")
    fixed = visit(reader, "relatives.html").locator("#predictors")
    expect(fixed.locator(".fixed-note")).to_contain_text("run GloveLab yourself")
    assert fixed.locator(".export").count() and not fixed.locator("input, select, a[data-set]").count()
    assert (
        reader.locator(".answer:visible").count() and not reader.locator(".exercise button:visible").count()
    )


@pytest.mark.parametrize(
    ("file", "width", "theme"),
    [
        ("", 390, "dark"),
        ("table.html?reach=4", 1280, "light"),
        ("explorer.html", 390, "dark"),
        ("lab.html", 390, "light"),
        ("present/weights.html", 1280, "dark"),
    ],
)
def test_a_page_is_accessible_and_fits(reader, file, width, theme):
    reader.set_viewport_size({"width": width, "height": 900})
    reader.emulate_media(color_scheme=theme)
    visit(reader, f"./{file}")
    assert reader.evaluate("document.documentElement.scrollWidth") <= width
    assert not violations(reader, runOnly=WCAG)


def test_a_fixed_figure_is_saved_with_its_printed_settings(reader):
    visit(reader, "embed/factorise.html")
    _, picture = saved(reader, export_menu(reader).get_by_role("button", name="Save the figure as SVG").first)
    assert "Cells: raw counts" in picture


def test_a_glossary_card_leads_to_its_page(reader, host):
    visit(reader, "embed/context.html").locator("a.term", has_text="PCA").click()
    reader.locator(".term-card .deeper a").click()
    assert reader.url == f"{host.url}edges.html#maps"


def test_the_arrow_keys_step_through_the_lecture_with_one_engine(reader, host):
    visit(reader, "teach.html").get_by_role("link", name="Present the tour").click()
    for name, heading in list(SCENE_HEADINGS.items())[:3]:
        reader.wait_for_url(f"{host.url}present/{name}.html")
        settle(engine_reaches(reader, "ready"))
        expect(reader.locator("h1")).to_have_text(heading)
        reader.keyboard.press("ArrowRight")
    assert sum(".wasm" in path for path in host.asked) == 1
    assert all(path.startswith(f"/{PATH}/") for path in host.asked)


def test_the_embed_code_has_the_whole_address(reader, host):
    reader.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(reader, "playground.html?reach=4")
    export_menu(reader.locator("#fit")).get_by_role("button", name="Copy embed code").click()
    expect(reader.locator("#announcer")).to_have_text("Copied")
    code = reader.evaluate("navigator.clipboard.readText()")
    assert f'<iframe src="{host.url}embed/fit.html?' in code and "reach=4" in code

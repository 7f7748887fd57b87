import io
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from glovelab.cli import run
from glovelab.teaching.worksheet import Worksheet, worksheet_code
from tests.browser.harness import drag, export_menu, readout, settle, violations, visit

SHEET = "sheet_seed=a&students=2"
STUDENTS = f"/worksheet?code={worksheet_code('a')}"


def answer(page, name, typed):
    box = page.locator(f"#exercise-{name}").get_by_role("textbox")
    box.fill(typed)
    box.press("Enter")
    return page.locator(f"#exercise-{name} .feedback")


def test_an_answer_is_checked_and_progress_is_kept(page):
    visit(page, "/weighting?alpha=1")
    exercise = page.locator("#exercise-weight")
    expect(exercise).to_contain_text("X = 0.5")
    expect(answer(page, "weight", "1/2")).to_contain_text("did not divide by x_max")
    expect(exercise.locator(".done")).to_be_hidden()
    expect(answer(page, "weight", "0,5%")).to_contain_text("Right.")
    page.reload()
    expect(exercise.locator(".done")).to_be_visible()
    expect(page.locator(".exercises .progress")).to_contain_text("1 of 4 here")
    exercise.get_by_role("button", name="Another").click()
    expect(exercise).not_to_contain_text("X = 0.5")
    expect(exercise.get_by_role("textbox")).to_be_focused()
    page.get_by_role("button", name="Forget it").click()
    expect(exercise.locator(".done")).to_be_hidden()


def test_exercises_follow_the_settings_but_not_during_a_drag(new_page):
    page, asked = new_page(viewport={"width": 1280, "height": 500}), []
    page.on("request", lambda request: "/exercises/" in request.url and asked.append(request.url))
    visit(page, "/weighting")
    expect(answer(page, "place-cap", "6,5")).to_contain_text("Right.")
    drag(page, page.locator("#weighting [data-setting=cap] [type=range]"), 0)
    assert len(asked) == 1
    page.locator("#exercise-weight").scroll_into_view_if_needed()
    expect(page.locator("#exercise-weight")).to_contain_text("at x_max 0.5")
    expect(page.locator("#exercise-place-cap .feedback")).to_contain_text("Right.")
    assert len(asked) == 2


def test_exercises_work_without_scripts(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/weighting?alpha=1")
    expect(answer(page, "weight", "0.005")).to_contain_text("Right.")
    page.get_by_label("It stays the same").check()
    page.get_by_role("button", name="Reveal").click()
    expect(page.locator("#exercise-double-cap .feedback")).to_contain_text("stays at 1.63")


def test_keys_step_through_a_talk_but_a_control_keeps_its_own(page):
    def press(key, slide):
        page.keyboard.press(key)
        expect(page.locator(".slide-number")).to_have_text(slide)
        settle(page)

    visit(page, "/present?slides=weighting,ratio,weighting&controls=reach,first")
    page.get_by_role("slider", name="Reach").focus()
    press("ArrowRight", "1 of 3")
    expect(page.locator("[name=reach]")).to_have_value("3")
    page.keyboard.press("Escape")
    press("ArrowRight", "2 of 3")
    expect(page.locator("[name=reach]")).to_have_value("3")
    page.locator("[name='ratio.first']").focus()
    press("ArrowLeft", "2 of 3")
    drag(page, page.get_by_role("slider", name="Reach"), 1)
    press("PageDown", "3 of 3")
    press("PageUp", "2 of 3")
    page.get_by_role("link", name="Share").click()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    page.locator(".address a").click()
    expect(page.locator(".slide-number")).to_have_text("2 of 3")
    expect(page.locator("[name=reach]")).to_have_value("20")


@pytest.fixture
def course_site(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://localhost:{site.server_port}"
        site.shutdown()


@pytest.mark.parametrize("plain_http", [False, True])
def test_the_copied_embed_code_works_on_another_site(new_page, course_site, tmp_path, plain_http):
    page = new_page()
    if plain_http:
        page.add_init_script("delete Navigator.prototype.clipboard")
    visit(page, f"/weighting?cap={7.5 if plain_http else 9}&controls=cap")
    export_menu(page).get_by_role("button", name="Copy embed code").click()
    expect(page.locator("#announcer")).to_have_text("Copied")
    box = page.locator("#exercise-weight").get_by_role("textbox")
    box.evaluate("box => box.removeAttribute('maxlength')")
    box.press("ControlOrMeta+V")
    head = '<!doctype html><link rel="icon" href="data:,">'
    (tmp_path / "index.html").write_text(head + box.input_value(), encoding="utf-8")

    page.goto(course_site)
    frame = page.frame_locator("iframe")
    expect(readout(frame, "Capped pairs")).to_contain_text("10 of" if plain_http else "2 of")
    expect(frame.locator(".drawing svg").first).to_be_visible()
    frame.locator("[type=range]").press("Home")
    expect(readout(frame, "Capped pairs")).to_contain_text("281 of")


def test_a_student_s_download_is_marked(page, tmp_path, capsys):
    page.goto(STUDENTS)
    page.get_by_label("Name or number").fill("Zoë")
    page.get_by_role("button", name="Show my questions").click()
    page.locator("html[data-live]").wait_for(state="attached")
    page.wait_for_load_state()
    questions = Worksheet.from_query({"sheet_seed": "a"}).questions("Zoë")
    for number, question in enumerate(list(questions.values())[:3], 1):
        page.get_by_label(f"Answer {number}").fill(f"{question.answer:.3g}".replace(".", ","))
    page.goto(page.url)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my answers").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert run(["grade", str(tmp_path)]) == 0
    assert "Zoë,Zoë,3,8," in capsys.readouterr().out


def test_each_printed_sheet_is_one_leaf(page):
    page.goto(f"/worksheets/sheets?{SHEET}")
    page.emulate_media(media="print")
    assert page.pdf(format="A4").count(b"/Type /Page\n") == 4


@pytest.mark.parametrize(
    "path",
    [
        "/present/choose?controls=cap",
        "/present?slides=weighting,fit",
        "/present?slides=weights,recap",
        "/present?slides=weights,recap&slide=2",
        "/present/share?slides=fit",
        f"/worksheets?{SHEET}",
        f"/worksheets/sheets?{SHEET}",
        f"/worksheets/key?{SHEET}",
        f"{STUDENTS}&student=1&answer.cell=x&download=1",
    ],
)
def test_the_teacher_s_pages_pass_axe_and_fit_a_phone(page, path):
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, path)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        assert not violations(page), scheme


def test_enter_moves_to_the_next_answer(new_page):
    page, downloads = new_page(), []
    page.on("download", lambda download: downloads.append(download))
    visit(page, f"{STUDENTS}&questions=cell,weight&student=Ana")
    page.get_by_label("Answer 1").focus()
    for following in (
        page.get_by_label("Answer 2"),
        page.get_by_label("Your name"),
        page.get_by_role("button"),
    ):
        page.keyboard.press("Enter")
        expect(following).to_be_focused()
    assert not downloads
    with page.expect_download():
        page.keyboard.press("Enter")


def test_without_scripts_enter_does_not_send_the_answers(new_page):
    page = new_page(java_script_enabled=False)
    page.goto(f"{STUDENTS}&questions=cell,weight&student=Ana")
    page.get_by_label("Answer 1").fill("1")
    sent = []
    page.on("request", lambda request: sent.append(request.url))
    page.keyboard.press("Enter")
    page.get_by_label("Answer 2").fill("3")
    with page.expect_download():
        page.get_by_role("button", name="Download").click()
    assert len(sent) == 1 and "answer.weight=3" in sent[0]


def test_an_error_goes_when_its_answer_is_corrected(page):
    visit(page, f"{STUDENTS}&questions=cell,weight&student=Ana&answer.cell=x&answer.weight=y&download=1")
    page.get_by_label("Answer 1").fill("1.5")
    expect(page.locator(".problem")).to_contain_text(["Nothing was downloaded", "“y” is not one number"])
    page.get_by_label("Answer 2").fill("2")
    expect(page.locator(".problem, [aria-invalid]")).to_have_count(0)
    page.reload()
    expect(page.get_by_label("Answer 1")).to_have_value("1.5")
    expect(page.locator(".problem, [aria-invalid]")).to_have_count(0)

    visit(page, "/weighting")
    expect(feedback := answer(page, "weight", "x")).to_contain_text("not one number")
    page.locator("#exercise-weight").get_by_role("textbox").fill("1")
    expect(feedback).not_to_contain_text("not one number")


def test_every_printed_page_has_its_student_s_name(page):
    page.goto("/worksheets/sheets?sheet_seed=a&students=Zelda%0A7")
    page.emulate_media(media="print")
    pages = [each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]
    assert [re.findall("Zelda|Sheet 7|Name", text) for text in pages] == (
        [["Zelda"]] * 2 + [["Sheet 7", "Name"]] * 2
    )


def test_slides_are_put_in_order_and_only_their_controls_are_offered(page):
    visit(page, "/present/choose?slides=weighting,table&controls=reach")
    width = page.get_by_role("checkbox", name="Width", exact=True)
    expect(width).to_be_hidden()
    page.locator("[name=slides][value=fit]").check()
    width.check()
    page.locator("[name=slides][value=weighting]").uncheck()
    page.locator("[name=up][value=fit]").click()
    expect(page.locator("[name=up][value=fit]")).to_be_focused()
    page.get_by_role("button", name="Present").click()
    expect(page).to_have_url(re.compile("slides=fit,table&.*controls=reach,width$"))


def test_a_slide_s_text_box_takes_the_place_of_the_corpus_and_says_so(page):
    visit(page, "/present?slides=table&corpus=two-topics&controls=text")
    page.get_by_label("Text", exact=True).fill("ice is cold")
    page.get_by_role("link", name="Use the corpus").click()
    expect(page.get_by_text("uses the typed text")).to_have_count(0)
    expect(page.get_by_label("Text", exact=True)).to_have_value("")

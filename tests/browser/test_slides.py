"""Every slide fits a projector's screen, in type that the back row can read."""

import pytest
from playwright.sync_api import expect

from glovelab.teaching.lecture import LECTURE
from glovelab.widgets import widgets
from tests.browser.hands import pull
from tests.browser.harness import drag, settle, violations, visit

PROJECTOR = {"width": 1280, "height": 720}
SMALLEST_PX = 18
TALK = f"/present?slides={','.join(LECTURE)}"
CASES = ".slide main :is(.ready-cases, .steps, .cloze-choices, .run) a.set"
OVERFLOW = """() => {
  const { scrollWidth, scrollHeight } = document.documentElement;
  return [scrollWidth - innerWidth, scrollHeight - innerHeight];
}"""
# A matrix of 24 or 37 words has no room for larger labels. Indices and exponents are smaller by custom.
SMALL_TEXT = """(smallest) => {
  const exempt = "nav, .unseen, math, sub, sup, option, .is-large .table-counts, #residuals .canvas";
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) {
    const { data, parentElement: element } = walker.currentNode;
    if (!data.trim() || !element.checkVisibility() || element.closest(exempt)) continue;
    const scale = element.getScreenCTM?.() ?? { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(element).fontSize) * Math.hypot(scale.a, scale.b);
    if (size + 0.05 < smallest && !element.matches("tspan[dy]")) found.push(`${data.trim()}: ${size}`);
  }
  return found;
}"""


@pytest.fixture
def projector(page):
    page.set_viewport_size(PROJECTOR)
    return page


def assert_fits(page, label=""):
    page.evaluate("document.fonts.ready")
    settle(page)
    assert page.evaluate(OVERFLOW) == [0, 0], label
    assert page.evaluate(SMALL_TEXT, SMALLEST_PX) == [], label


@pytest.mark.parametrize("name", [name for name in widgets() if name not in LECTURE])
def test_a_widget_fits_its_slide(projector, name):
    assert_fits(visit(projector, f"/present?slides={name}"))


@pytest.mark.parametrize("name", LECTURE)
def test_a_slide_of_the_lecture_fits_in_each_of_its_cases_and_on_other_screens(projector, name):
    assert_fits(visit(projector, f"/present?slides={name}"))
    for number in reversed(range(projector.locator(CASES).count())):
        case = projector.locator(CASES).nth(number)
        label = case.inner_text()
        case.click()
        assert_fits(projector, label)
        expect(projector.locator(".problem:not(:empty)")).to_have_count(0)
    for width, height in (800, 600), (1024, 768), (1280, 620), (1920, 1080):
        projector.set_viewport_size({"width": width, "height": height})
        settle(projector)
        assert projector.evaluate(OVERFLOW) == [0, 0], (width, height)


def test_the_matrix_fits_beside_its_window(projector):
    assert_fits(visit(projector, "/present?slides=table&table.position=2"))
    expect(projector.get_by_role("slider", name="Position of the window")).to_be_visible()


def test_a_clicker_steps_through_the_lecture_and_each_slide_keeps_its_state(projector):
    visit(projector, TALK)
    drag(projector, projector.get_by_role("slider", name="Width"), 0)
    width = projector.locator("[name='clusters.width']").input_value()
    assert width != "8"
    for number in range(2, len(LECTURE) + 1):
        projector.keyboard.press("PageDown")
        expect(projector.locator(".slide-number")).to_have_text(f"{number} of {len(LECTURE)}")
        settle(projector)
    projector.get_by_role("link", name="Vectors").click()
    expect(projector.locator("[name='clusters.width']")).to_have_value(width)


def test_the_arrow_keys_step_again_after_a_drag_or_a_typed_word(projector):
    def step_to(slide):
        settle(projector)
        projector.keyboard.press("ArrowRight")
        expect(projector.locator(".slide-number")).to_have_text(f"{slide} of 4")
        settle(projector)

    visit(projector, "/present?slides=context,dot,clusters,recap")
    drag(projector, projector.get_by_role("slider", name="Layer"), 1)
    step_to(2)
    pull(projector, projector.get_by_role("slider", name="The tip of b"), 40, 0)
    step_to(3)
    projector.get_by_label("Add a word").fill("violin")
    projector.keyboard.press("Enter")
    step_to(4)
    assert all(each in projector.url for each in ("context.layer=6", "dot.b1=", "clusters.guest=violin"))


def test_notes_bring_back_what_a_slide_leaves_out(projector):
    visit(projector, "/present?slides=descent,weights")
    left_out = [
        projector.get_by_text(text) for text in (LECTURE["descent"].ask, "Arrows stop at the edge", "Export")
    ]
    for each in left_out:
        expect(each).to_be_hidden()
    projector.get_by_label("Notes").check()
    for each in left_out:
        expect(each).to_be_visible()
    expect(projector.get_by_role("slider", name="Learning rate")).to_be_in_viewport()
    projector.emulate_media(color_scheme="dark")
    assert not violations(projector)
    projector.get_by_label("Notes").uncheck()
    assert_fits(projector)
    projector.keyboard.press("ArrowRight")
    expect(projector.locator(".slide-number")).to_have_text("2 of 2")


def test_a_taller_result_is_fitted_too(projector):
    visit(projector, "/present?slides=probes")
    probes = projector.get_by_role("textbox", name="Probes")
    type_size = "getComputedStyle(document.querySelector('.slide-lead')).fontSize"
    assert projector.evaluate(type_size) == "24px"
    probes.fill("solid gas water fashion cold hot engine sea")
    probes.press("Enter")
    expect(projector.locator(".probes-row", has_text="cold").first).to_be_visible()
    settle(projector)
    assert projector.evaluate(OVERFLOW) == [0, 0] and projector.evaluate(type_size) != "24px"

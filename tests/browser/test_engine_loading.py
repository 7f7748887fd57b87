"""A published page before its engine has started, and when it cannot."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import final_loss, settle, violations, visit
from tests.browser.published import FileHost, engine_reaches, published_under
from tests.browser.test_every_page import WCAG


@pytest.fixture
def host(tmp_path_factory):
    with FileHost(published_under(tmp_path_factory.getbasetemp())) as running:
        yield running


def test_moves_wait_for_the_engine_and_the_last_is_applied(new_page, host, api):
    host.lets_engine_pass.clear()
    page = visit(new_page(base_url=host.url), "playground.html")
    expect(page.locator("#engine")).to_have_text("Loading Python for the sliders…")
    for width in "3", "50", "16":
        page.locator("#fit--width").fill(width)
        page.keyboard.press("Enter")
    expect(page.locator("#engine")).to_contain_text("Your settings will apply in a moment")
    expect(page.locator("#fit-view")).to_have_css("opacity", "0.5")
    host.lets_engine_pass.set()
    settle(page)
    assert (page.input_value("#fit--width"), final_loss(page)) == (
        "16",
        pytest.approx(api("fit", width=16)["at_rest"], 1e-3),
    )
    expect(page.locator("#engine")).to_be_empty()
    expect(page.locator(".outdated")).to_have_count(0)

    # The vectors come only when they are needed, and a download that fails can be tried again.
    visit(page, "embed/nearby.html")
    assert not any("vectors.npz" in path for path in host.asked)
    host.refused = "vectors.npz"
    page.locator("#nearby--word").fill("paris")
    expect(page.locator(".problem.general")).to_contain_text("could not be downloaded")
    host.refused = None
    page.locator("#nearby--word").fill("violin")
    nearest = api("nearby", word="violin", vectors="encyclopedia")["neighbours"][0]["word"]
    expect(page.locator(".result")).to_contain_text(nearest)


def test_warming_up_leaves_out_the_readers_settings_which_may_take_long(new_page, host):
    host.lets_engine_pass.clear()
    page = new_page(base_url=host.url)
    page.add_init_script(
        "MessagePort.prototype.postMessage = (message) => message.isIdle && (window.idle = message.link)"
    )
    page.goto("embed/weighting.html?corpus=wikipedia")
    assert (
        page.wait_for_function("() => window.idle").json_value()
        == "embed/weighting.html?only=weighting&draft=1"
    )


def test_without_shared_workers_a_pasted_text_outlives_its_page_and_the_engine_is_cached(new_page, host):
    page = new_page(base_url=host.url)
    page.add_init_script("delete window.SharedWorker")
    visit(page, "playground.html").locator("#paste [name=text]").fill("zebra yak gnu\nyak gnu zebra okapi")
    page.get_by_role("button", name="Use this text").click()
    page.wait_for_url("**corpus=*")
    settle(page)
    expect(page.locator("#corpus .result")).to_contain_text("okapi")
    engine = [path for path in host.asked if "/engine/" in path and not path.endswith(".js")]
    assert len(engine) == len(set(engine)) > 4


@pytest.mark.parametrize("refused", ["worker.js", "manifest.json", ".wasm", "packages.zip"])
def test_if_the_engine_cannot_load_the_page_is_the_essay_as_written(new_page, pages, host, refused):
    page = new_page(base_url=host.url)
    page.goto("table.html")
    written = page.locator(".widget .result").all_inner_texts()
    page.close()
    host.refused, page = refused, new_page(base_url=host.url)
    page.goto("table.html?reach=7")
    settle(engine_reaches(page, "failed"))
    assert page.locator(".widget .result").all_inner_texts() == written
    assert "7" not in [box.input_value() for box in page.locator("[name=reach]").all()]
    assert page.locator(".no-engine:visible").count() == len(written) + 1
    assert page.locator(".answer:visible").count() == page.locator(".exercise").count() > 0
    assert not page.locator(
        ".controls :enabled:visible, .exercise :enabled:visible, a[data-set], .outdated"
    ).count()
    assert page.locator("#connection, #engine").all_text_contents() == ["", ""]
    assert refused != ".wasm" or not violations(page, runOnly=WCAG)
    pages.faults[:] = [fault for fault in pages.faults if refused not in fault]


@pytest.mark.parametrize(("file", "grip"), [("dot", ".handle"), ("rotation", ".dial-knob")])
def test_a_drawing_that_was_moved_goes_back_to_its_numbers_and_stays(new_page, host, file, grip):
    host.lets_engine_pass.clear()
    page = visit(new_page(base_url=host.url), f"embed/{file}.html")

    def place():
        """The middle of the grip."""
        box = page.locator(f"{grip} circle:visible").last.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def pull():
        page.mouse.move(*(at := place()))
        page.mouse.down()
        page.mouse.move(at[0] + 60, at[1] + 40, steps=3)
        page.mouse.up()

    first = place()
    pull()
    assert place()[0] != pytest.approx(first[0], abs=5)
    host.refused = "/engine/"
    host.lets_engine_pass.set()
    settle(engine_reaches(page, "failed"))
    assert place()[0] == pytest.approx(first[0], abs=0.1)
    pull()
    assert place()[0] == pytest.approx(first[0], abs=0.1)


def test_without_scripts_the_page_says_that_its_figures_are_fixed(new_page, host):
    page = new_page(base_url=host.url, java_script_enabled=False)
    page.goto("table.html")
    expect(page.locator(".no-engine:visible").first).to_contain_text("Without scripts")
    assert page.locator(".answer:visible").count() and not page.locator("main button:visible").count()

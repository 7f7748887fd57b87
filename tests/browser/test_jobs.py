from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.harness import settle, violations, visit
from tests.job_samples import (
    SHORT_JOB,
    WIDGET,
    endless_job_settings,
    has_ended,
    job_processes,
)
from tests.server import connect, eventually


@pytest.fixture
def server(strict_server):
    return strict_server


@pytest.fixture
def page(new_page):
    """A page on the strict server. The shared tab belongs to the other one."""
    return new_page()


@pytest.fixture
def long_one(server):
    with connect(server.url) as client:
        return endless_job_settings(client)


def address(settings):
    return f"/embed/{WIDGET}?{urlencode(settings)}"


def button(page, name):
    return page.locator(".job").get_by_role("button", name=name, exact=True)


def test_a_job_is_offered_followed_across_a_reload_and_cancelled_by_keyboard(page, server, long_one):
    eventually(lambda: not job_processes(server.process.pid))  # another test's may still be ending
    visit(page, address(long_one))
    expect(page.locator(".job")).to_contain_text("would take about")
    assert not job_processes(server.process.pid)
    button(page, "Start").press("Enter")
    expect(button(page, "Cancel")).to_be_focused()
    curve = page.locator(".job-curve polyline")
    expect(curve).not_to_have_attribute("points", curve.get_attribute("points"))

    page.reload()
    settle(page)
    expect(page.locator(".job")).to_contain_text("left.")
    assert not violations(page)
    (process,) = job_processes(server.process.pid)
    button(page, "Cancel").press("Enter")
    expect(page.locator(".job")).to_contain_text("The job was cancelled.")
    expect(button(page, "Start again")).to_be_focused()
    eventually(lambda: has_ended(process))


def test_killing_the_server_interrupts_its_job_and_keeps_finished_results(page, server, long_one):
    visit(page, address(SHORT_JOB))
    button(page, "Start").click()
    expect(page.locator(".export")).to_be_visible()
    finished = page.request.get(f"/api/{WIDGET}", params=SHORT_JOB).json()

    visit(page, address(long_one | {"seed": 1}))
    button(page, "Start").click()
    expect(page.locator(".job-curve")).to_be_visible()
    (process,) = job_processes(server.process.pid)
    with server.stopped(kill=True):
        expect(page.locator(".job")).to_contain_text("not answering")
        eventually(lambda: has_ended(process))

    expect(page.locator(".job")).to_contain_text("The server stopped before this was done.")
    assert page.request.get(f"/api/{WIDGET}", params=SHORT_JOB).json() == finished
    button(page, "Start again").click()
    button(page, "Cancel").click()
    expect(button(page, "Start again")).to_be_visible()


def test_a_job_needs_no_script(new_page, long_one):
    page = new_page(java_script_enabled=False)
    page.goto(address(long_one | {"seed": 2}))
    button(page, "Start").click()
    expect(button(page, "Cancel")).to_be_visible()
    while not page.locator(".job-curve").count():
        with page.expect_navigation():
            page.get_by_role("link", name="See how far it is").click()
    button(page, "Cancel").click()
    expect(page.locator(".job")).to_contain_text("The job was cancelled.")
    assert "seed=2" in page.url


def test_a_job_stays_in_sight_when_its_settings_move(page, long_one):
    visit(page, address(long_one | {"seed": 3}))
    button(page, "Start").click()
    expect(button(page, "Cancel")).to_be_visible()
    page.locator(f'#{WIDGET} [data-setting="width"] [type=range]').press("ArrowLeft")
    expect(button(page, "Start")).to_be_visible()
    assert page.locator(".job progress").count() == 1
    page.go_back()
    expect(button(page, "Start")).to_be_hidden()
    assert page.locator(".job").count() == 1
    page.go_forward()
    page.reload()
    expect(button(page, "Start")).to_be_visible()
    button(page, "Cancel").click()
    expect(page.locator(".job progress")).to_be_hidden()

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.harness import launch
from tests.server import Server

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def new_page(browser, server):
    """Opens pages, with any of Playwright's context options. A console error or a foreign request fails."""
    contexts, faults = [], []

    def note_console(message):
        # Chromium logs each refusal and each lost connection, which tests provoke on purpose.
        provoked = any(
            sign in message.text for sign in ("status of 4", "status of 503", "net::ERR_", "htmx:")
        )
        if message.type == "error" and not provoked and "Response Status Error Code" not in message.text:
            faults.append(message.text)

    def note_reply(reply):
        if reply.status == 500 or (reply.status >= 400 and "/static/" in reply.url):
            faults.append(f"{reply.status} from {reply.url}")

    def note_request(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname not in (
            "127.0.0.1",
            "localhost",
        ):
            faults.append(f"asked for {request.url}")

    def open_page(**options):
        usual = {
            "base_url": server.url,
            "viewport": {"width": 1280, "height": 900},
            "reduced_motion": "reduce",
        }
        contexts.append(browser.new_context(**usual | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", note_console)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", note_request)
        page.on("response", note_reply)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()

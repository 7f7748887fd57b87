from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.harness import SHELL, firefox_options, launch, system_firefox
from tests.job_samples import SHORT_REQUEST_LIMIT
from tests.server import Server

PATIENCE_MS = 60_000
VIEWPORT = {"width": 1280, "height": 900}
expect.set_options(timeout=PATIENCE_MS)


class Pages:
    """Opens pages, and notes in `faults` their console errors, server errors and foreign requests."""

    def __init__(self, browser, faults):
        self.browser, self.faults = browser, faults

    def open(self, **options):
        """Open a page in a context of its own, which has any of Playwright's options."""
        page = self.browser.new_page(**{"viewport": VIEWPORT, "reduced_motion": "reduce"} | options)
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", self._note_console)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", self._note_request)
        page.on("response", self._note_response)
        return page

    def _note_console(self, message):
        # Chromium logs each refusal and each lost connection, which tests provoke on purpose.
        provoked = ("status of 4", "status of 503", "net::ERR_", "htmx:", "Response Status Error Code")
        # Firefox may lay out an equation of which it has parsed only half.
        harmless = (*provoked, "Incorrect number of children")
        if message.type == "error" and not any(sign in message.text for sign in harmless):
            self.faults.append(message.text)

    def _note_request(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname not in ("127.0.0.1", "localhost"):
            self.faults.append(f"asked for {request.url}")

    def _note_response(self, response):
        if response.status == 500 or (response.status >= 400 and "/static/" in response.url):
            self.faults.append(f"{response.status} from {response.url}")


@pytest.fixture(scope="package")
def driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def pages(driver):
    with launch(driver, SHELL) as browser:
        yield Pages(browser, [])


@pytest.fixture(scope="package")
def firefox_downloads(tmp_path_factory):
    """Where Firefox saves files. Playwright is not told of those that a script makes."""
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="package")
def firefox(driver, pages, firefox_downloads):
    """Opens pages in Firefox. Its faults go in the same list as Chromium's."""
    if not system_firefox():
        pytest.skip("Firefox is not installed")
    options = firefox_options({"ui.prefersReducedMotion": 1})
    with driver.firefox.launch(**options, downloads_path=firefox_downloads) as browser:
        yield Pages(browser, pages.faults)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture(scope="package")
def strict_server(tmp_path_factory):
    """A server on which almost any fit is a job, and 2 MB is the most to upload. A test may restart it."""
    with Server(
        tmp_path_factory.mktemp("strict"), "--limit", "upload_mb=2", env=SHORT_REQUEST_LIMIT
    ) as running:
        yield running


@pytest.fixture(scope="package")
def tab(pages, server):
    return pages.open(base_url=server.url)


@pytest.fixture
def no_faults(pages):
    pages.faults.clear()
    yield
    assert not pages.faults


@pytest.fixture
def page(tab, server, no_faults):
    """The tab that tests share, with no history, cookies or storage, in a wide window and the light theme.

    It keeps its compiled scripts, so a page opens in it for a third of the work that a new one takes. A test
    that adds a listener, a clock or anything else that would outlast it uses `new_page`.
    """
    yield tab
    tab.goto("about:blank")
    tab.set_viewport_size(VIEWPORT)
    tab.emulate_media(media="screen", color_scheme="light")
    tab.context.clear_cookies()
    devtools = tab.context.new_cdp_session(tab)
    devtools.send("Storage.clearDataForOrigin", {"origin": server.url, "storageTypes": "local_storage"})
    devtools.send("Page.resetNavigationHistory")
    devtools.detach()


@pytest.fixture
def new_page(pages, server, no_faults):
    """new_page(**options) opens a page that no other test has used."""
    opened = []

    def open_page(**options):
        opened.append(pages.open(**{"base_url": server.url} | options))
        return opened[-1]

    yield open_page
    for each in opened:
        each.close()

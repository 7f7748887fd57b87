"""Real browsers, for the browser tests and the benchmarks."""

import os
import shutil

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import Error

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SHELL = "chromium-headless-shell"
"""Chromium without its windows, which opens a page for half the work. Benchmarks use the whole browser."""
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
MAC_FIREFOX = "/Applications/Firefox.app/Contents/MacOS/firefox"
OFFLINE = {"network.dns.disabled": True}
"""Keeps Firefox from its makers' services. Our servers are reached by number."""


def first_installed(*names):
    return next(filter(None, map(shutil.which, names)), None)


def system_chromium(*preferred):
    return first_installed(os.environ.get("GLOVELAB_CHROMIUM", ""), *preferred, *NAMES, MAC)


def chromium_options(*preferred):
    return {"executable_path": system_chromium(*preferred), "args": QUIET}


def launch(playwright, *preferred):
    """Start the system's Chromium, trying any `preferred` names first, or else Playwright's own."""
    try:
        return playwright.chromium.launch(**chromium_options(*preferred))
    except Error as error:
        raise RuntimeError(
            "The browser tests need Chromium. Install it (apt install chromium, dnf install chromium or "
            "brew install --cask google-chrome), or set GLOVELAB_CHROMIUM to its path."
        ) from error


def system_firefox():
    return first_installed(os.environ.get("GLOVELAB_FIREFOX", ""), "firefox-esr", "firefox", MAC_FIREFOX)


def firefox_options(preferences=()):
    """Playwright's options for the system's Firefox, which it drives by WebDriver BiDi.

    That protocol cannot emulate media, so the theme and reduced motion are preferences of the whole browser.
    """
    preferences = OFFLINE | dict(preferences)
    return {"channel": "moz-firefox", "executable_path": system_firefox(), "firefox_user_prefs": preferences}


def settle(page):
    """Wait until the script is running, every widget has caught up, and the figures on screen are drawn."""
    page.wait_for_function(
        """() => {
          document.dispatchEvent(new Event("glovelab:catch-up"));
          return document.documentElement?.matches("[data-live]:not([data-busy])");
        }"""
    )
    page.evaluate(
        """async () => {
          const frame = () => new Promise(requestAnimationFrame);
          const blank = (canvas) => {
            const { top, bottom, width } = canvas.getBoundingClientRect();
            const onScreen = width && bottom > 0 && top < innerHeight && canvas.checkVisibility();
            return onScreen && !canvas.querySelector(".main-svg");
          };
          const end = Date.now() + 60000;
          while ([...document.querySelectorAll(".plot > .canvas")].some(blank)) {
            if (Date.now() > end) throw new Error("A figure was never drawn.");
            await frame();
          }
          await frame();
          await frame();
        }"""
    )


def visit(page, address):
    """Go to an address, let the page settle, and return it."""
    page.goto(address)
    settle(page)
    return page


def violations(page, **options):
    """Run axe with these options. Return the id of each broken rule, with the elements that break it."""
    page.evaluate(AXE_SCRIPT)
    return page.evaluate(
        """async (options) => {
          const { violations } = await axe.run({ ...options, resultTypes: ["violations"] });
          const describe = (node) => `${node.html} ${node.failureSummary}`;
          return Object.fromEntries(violations.map(({ id, nodes }) => [id, nodes.map(describe)]));
        }""",
        options,
    )


def drag(page, slider, share, steps=5):
    """Take a slider by its thumb, and pull it to this share of its track in so many moves."""
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    at = slider.evaluate("range => (range.value - range.min) / (range.max - range.min)")
    left, track, y = box["x"] + 8, box["width"] - 16, box["y"] + box["height"] / 2
    page.mouse.move(left + at * track, y)
    page.mouse.down()
    page.mouse.move(left + share * track, y, steps=steps)
    page.mouse.up()
    settle(page)


def export_menu(scope):
    """Open the first menu of exports on a page or in a part of it, and return the menu."""
    menu = scope.locator(".export").first
    menu.locator("summary").click()
    return menu


def more_controls(scope):
    """Open the folded controls of every widget on a page or in a part of it, and return it."""
    scope.locator(".controls .more").evaluate_all("all => all.forEach((each) => (each.open = true))")
    return scope


def readout(scope, label):
    """The number under a readout's label."""
    return scope.locator(f'.readouts > div:has(> dt:text-is("{label}")) > dd').first


def final_loss(page):
    return float(readout(page.locator("#fit"), "Final loss").inner_text().split()[0])

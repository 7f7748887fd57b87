"""A real Chromium, for the browser tests and the benchmarks."""

import os
import shutil

from playwright.sync_api import Error

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"


def system_chromium():
    return next(filter(None, map(shutil.which, (os.environ.get("GLOVELAB_CHROMIUM", ""), *NAMES, MAC))), None)


def launch(playwright):
    """The system's Chromium, or else the one that Playwright installed."""
    try:
        return playwright.chromium.launch(executable_path=system_chromium(), args=QUIET)
    except Error as error:
        raise RuntimeError(
            "The browser tests need Chromium. Install it (apt install chromium, dnf install chromium or "
            "brew install --cask google-chrome), or set GLOVELAB_CHROMIUM to its path."
        ) from error


def settle(page):
    """Wait until the script is running, every widget has caught up, and the figures on screen are drawn."""
    page.evaluate("document.dispatchEvent(new Event('glovelab:catch-up'))")
    page.locator("html[data-live]:not([data-busy])").wait_for(state="attached")
    page.evaluate(
        """async () => {
          const frame = () => new Promise(requestAnimationFrame);
          const blank = (canvas) => {
            const { top, bottom, width } = canvas.getBoundingClientRect();
            return width && bottom > 0 && top < innerHeight && !canvas.querySelector(".main-svg");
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


def drag(page, slider, share):
    """Take a slider by its thumb, and pull it to this share of its track."""
    slider.scroll_into_view_if_needed()
    box = slider.bounding_box()
    at = slider.evaluate("range => (range.value - range.min) / (range.max - range.min)")
    left, track, y = box["x"] + 8, box["width"] - 16, box["y"] + box["height"] / 2
    page.mouse.move(left + at * track, y)
    page.mouse.down()
    page.mouse.move(left + share * track, y, steps=5)
    page.mouse.up()
    settle(page)


def readout(scope, label):
    """The number under a readout's label."""
    return scope.locator(f'.readouts > div:has(> dt:text-is("{label}")) > dd').first

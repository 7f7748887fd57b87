"""Makes sure that there is a browser for the tests: the system's Chromium, or else Playwright's own."""

import subprocess
import sys

from playwright.sync_api import sync_playwright

from tests.browser.harness import SHELL, launch, system_chromium

if __name__ == "__main__":
    if not system_chromium(SHELL):
        subprocess.run(
            [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"], check=False
        )
    with sync_playwright() as playwright:
        try:
            launch(playwright, SHELL).close()
        except RuntimeError as error:
            sys.exit(str(error))

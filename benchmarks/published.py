"""A published site beside the server: the bytes of a first and a later visit, and the tour's sliders.

    python -m benchmarks.published

It needs nginx, Chromium and Firefox. nginx serves the folder, and tells browsers that every file is stale at
once, so a later visit here is like one on another day.
"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import BrowserType, Page, sync_playwright

from benchmarks.processes import print_table
from benchmarks.sliders import TRANSFERRED, sweep
from tests import nginx
from tests.browser import harness
from tests.browser.published import PATH, engine_reaches, published_under
from tests.server import Server

ROUNDS = 3
SITE = """root %s; %s
types { text/html html; text/css css; text/javascript js; application/json json; image/svg+xml svg; }
default_type application/octet-stream; add_header Cache-Control max-age=0; access_log sent.log;"""
GZIP = "gzip on; gzip_comp_level 6; gzip_types text/css text/javascript application/json image/svg+xml;"


@dataclass(frozen=True)
class Browser:
    kind: BrowserType
    options: dict[str, Any]

    @contextmanager
    def page(self, profile: Path) -> Iterator[Page]:
        """Start the browser with this profile, which holds its cache, and quit it afterwards."""
        viewport: Any = {"width": 1280, "height": 900}
        with self.kind.launch_persistent_context(profile, viewport=viewport, **self.options) as context:
            yield context.pages[0]


@dataclass(frozen=True)
class Host:
    url: str
    log: Path

    def take_sent(self) -> tuple[int, int]:
        """Return the bytes of bodies sent since the last call: for the page, and for the engine."""
        requests = [line.split() for line in self.log.read_text().splitlines()]
        self.log.write_text("")
        engine = sum(int(each[9]) for each in requests if "/engine/" in each[6])
        return sum(int(each[9]) for each in requests) - engine, engine


@contextmanager
def file_host(site: Path, folder: Path, compression: str) -> Iterator[Host]:
    folder.mkdir()
    with nginx.serving(folder, SITE % (site, compression)) as port:
        yield Host(f"http://127.0.0.1:{port}/{PATH}/", folder / "sent.log")


def open_tour(page: Page, url: str, *, has_engine: bool) -> float:
    """Open the tour, and leave it until it asks for no more. Return the seconds until it could compute."""
    began = time.perf_counter()
    harness.visit(page, url)
    if has_engine:
        engine_reaches(page, "ready")
    seconds = time.perf_counter() - began
    page.wait_for_timeout(4000)
    return seconds


def visits(browser: Browser, host: Host, profile: Path) -> list[str]:
    """Return the bytes and seconds of a first visit, and of one after the browser has been restarted."""
    cells = []
    for _ in range(2):
        with browser.page(profile) as page:
            seconds = open_tour(page, host.url, has_engine=True)
        for_page, for_engine = host.take_sent()
        cells += [f"{for_page / 1e3:.0f} kB", f"{for_engine / 1e6:.2f} MB", f"{seconds:.1f} s"]
    return cells


def time_sliders(page: Page, times: dict[str, list[float]]) -> None:
    """Sweep each slider in sight, and add its times to paint to those of its scene."""
    for slider in page.locator(".widget [type=range]:visible").all():
        scene = slider.evaluate("range => range.closest('.widget').id")
        page.locator(f"#{scene}-view").evaluate("view => view.scrollIntoView({ behavior: 'instant' })")
        page.wait_for_timeout(1000)
        times[scene] += [first for first, _ in sweep(slider)]


def compare_sliders(name: str, browser: Browser, host: Host, folder: Path) -> list[tuple[str, ...]]:
    """Return a row for each scene. Each round has a new server and a new engine, with nothing cached."""
    served: dict[str, list[float]] = defaultdict(list)
    published: dict[str, list[float]] = defaultdict(list)
    for turn in range(ROUNDS):
        with Server(folder / f"data-{turn}") as server, browser.page(folder / f"served-{turn}") as page:
            open_tour(page, server.url, has_engine=False)
            first_screen = page.evaluate(TRANSFERRED)
            time_sliders(page, served)
        with browser.page(folder / f"published-{turn}") as page:
            open_tour(page, host.url, has_engine=True)
            time_sliders(page, published)
    print(f"The server's first screen in {name}: {first_screen / 1e3:.0f} kB, with headers.", flush=True)
    rows: list[tuple[str, ...]] = []
    for scene in served:
        ours, theirs = (np.percentile(times[scene], [50, 90]) for times in (published, served))
        cells = (f"{a:.0f} ÷ {b:.0f} ms = {a / b:.1f}" for a, b in zip(ours, theirs, strict=True))
        rows.append((name, f"`{scene}`", *cells))
    return rows


def main() -> None:
    if not (nginx.NGINX and harness.system_firefox()):
        raise SystemExit("This needs nginx and Firefox.")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        site = published_under(folder)
        browsers = {
            "Chromium": Browser(playwright.chromium, harness.chromium_options()),
            "Firefox": Browser(playwright.firefox, harness.firefox_options()),
        }
        with file_host(site, folder / "gzip", GZIP) as gzip, file_host(site, folder / "plain", "") as plain:
            print_table(
                ("Browser", "Host", "First screen", "Engine", "Ready", "Later: screen", "Engine", "Ready"),
                *(
                    (name, kind, *visits(browser, host, folder / f"{name}-{kind}"))
                    for name, browser in browsers.items()
                    for kind, host in (("gzip", gzip), ("uncompressed", plain))
                ),
            )
            rows = [
                row
                for name, browser in browsers.items()
                for row in compare_sliders(name, browser, gzip, folder / name)
            ]
    print_table(("Browser", "Scene", "Published ÷ served: median", "90th percentile"), *rows)


if __name__ == "__main__":
    main()

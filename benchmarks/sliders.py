"""How quickly the pages follow the hand: from slider to paint, a fragment's cost, and a first visit's bytes.

    python -m benchmarks.sliders [--beside COMMIT] [FIGURE...]

Each slider in sight goes through every one of its stops. Each sweep has a page seed of its own, so that the
server has never seen its settings.
"""

import argparse
import http.client
import itertools
import random
from dataclasses import dataclass, field
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks import versions
from benchmarks.readers import HEADERS, STOPS
from tests.browser import harness
from tests.server import Server

SWEEPS, COST_SWEEPS = 1, 2
FRAME_MS = 1000 / 60


@dataclass(frozen=True)
class Figure:
    path: str
    id: str
    sliders: tuple[str, ...]
    prefix: str = ""
    """What comes before the names of its settings in the address."""


FIGURES = (
    Figure("/tour", "clusters", ("reach", "cap", "width"), "clusters."),
    Figure("/playground", "fit", ("reach", "cap", "width")),
    Figure("/table", "table", ("reach",)),
    Figure("/ratios", "ratio", ("reach",)),
    Figure("/weighting", "weighting", ("cap", "alpha")),
    Figure("/walk", "rules", ("reach", "cap", "width")),
    Figure("/walk", "reach", ("reach", "width")),
    Figure("/cost", "rows", ("reach",)),
)

# From the slider's event, at any moment of a frame, to the end of the frame that shows the reply.
REPAINT = """async (range, [position, delay]) => {
  await new Promise((done) => setTimeout(done, delay));
  const updated = new Promise((done) => document.addEventListener("glovelab:updated", done, { once: true }));
  const began = performance.now();
  range.value = Number(range.min) + position * Number(range.step || 1);
  range.dispatchEvent(new Event("input", { bubbles: true }));
  await updated;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}"""
TRANSFERRED = """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
  .reduce((sum, each) => sum + each.transferSize, 0)"""

seeds = itertools.count(1000, 1000)


@dataclass
class Measurements:
    """What was measured of one figure on one server."""

    stops: dict[str, list[str]] = field(default_factory=dict)
    repaints: list[float] = field(default_factory=list)
    """Milliseconds from slider to paint, for each move."""
    fragments: int = 0
    processor_seconds: float = 0

    @property
    def cost(self) -> float:
        """The server's mean processor time for a fragment, in milliseconds."""
        return 1000 * self.processor_seconds / self.fragments


def time_repaints(browser: Browser, url: str, figure: Figure, found: Measurements) -> None:
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    for name in figure.sliders:
        harness.visit(page, f"{url}?{figure.prefix}seed={next(seeds)}")
        page.locator(f"#{figure.id}-view").evaluate("view => view.scrollIntoView({ behavior: 'instant' })")
        harness.settle(page)
        slider = page.locator(f'#{figure.id} [data-setting="{name}"] [type=range]')
        _, found.stops[name], start = slider.evaluate(STOPS)
        for position in range(len(found.stops[name])):
            if position != start:
                found.repaints.append(slider.evaluate(REPAINT, [position, random.uniform(0, FRAME_MS)]))
                harness.settle(page)
    page.close()


def time_fragments(server: Server, path: str, figure: Figure, found: Measurements) -> None:
    def processor_seconds() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in versions.processes(server))

    connection, before = http.client.HTTPConnection("127.0.0.1", server.port), processor_seconds()
    for name, stops in found.stops.items():
        seed = next(seeds)
        for stop in stops:
            query = urlencode({f"{figure.prefix}seed": seed, figure.prefix + name: stop, "only": figure.id})
            connection.request("GET", f"{path}?{query}", headers=HEADERS)
            reply = connection.getresponse()
            reply.read()
            assert reply.status == 200, query
            found.fragments += 1
    found.processor_seconds += processor_seconds() - before


def first_visit(browser: Browser, url: str) -> float:
    """Return the kilobytes sent for a page that is read to its end, with nothing in the browser's cache."""
    page = harness.visit(browser.new_page(viewport={"width": 1280, "height": 900}), url)
    page.evaluate("performance.setResourceTimingBufferSize(10000)")
    for _ in range(page.evaluate("Math.ceil(document.body.scrollHeight / innerHeight)")):
        page.evaluate("scrollBy({ top: innerHeight, behavior: 'instant' })")
        harness.settle(page)
    kilobytes = page.evaluate(TRANSFERRED) / 1000
    page.close()
    return float(kilobytes)


def measure(browser: Browser, servers: dict[str, Server], figure: Figure) -> dict[str, Measurements]:
    """Measure a figure on each server that has it. They take turns, so that they share any noise."""
    paths = {
        name: path for name, server in servers.items() if (path := versions.path_on(server, figure.path))
    }
    found = {name: Measurements() for name in paths}
    for _, (name, path) in itertools.product(range(SWEEPS), paths.items()):
        time_repaints(browser, servers[name].url + path, figure, found[name])
    for _, (name, path) in itertools.product(range(COST_SWEEPS), paths.items()):
        time_fragments(servers[name], path, figure, found[name])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figures", nargs="*", metavar="FIGURE", help="the ids of some figures, if not all")
    versions.add_beside_option(parser)
    options = parser.parse_args()
    with (
        versions.servers(options.beside) as servers,
        sync_playwright() as playwright,
        harness.launch(playwright) as browser,
    ):
        print("| Figure | Version | Slider to paint | 90th percentile | A fragment | Share of the first |")
        print("|---" * 6 + "|")
        for figure in (each for each in FIGURES if each.id in options.figures or not options.figures):
            found = measure(browser, servers, figure)
            first = next(iter(found.values()))
            for name, each in found.items():
                median, tail = np.percentile(each.repaints, [50, 90])
                print(
                    f"| `{figure.id}` | {name} | {median:.0f} ms | {tail:.0f} ms "
                    f"| {each.cost:.1f} ms | {each.cost / first.cost:.0%} |",
                    flush=True,
                )
        for name, server in servers.items():
            print(f"\nThe first page, {name}: {first_visit(browser, server.url):,.0f} kB as sent.")


if __name__ == "__main__":
    main()

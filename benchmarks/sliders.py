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
from functools import partial
from urllib.parse import urlencode

import numpy as np
from playwright.sync_api import Browser, Locator, sync_playwright

from benchmarks import versions
from benchmarks.readers import HEADERS, STOPS
from tests.browser import harness
from tests.server import Server

SWEEPS, COST_SWEEPS = 2, 4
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
HANDLES = (("/tour", "dot"), ("/tour", "descent"), ("/tour", "weights"), ("/weighting", "weighting"))

# From the slider's event, at any moment of a frame, to the end of the frame that shows the reply. If that is
# a draft, the second time is to the frame that shows the whole result.
REPAINT = """async (range, [position, delay]) => {
  const painted = async () => {
    const { detail } = await new Promise((done) => {
      document.addEventListener("glovelab:updated", done, { once: true });
    });
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    if (!detail.ok || detail.id !== range.closest(".widget").id) throw new Error(JSON.stringify(detail));
    return [performance.now() - began, detail.isDraft];
  };
  await new Promise((done) => setTimeout(done, delay));
  const began = performance.now();
  range.value = Number(range.min) + position * Number(range.step || 1);
  range.dispatchEvent(new Event("input", { bubbles: true }));
  const [first, isDraft] = await painted();
  return [first, isDraft ? (await painted())[0] : first];
}"""
# For each move of the pointer that moves a handle, the time to the end of the frame that shows it there.
FOLLOW = """(handle) => {
  const times = (window.times = []);
  const place = () => getComputedStyle(document.getElementById(handle.id)).transform;
  addEventListener("pointermove", (event) => {
    const before = place();
    requestAnimationFrame(() => {
      if (place() !== before) setTimeout(() => times.push(performance.now() - event.timeStamp));
    });
  }, { capture: true });
}"""
TRANSFERRED = """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
  .reduce((sum, each) => sum + each.transferSize, 0)"""

seeds = itertools.count(1000, 1000)


@dataclass
class Measurements:
    """What was measured of one figure on one server."""

    stops: dict[str, list[str]] = field(default_factory=dict)
    repaints: list[list[float]] = field(default_factory=list)
    """For each move, the milliseconds from the slider to the first paint, and to that of the whole result."""
    costs: list[list[float]] = field(default_factory=list)
    """For each sweep, the server's mean processor milliseconds for a move's fragment and for a whole one."""


def sweep(slider: Locator) -> list[list[float]]:
    """Move a slider to each of its other stops and then back. Return each move's two times to paint."""
    _, stops, start = slider.evaluate(STOPS)
    times = []
    for position in [*(each for each in range(len(stops)) if each != start), start]:
        times.append(slider.evaluate(REPAINT, [position, random.uniform(0, FRAME_MS)]))
        harness.settle(slider.page)
    return times[:-1]  # The first stop's result is cached.


def time_repaints(browser: Browser, url: str, figure: Figure, found: Measurements) -> None:
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    for name in figure.sliders:
        harness.visit(page, f"{url}?{figure.prefix}seed={next(seeds)}")
        page.locator(f"#{figure.id}-view").evaluate("view => view.scrollIntoView({ behavior: 'instant' })")
        harness.settle(page)
        slider = page.locator(f'#{figure.id} [data-setting="{name}"] [type=range]')
        found.stops[name] = slider.evaluate(STOPS)[1]
        found.repaints += sweep(slider)
    page.close()


def fragment_cost(server: Server, path: str, figure: Figure, found: Measurements, **more: int) -> float:
    """Return the server's mean processor time for a fragment, in milliseconds, over every stop."""

    def processor_seconds() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in versions.processes(server))

    connection, before = http.client.HTTPConnection("127.0.0.1", server.port), processor_seconds()
    for name, stops in found.stops.items():
        fixed = {f"{figure.prefix}seed": next(seeds), "only": figure.id, **more}
        for stop in stops:
            connection.request(
                "GET", f"{path}?{urlencode(fixed | {figure.prefix + name: stop})}", headers=HEADERS
            )
            reply = connection.getresponse()
            reply.read()
            assert reply.status == 200, (name, stop)
    return 1000 * (processor_seconds() - before) / sum(map(len, found.stops.values()))


def time_handle(browser: Browser, url: str, widget: str) -> float:
    """Return the median milliseconds from the pointer to a widget's first handle, dragged to and fro."""
    page = harness.visit(browser.new_page(viewport={"width": 1280, "height": 900}), url)
    handle = page.locator(f"#{widget} [data-handle]").first
    handle.evaluate("handle => handle.scrollIntoView({ behavior: 'instant', block: 'center' })")
    box = handle.locator(".reach").bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    handle.evaluate(FOLLOW)
    for across in (-80, 0) * 4:
        page.mouse.move(x + across, y, steps=10)
    times = page.evaluate("times")
    page.close()
    assert len(times) > 20, f"The handle of {widget} did not follow."
    return float(np.median(times))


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
        cost = partial(fragment_cost, servers[name], path, figure, found[name])
        whole = cost()
        has_drafts = any(first < last for first, last in found[name].repaints)
        found[name].costs.append([cost(draft=1) if has_drafts else whole, whole])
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
        print("| Figure | Version | Slider to paint | 90th percentile | Server | Whole: to paint | Server |")
        print("|---" * 7 + "|")
        for figure in (each for each in FIGURES if each.id in options.figures or not options.figures):
            for name, found in measure(browser, servers, figure).items():
                (median, whole), (tail, _) = np.percentile(found.repaints, [50, 90], axis=0)
                cost, whole_cost = np.mean(found.costs, axis=0)
                print(
                    f"| `{figure.id}` | {name} | {median:.0f} ms | {tail:.0f} ms "
                    f"| {cost:.1f} ms | {whole:.0f} ms | {whole_cost:.1f} ms |",
                    flush=True,
                )
        url = servers[versions.NOW].url
        handles = (f"{id} {time_handle(browser, url + path, id):.0f} ms" for path, id in HANDLES)
        print(f"\nFrom the pointer to a handle's paint: {', '.join(handles)}.")
        for name, server in servers.items():
            print(f"The first page, {name}: {first_visit(browser, server.url):,.0f} kB as sent.")


if __name__ == "__main__":
    main()

"""What a reader's browser asks for, learnt by moving each slider once in Chromium."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import parse_qs, urlencode, urlsplit

from playwright.sync_api import Locator, Page, sync_playwright

from tests.browser.harness import launch, settle, visit

MOVES_A_SLIDER = 5

_HEADERS = "Host: 127.0.0.1\r\nHX-Request: true\r\nAccept: */*\r\nAccept-Encoding: gzip, deflate\r\n\r\n"
_DESCRIBE = """range => {
  const [least, step] = [Number(range.min), Number(range.step || 1)];
  const length = Math.round((range.max - least) / step) + 1;
  const even = Array.from({ length }, (_, at) => String(+(least + at * step).toFixed(6)));
  const stops = range.dataset.stops?.split(" ") ?? even;
  return [range.nextElementSibling.name, stops, Math.round((range.value - least) / step)];
}"""


@dataclass(frozen=True)
class Slider:
    path: str
    key: str
    stops: list[str]
    start: int
    soon: list[str]
    """The widgets that are asked for within a second of a move: the one in hand, then those in sight."""
    all: list[str]
    """Those, and the widgets that catch up when the reader pauses."""


def sliders(url: str, paths: Sequence[str]) -> list[Slider]:
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
        asked: list[str] = []
        page.on(
            "request", lambda request: asked.extend(parse_qs(urlsplit(request.url).query).get("only", []))
        )
        found = []
        for path in paths:
            visit(page, url + path)
            found += [
                _probe_slider(page, path, each, asked)
                for each in page.locator(".widget [type=range]:visible").all()
            ]
        return found


def _probe_slider(page: Page, path: str, slider: Locator, asked: list[str]) -> Slider:
    key, stops, start = slider.evaluate(_DESCRIBE)
    there, back = ("ArrowLeft", "ArrowRight") if start else ("ArrowRight", "ArrowLeft")
    slider.press(there)
    settle(page)
    asked.clear()
    slider.press(back)
    page.wait_for_timeout(1000)
    soon = list(dict.fromkeys(asked))
    settle(page)
    return Slider(path, key, stops, start, soon, list(dict.fromkeys(asked)))


def moves(choices: Sequence[Slider], rng: random.Random, *, seed: int, wander: bool) -> Iterator[list[bytes]]:
    """Yield one reader's moves on a page with this `seed`. Up to 30 are skipped, so that readers differ."""
    return islice(_endless_moves(choices, rng, seed, wander), rng.randrange(30), None)


def _endless_moves(
    choices: Sequence[Slider], rng: random.Random, seed: int, wander: bool
) -> Iterator[list[bytes]]:
    """Take a slider at random, move it a few times by up to three stops, let the page catch up, and repeat.

    Each slider is taken from the defaults, as in a lesson. For a reader who wanders, the others stay where
    they were left, so that soon nobody else has asked for the same settings.
    """
    queries: dict[str, dict[str, str]] = {slider.path: {"seed": str(seed)} for slider in choices}
    while True:
        slider = rng.choice(choices)
        query = queries[slider.path] if wander else {"seed": str(seed)}
        for move in range(1, MOVES_A_SLIDER + 1):
            now = slider.stops.index(query[slider.key]) if slider.key in query else slider.start
            query[slider.key] = rng.choice(
                slider.stops[max(0, now - 3) : now] + slider.stops[now + 1 : now + 4]
            )
            yield [
                f"GET {slider.path}?{urlencode(query | {'only': widget})} HTTP/1.1\r\n{_HEADERS}".encode()
                for widget in (slider.all if move == MOVES_A_SLIDER else slider.soon)
            ]

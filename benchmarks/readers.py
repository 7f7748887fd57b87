"""What a reader's browser asks for, learnt by moving each slider once in Chromium."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import Locator, Page, Request, sync_playwright

from tests.browser.harness import launch, more_controls, settle, visit

MOVES_A_SLIDER = 5

HEADERS = {"Host": "127.0.0.1", "HX-Request": "true", "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
STOPS = """range => {
  const [least, step] = [Number(range.min), Number(range.step || 1)];
  const length = Math.round((range.max - least) / step) + 1;
  const even = Array.from({ length }, (_, at) => String(+(least + at * step).toFixed(6)));
  const stops = range.dataset.stops?.split(" ") ?? even;
  return [range.nextElementSibling.name, stops, Math.round((range.value - least) / step)];
}"""

Asked = tuple[tuple[str, str], ...]
"""The parameters by which a request names its widget, and says whether a draft will do."""


@dataclass(frozen=True)
class Slider:
    path: str
    key: str
    stops: list[str]
    start: int
    soon: list[Asked]
    """What is asked for within a second of a move: the widget in hand, then those in sight."""
    all: list[Asked]
    """Those, and the widgets that catch up when the reader pauses."""


def sliders(url: str, paths: Sequence[str]) -> list[Slider]:
    with sync_playwright() as playwright, launch(playwright) as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
        asked: list[Asked] = []

        def note(request: Request) -> None:
            pairs = parse_qsl(urlsplit(request.url).query)
            if named := tuple(pair for pair in pairs if pair[0] in ("only", "draft")):
                asked.append(named)

        page.on("request", note)
        found = []
        for path in paths:
            more_controls(visit(page, url + path))
            found += [
                _probe_slider(page, path, each, asked)
                for each in page.locator(".widget [type=range]:visible").all()
            ]
        return found


def _probe_slider(page: Page, path: str, slider: Locator, asked: list[Asked]) -> Slider:
    key, stops, start = slider.evaluate(STOPS)
    there, back = ("ArrowLeft", "ArrowRight") if start else ("ArrowRight", "ArrowLeft")
    asked.clear()
    slider.press(there)
    page.wait_for_timeout(1000)
    soon = list(dict.fromkeys(asked))
    settle(page)
    found = Slider(path, key, stops, start, soon, list(dict.fromkeys(asked)))
    slider.press(back)
    settle(page)
    return found


def moves(
    choices: Sequence[Slider], rng: random.Random, *, seed: int, wander: bool, as_json: bool
) -> Iterator[list[bytes]]:
    """Yield one reader's moves on a page with this `seed`. Up to 30 are skipped, so that readers differ."""
    for slider, query, asked in islice(_endless_moves(choices, rng, seed, wander), rng.randrange(30), None):
        if as_json:
            name = dict(asked[0])["only"]
            own = {key.removeprefix(f"{name}."): value for key, value in query.items()}
            yield [_request(f"/api/{name}", own)]
        else:
            yield [_request(slider.path, query | dict(each)) for each in asked]


def _request(path: str, query: dict[str, str]) -> bytes:
    headers = {name: value for name, value in HEADERS.items() if "only" in query or name != "HX-Request"}
    lines = [f"GET {path}?{urlencode(query)} HTTP/1.1", *map(": ".join, headers.items()), "", ""]
    return "\r\n".join(lines).encode()


def _endless_moves(
    choices: Sequence[Slider], rng: random.Random, seed: int, wander: bool
) -> Iterator[tuple[Slider, dict[str, str], list[Asked]]]:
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
            yield slider, query, slider.all if move == MOVES_A_SLIDER else slider.soon

"""Every widget at the ends of its ranges, on awkward inputs, through a server whose memory is capped (Linux).

    python -m benchmarks.extremes [--widgets rows,sum] [--inputs "wide vectors"] [--cap-mb 2500]

Each request is for the widget's own page, which computes its result and draws it. It fails the benchmark if
the server does not reply properly, or passes its limit on time, memory or reply size by more than `SLACK`.
"""

import argparse
import itertools
import os
import string
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlencode

import httpx
import numpy as np
import psutil

from benchmarks.processes import print_table
from benchmarks.uploads import CORPORA, VECTORS, server
from glovelab.child_process import private_bytes
from glovelab.config import MB, limits
from glovelab.jobs.budget import Budget
from glovelab.pipeline.settings import MAX_TEXT_LENGTH, Settings
from glovelab.render.contents import PARTS
from glovelab.widgets import Widget, widgets

SLACK = 1.5
"""The watchdog sees memory only once it is taken, and waits for a call into numpy to end."""
SHARED_RANGES = ("reach", "width", "passes")

Query = dict[str, Any]


@dataclass(frozen=True)
class Cost:
    address: str
    outcome: str
    seconds: float
    """The server's processor time."""
    megabytes: float
    """The most by which the server's memory grew."""
    reply_mb: float

    @property
    def failed(self) -> bool:
        allowed = Budget(limits()).max_seconds, limits().request_mb, limits().reply_mb
        used = self.seconds, self.megabytes, self.reply_mb
        return self.outcome == "error" or any(a > SLACK * b for a, b in zip(used, allowed, strict=True))


def made_up_words(count: int) -> list[str]:
    spellings = itertools.product(string.ascii_lowercase, repeat=5)
    return ["".join(letters) for letters in itertools.islice(spellings, count)]


def vector_file(count: int, width: int) -> bytes:
    """Return random vectors in word2vec's binary format. Half of the words have a capital."""
    matrix = np.random.default_rng(0).standard_normal((count, width), np.float32)
    words = [word.title() if number % 2 else word for number, word in enumerate(made_up_words(count))]
    rows = (f"{word} ".encode() + row.tobytes() for word, row in zip(words, matrix, strict=True))
    return b"\n".join([f"{count} {width}".encode(), *rows, b""])


def add(client: httpx.Client, route: str, name: str, content: bytes) -> str:
    return client.post(route, files={"files": (name, content)}).raise_for_status().json()["id"]


def many_pairs(client: httpx.Client) -> Query:
    words, random = made_up_words(5000), np.random.default_rng(0)
    lines = (f"{words[a]} {words[b]} {a % 10}\n" for a, b in random.integers(len(words), size=(400_000, 2)))
    files = {"files": ("pairs.txt", "".join(lines).encode())}
    location = httpx.URL(client.post("/lab/upload/pairs", files=files).headers["location"])
    [pairs] = [value for name, value in location.params.items() if name.endswith("pairs")]
    return {"pairs": pairs, "vectors": add(client, VECTORS, "vectors.bin", vector_file(5000, 300))}


def both_sets(client: httpx.Client, count: int, width: int) -> Query:
    vectors = add(client, VECTORS, "vectors.bin", vector_file(count, width))
    return {"vectors": vectors, "other": vectors}


def corpus(client: httpx.Client, text: str) -> Query:
    return {"corpus": add(client, CORPORA, "text.txt", text.encode()), "min_count": 1, "vectors": "fit"}


INPUTS: dict[str, Callable[[httpx.Client], Query]] = {
    "the toy corpus": lambda client: {"corpus": "two-topics"},
    "the longest typed text": lambda client: {
        "text": " ".join(word[2:] for word in made_up_words(MAX_TEXT_LENGTH // 4)),
        "vectors": "fit",
    },
    "the Wikipedia sample": lambda client: {"corpus": "wikipedia", "vectors": "fit"},
    "a list of 300,000 words": lambda client: corpus(client, "\n".join(["a b c", *made_up_words(300_000)])),
    "one word of 19 MB": lambda client: corpus(client, "a b c a b c " + "x" * 19 * MB),
    "200 vectors of width 3,072": partial(both_sets, count=200, width=3072),
    "2 million vectors of width 100": partial(both_sets, count=2_000_000, width=100),
    "400,000 pairs": many_pairs,
}


def extremes(widget: Widget, *, fits: bool) -> Iterator[Query]:
    """Yield a widget's defaults, each of its choices, an unknown word, and the ends of its ranges.

    If the input is a text to fit, each of the `SHARED_RANGES` goes to its maximum too, alone and together.
    """
    common = Settings.model_fields if widget.shares_settings else {}
    own = [field for name, field in widget.fields.items() if name not in common]
    ranges = [field for field in own if field.maximum is not None]
    highest: Query = {field.name: field.maximum for field in ranges if not field.control.max_from}
    yield {}
    yield {field.name: field.minimum for field in ranges}
    yield highest
    yield from ({field.name: value} for field in own for value, _ in field.options)
    yield {field.name: "abcxyzq" for field in own if field.kind == "word"}
    if fits:
        shared: Query = {name: widget.fields[name].maximum for name in SHARED_RANGES}
        yield dict.fromkeys(SHARED_RANGES, 1) | highest
        for order in ("exact", "blocked"):
            yield shared | highest | {"order": order}
            yield from ({name: value, "order": order} for name, value in shared.items())


def addresses(given: Query, names: list[str]) -> list[str]:
    """Return the address of each page, and of each extreme of each widget that can take this input."""
    fits = "corpus" in given or "text" in given
    found = [f"{part.path}?{urlencode(given)}" for part in PARTS.values() if fits]
    for widget in map(widgets().__getitem__, names):
        if not widget.shares_settings:  # it reads no input, so its extremes are tried once
            if given == {"corpus": "two-topics"}:
                found += [f"/embed/{widget.name}?{urlencode(q)}" for q in extremes(widget, fits=False)]
        elif fits or next(iter(given)) in widget.fields:
            taken = {name: value for name, value in given.items() if name in widget.fields}
            found += [f"/embed/{widget.name}?{urlencode(taken | q)}" for q in extremes(widget, fits=fits)]
    return list(dict.fromkeys(found))


def measure(client: httpx.Client, process: psutil.Process, address: str) -> Cost:
    sizes, done = [private_bytes(process.pid)], threading.Event()

    def watch() -> None:
        while not done.wait(0.01):
            sizes.append(private_bytes(process.pid))

    start = sum(process.cpu_times()[:4])
    threading.Thread(target=watch, daemon=True).start()
    reply = client.get(address)
    done.set()
    outcome = "error" if reply.is_server_error else "refused" if reply.is_error else "answered"
    if outcome == "answered" and 'class="job"' in reply.text:
        outcome = "job offered"
    seconds = sum(process.cpu_times()[:4]) - start
    return Cost(address, outcome, seconds, (max(sizes) - sizes[0]) / MB, len(reply.content) / MB)


def seconds_after_leaving(client: httpx.Client, process: psutil.Process) -> float:
    """Return the processor time that the server spends on a request after its client has gone."""
    try:
        client.get("/api/rows?starts=200&passes=50&seed=12345", timeout=0.2)
    except httpx.TimeoutException:
        start = sum(process.cpu_times()[:2])
        time.sleep(5)
        return sum(process.cpu_times()[:2]) - start
    raise SystemExit("The request ended before its client could leave.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--widgets", default=",".join(widgets()))
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=list(INPUTS))
    parser.add_argument("--cap-mb", type=int, default=2500)
    options = parser.parse_args()
    rows, failures = [], []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLOVELAB_DATA_DIR"] = folder
        for name in options.inputs:
            with server(options.cap_mb) as (client, process):
                costs = []
                for address in addresses(INPUTS[name](client), options.widgets.split(",")):
                    costs.append(cost := measure(client, process, address))
                    if cost.failed or cost.seconds > limits().request_seconds:
                        print("FAILED" if cost.failed else "slow", cost, file=sys.stderr, flush=True)
            failures += [cost for cost in costs if cost.failed]
            outcomes = Counter(cost.outcome for cost in costs)
            worst = np.max([(cost.seconds, cost.megabytes, cost.reply_mb) for cost in costs], axis=0)
            counts = [outcomes[each] for each in ("answered", "job offered", "refused")]
            rows.append((name, *counts, f"{worst[0]:.1f} s", f"{worst[1]:,.0f} MB", f"{worst[2]:.1f} MB"))
        with server(options.cap_mb) as (client, process):
            wasted = seconds_after_leaving(client, process)
    print_table(
        ("Input", "Answered", "Job offered", "Refused", "Most time", "Most memory", "Largest reply"), *rows
    )
    print(
        f"\nAfter its client had gone, a request took {wasted:.2f} s more. {len(failures)} requests failed."
    )
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()

"""The essay's fit against the plain loop, by itself and as a request.

python -m benchmarks.essay
"""

import http.client
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from glovelab.glove.cooccurrence import count
from glovelab.glove.fit import fit
from glovelab.glove.hyperparameters import FitSettings
from glovelab.storage.corpora import open_corpus
from glovelab.teaching.take_home import plain
from tests.server import Server

ROUNDS = 15


def milliseconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - began)


def fits(port: int) -> list[float]:
    """Medians for the plain loop, the engine and a request, taken in turns so that they share any noise."""
    table, seeds = count(open_corpus("two-topics"), reach=2), itertools.count(1)
    cells = dict(
        zip(zip(table.rows.tolist(), table.columns.tolist(), strict=True), table.counts, strict=True)
    )
    connection = http.client.HTTPConnection("127.0.0.1", port)

    def request() -> None:
        connection.request("GET", f"/api/fit?seed={next(seeds)}")  # a new seed is never in a cache
        reply = connection.getresponse()
        reply.read()
        assert reply.status == 200

    actions = [
        (lambda: plain.fit(cells, table.size), 1),
        (lambda: fit(table, FitSettings()), 10),
        (request, 10),
    ]
    times: list[list[float]] = [[], [], []]
    for _ in range(ROUNDS):
        for taken, (action, repeats) in zip(times, actions, strict=True):
            taken += [milliseconds(action) for _ in range(repeats)]
    return [statistics.median(taken) for taken in times]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        loop, engine, request = fits(server.port)
    print("| At the defaults | Median | Against the loop |\n|---|---|---|")
    print(f"| The pair-by-pair numpy loop | {loop:.0f} ms | |")
    print(f"| The engine's fit | {engine:.2f} ms | {loop / engine:.0f} times faster |")
    print(f"| An uncached `GET /api/fit` | {request:.1f} ms | {loop / request:.0f} times faster |")


if __name__ == "__main__":
    main()

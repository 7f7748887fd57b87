"""A class on one machine: readers on loopback, each moving a slider once a second.

    python -m benchmarks.classroom [--beside COMMIT] [--json] [--lesson] [--pages PATH...] [--grow]

The readers each go their own way, and leave every slider where they put it. A move is what the page's script
sends: the widget in hand, which is timed, and then the others that it asks for. Each run has a page seed of
its own, so it finds nothing of an earlier run's in a cache.
"""

import argparse
import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import httpx

from benchmarks import versions
from benchmarks.load import LoadResult, crowd
from benchmarks.readers import moves, sliders
from glovelab.glove.kernels.threads import cpu_count
from glovelab.web.serving import raise_open_file_limit
from tests.server import Server, connect

CLASS, OVERLOAD = 200, 2000
CROWDS = (50, 100, 300, 400, 800, 1600)
LONG_JOB = {"widget": "fit", "settings": {"corpus": "wikipedia", "width": 300, "passes": 1000}}

Run = Callable[..., LoadResult]


@contextmanager
def training(client: httpx.Client) -> Iterator[None]:
    job = client.post("/api/jobs", json=LONG_JOB).raise_for_status().headers["location"]
    while not (state := client.get(job).json())["losses"]:
        assert state["state"] in ("queued", "running"), state
        time.sleep(0.2)
    yield
    assert client.delete(job).json()["state"] == "cancelled", "The job ended before the measurement did."


def _broken(outcome: LoadResult) -> bool:
    return bool(outcome.refused or outcome.failed) or outcome.milliseconds(95) > 1000


def compare(run: Run, client: httpx.Client, seconds: int, *, grow: bool) -> None:
    def alone() -> LoadResult:
        """Four readers in turn, each with the server to themselves and as many moves as one of a class."""
        each = [run(readers=1, moves=seconds, pause=0.1) for _ in range(4)]
        return LoadResult(
            [taken for outcome in each for taken in outcome.times],
            [request for outcome in each for request in outcome.asked],
            sum(outcome.refused for outcome in each),
            sum(outcome.failed for outcome in each),
        )

    lone = alone()

    def row(name: str, outcome: LoadResult) -> None:
        median, tail = outcome.milliseconds(50), outcome.milliseconds(95)
        print(
            f"| {name} | {len(outcome.asked):,} | {len(set(outcome.asked)) / len(outcome.asked):.0%} "
            f"| {median:.1f} ms | {tail:.1f} ms | {median / lone.milliseconds(50):.1f} "
            f"| {tail / lone.milliseconds(50):.1f} | {outcome.refused} | {outcome.failed} |",
            flush=True,
        )

    print(
        "| Readers | Requests | Distinct | Median | 95th percentile "
        "| Median ÷ lone | 95th ÷ lone median | 503s | Failures |"
    )
    print("|---" * 9 + "|")
    row("1", lone)
    row(f"{CLASS}", whole_class := run(readers=CLASS, moves=seconds))
    if not grow:
        return
    with training(client):
        row("1, with a job running", alone())
        row(f"{CLASS}, with a job running", run(readers=CLASS, moves=seconds))
    for readers in (size for size in CROWDS if size > CLASS or _broken(whole_class)):
        row(str(readers), outcome := run(readers=readers, moves=seconds))
        if _broken(outcome):
            row(f"{OVERLOAD:,}", run(readers=OVERLOAD, moves=10))
            print(f"\nIt breaks at {readers} readers.")
            return
    print(f"\nIt did not break at {CROWDS[-1]} readers.")


def soak(run: Run, server: Server, minutes: int) -> None:
    print("| Minute | Memory of all workers | 95th percentile | 503s | Failures |\n|---|---|---|---|---|")
    for minute in range(1, minutes + 1):
        outcome = run(readers=CLASS, moves=60)
        memory = sum(each.memory_info().rss for each in versions.processes(server)) / 1e6
        tail = outcome.milliseconds(95)
        print(
            f"| {minute} | {memory:.0f} MB | {tail:.1f} ms | {outcome.refused} | {outcome.failed} |",
            flush=True,
        )


def measure(server: Server, options: argparse.Namespace) -> None:
    choices = sliders(server.url, [versions.path_on(server, path) or path for path in options.pages])
    seeds = itertools.count()

    def run(**crowd_size: int) -> LoadResult:
        seed = next(seeds)
        page_seed = 0 if options.soak else seed
        script = partial(moves, choices, seed=page_seed, wander=not options.lesson, as_json=options.json)
        return crowd(server.port, script, seed=seed, **crowd_size)

    run(readers=20, moves=3)
    if options.soak:
        soak(run, server, options.soak)
    else:
        with connect(server.url) as client:
            compare(run, client, options.seconds, grow=options.grow)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    versions.add_beside_option(parser)
    parser.add_argument("--json", action="store_true", help="ask for the JSON of the widget in hand")
    parser.add_argument("--lesson", action="store_true", help="readers take each slider from the defaults")
    parser.add_argument("--wander", dest="lesson", action="store_false", help="they do not: the default")
    parser.add_argument("--pages", nargs="+", default=["/playground"], help="the pages that readers are on")
    parser.add_argument(
        "--grow", action="store_true", help="add a job, then readers until the server is full"
    )
    parser.add_argument("--workers", type=int, default=cpu_count())
    parser.add_argument("--seconds", type=int, default=60, help="the length of each row's run")
    parser.add_argument("--soak", type=int, metavar="MINUTES", help="stay on one seed, and report memory")
    options = parser.parse_args()
    raise_open_file_limit()
    with versions.servers(options.beside, "--workers", str(options.workers)) as servers:
        for name, server in servers.items():
            print(
                f"\n{' '.join(options.pages)}, {name}, on {options.workers} workers and {cpu_count()} cores\n"
            )
            measure(server, options)


if __name__ == "__main__":
    main()

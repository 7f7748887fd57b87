"""Big uploads, and refusals, through a real server whose processes each have their memory capped (Linux).

    python -m benchmarks.uploads [--text-mb 100] [--vectors-mb 1000] [--cap-mb 1500]

The text is the Wikipedia sample over and over. The vectors are 300 wide: one block of random rows, repeated
under new words. Each time is also given as a multiple of the time that the same reader takes with no server.
"""

import argparse
import gzip
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np
import psutil

from glovelab.config import MB, limits
from glovelab.formats.text_file import TextFile
from glovelab.formats.vector_files import read_vectors
from glovelab.glove.corpus import from_text
from glovelab.storage import corpora, store
from glovelab.storage.corpora import open_corpus
from glovelab.storage.vector_sets import open_vectors
from tests.server import free_port

CORPORA, VECTORS = "/api/corpora", "/api/vector-sets"


def write_text(path: Path, megabytes: int) -> Path:
    sample = TextFile(corpora.WIKIPEDIA_FILE).read().encode()
    with path.open("wb") as file:
        while file.tell() < megabytes * MB:
            file.write(sample)
    return path


def write_vectors(path: Path, megabytes: int) -> Path:
    rows = [" ".join(f"{x:.6f}" for x in row) for row in np.random.default_rng(0).normal(size=(1000, 300))]
    with path.open("w") as file:
        while (start := file.tell()) < megabytes * MB:
            file.writelines(f"w{start}x{number} {row}\n" for number, row in enumerate(rows))
    return path


def write_bomb(path: Path, line: bytes, megabytes: int) -> Path:
    path.write_bytes(gzip.compress(line * (MB // len(line) + 1)) * megabytes)
    return path


@contextmanager
def server(cap_mb: int, **limits: float) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    port = free_port()
    command = [sys.executable, "-m", "glovelab", "serve", "--no-browser", f"--port={port}"]
    command += [f"--limit={name}={value}" for name, value in limits.items()]

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (cap_mb * MB, cap_mb * MB))

    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=cap) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    client.get("/healthz")
                    break
                time.sleep(0.1)
            yield client, psutil.Process(process.pid)
        finally:
            process.terminate()


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def upload(
    client: httpx.Client, process: psutil.Process, what: str, route: str, path: Path, alone: float = 0
) -> str:
    """Send a file, print a row of the table, and give the id if there is one."""
    peaks, done = [process.memory_info().rss, 0], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                readers = [child.memory_info().rss for child in process.children()]
                peaks[:] = max(peaks[0], process.memory_info().rss), max([peaks[1], *readers])

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    with path.open("rb") as file:
        reply = client.post(route, files={"files": file})
    seconds = time.perf_counter() - start
    done.set()
    client.get("/healthz").raise_for_status()
    ratio = f" ({seconds / alone:.1f}×)" if alone else ""
    outcome = "stored" if reply.is_success else f"{reply.status_code} {reply.json()['detail'].split('; ')[0]}"
    print(f"| {what} | {seconds:.1f} s{ratio} | {peaks[0] // MB} MB | {peaks[1] // MB} MB | {outcome} |")
    return str(reply.json().get("id"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in {"--text-mb": 100, "--vectors-mb": 1000, "--cap-mb": 1500}.items():
        parser.add_argument(flag, type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        here = Path(scratch)
        os.environ["GLOVELAB_DATA_DIR"] = str(here / "data")
        text = write_text(here / "text.txt", options.text_mb)
        vectors = write_vectors(here / "vectors.txt", options.vectors_mb)
        (here / "distinct.txt").write_text(" ".join(f"w{number}" for number in range(3_000_000)))
        huge_mb = int(limits().upload_mb) + 1
        with (here / "huge.txt").open("wb") as huge:
            huge.truncate(huge_mb * MB)
        bomb = write_bomb(here / "bomb.gz", b"ice and steam are water\n", 2000)
        rows = write_bomb(here / "rows.gz", b"ice" + b" 0.123456" * 300 + b"\n", 2000)

        from_text("compile the scanner first")
        text_alone = timed(lambda: from_text(TextFile(text)))
        vectors_alone = timed(lambda: read_vectors(vectors))

        print(
            "| Upload | Time (× the reader alone) | Server's peak | Reader's peak | Outcome |\n"
            + "|---" * 5
            + "|"
        )
        with server(options.cap_mb) as running:
            corpus = upload(*running, f"{options.text_mb:,} MB of text", CORPORA, text, text_alone)
            stored = upload(
                *running, f"{options.vectors_mb:,} MB of vectors", VECTORS, vectors, vectors_alone
            )
            upload(*running, f"{huge_mb:,} MB", CORPORA, here / "huge.txt")
            upload(*running, "2,000 MB of text, packed", CORPORA, bomb)
            upload(*running, "3 million distinct words", CORPORA, here / "distinct.txt")
        with server(options.cap_mb, unpacked_mb=200, disk_mb=store.used_bytes() // MB + 20) as running:
            upload(*running, "2,000 MB of vectors, packed; `unpacked_mb` 200", VECTORS, rows)
            upload(*running, "The text again, with 20 MB of `disk_mb` left", CORPORA, text)

        for what, opening in {
            f"text ({open_corpus(corpus).length:,} words)": lambda: open_corpus(corpus),
            f"vectors ({len(open_vectors(stored)):,} words)": lambda: open_vectors(stored),
        }.items():
            print(f"\nOpening the stored {what} takes {1000 * timed(opening):.0f} ms.")


if __name__ == "__main__":
    main()

"""What serving static files from memory, compressed once, buys over Starlette's StaticFiles and gzip.

Each server answers a first visit: a request for every script, style sheet and font.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

import httpx
from starlette.middleware.gzip import GZipMiddleware
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from glovelab.config import MB, Config
from glovelab.render.assets import assets
from glovelab.web.app import create_app

NAMES = [name for name in assets() if name == "css/all.css" or not name.startswith("css/")]


async def first_visit(app: ASGIApp, root: str) -> tuple[float, int]:
    """Return the median processor seconds of a first visit, and the bytes sent."""
    seconds = []
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url=root) as client:
        for _ in range(11):
            start, sent = time.process_time(), 0
            for name in NAMES:
                async with client.stream("GET", name, headers={"Accept-Encoding": "gzip"}) as reply:
                    sent += sum([len(chunk) async for chunk in reply.raise_for_status().aiter_raw()])
            seconds.append(time.process_time() - start)
    return statistics.median(seconds), sent


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in NAMES:
            (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(assets()[name].body)
        ours = asyncio.run(first_visit(create_app(Config()), "http://localhost/static/any/"))
        rows = {"Ours": ours}
        for level in (1, 6):
            app = GZipMiddleware(StaticFiles(directory=scratch), compresslevel=level)
            rows[f"Starlette's, at gzip level {level}"] = asyncio.run(first_visit(app, "http://localhost/"))
    print("| Server | Processor time | ÷ ours | Sent |\n|---|---|---|---|")
    for name, (seconds, sent) in rows.items():
        print(f"| {name} | {1000 * seconds:.0f} ms | {seconds / ours[0]:.1f} | {sent / MB:.2f} MB |")


if __name__ == "__main__":
    main()

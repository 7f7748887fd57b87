"""Starting the server: the port, the workers, and the address to give to a class."""

import ctypes
import errno
import gc
import os
import platform
import signal
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from dataclasses import replace
from functools import partial

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

from glovelab.child_process import when_parent_exits
from glovelab.config import Config
from glovelab.errors import GloveLabError
from glovelab.web.guards import MAX_ADDRESS_BYTES
from glovelab.web.network import class_addresses

_M_ARENA_MAX = -8
_OBJECTS_BETWEEN_COLLECTIONS = 10_000
"""At Python's 700, the collector runs during every fragment, and scans what is about to be freed anyway."""
_LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class LongQueryProtocol(HttpToolsProtocol):
    """uvicorn's HTTP protocol, with the query kept from its URL parser, which refuses more than 64 KB."""

    def on_url(self, url: bytes) -> None:
        if len(self.url) < 2 * MAX_ADDRESS_BYTES:  # `Guards` will refuse it, so the rest need not be kept
            super().on_url(url)

    def on_headers_complete(self) -> None:
        self.url, _, query = self.url.partition(b"#")[0].partition(b"?")
        super().on_headers_complete()
        self.scope["query_string"] = query


def serve(config: Config, host: str, port: int, *, workers: int, browser: bool, page: str = "") -> None:
    """Serve until interrupted. `page` is what to open, such as "lab"."""
    port = _free_port(host, port)
    raise_open_file_limit()
    print("Starting GloveLab. The first start compiles its engine, which takes a little longer.", flush=True)
    threading.Thread(
        target=_announce, args=[host, port, f"{config.prefix}/{page}", browser], daemon=True
    ).start()
    # With several workers, `uvicorn.run` takes only an import string, which cannot carry a config.
    settings = uvicorn.Config(
        partial(worker_app, config),
        factory=True,
        host=host,
        port=port,
        workers=workers,
        http=LongQueryProtocol,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )
    with suppress(KeyboardInterrupt):
        if workers > 1:
            Multiprocess(settings, sockets=[settings.bind_socket()]).run()
        else:
            uvicorn.Server(settings).run()


def worker_app(config: Config) -> FastAPI:
    """Return one worker process's app, warmed up so that the first reader waits no longer than the rest."""
    import scipy.linalg  # noqa: F401 (it has a BLAS of its own, which must be loaded to be limited)
    from threadpoolctl import threadpool_limits

    from glovelab.web.app import create_app

    _limit_malloc_arenas()
    # A worker that outlived its supervisor would keep the port.
    when_parent_exits(lambda: os.kill(os.getpid(), signal.SIGTERM))
    app = create_app(config)
    _warm_kernels()
    # Requests already run side by side, and idle BLAS threads spin on the cores that they need.
    threadpool_limits(1)
    # What exists now lives as long as the process, so the collector need never pause to scan it.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    return app


def raise_open_file_limit(wanted: int = 10_000) -> None:
    """Raise this process's limit on open files to `wanted`, or as near as the hard limit allows.

    A browser keeps up to six connections open, and the limit starts at 256 on macOS and 1,024 on Linux.
    """
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft_limit < wanted:
            new_limit = wanted if hard_limit == resource.RLIM_INFINITY else min(wanted, hard_limit)
            resource.setrlimit(resource.RLIMIT_NOFILE, (new_limit, hard_limit))


def greeting(host: str, port: int, path: str = "/") -> list[str]:
    """Return the lines that tell the user, and any students on the network, where the server is."""
    lines = [f"GloveLab is at {_url(_LOOPBACK_OF.get(host, host), port)}{path} (Ctrl-C stops it)"]
    if host == "0.0.0.0":
        lines += [
            f"Students on this network type {_url(address, port)}{path}" for address in class_addresses()
        ] or ["This machine is on no network, so nobody else can reach it yet."]
    return lines


def _url(host: str, port: int) -> str:
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"


def _free_port(host: str, port: int) -> int:
    """Check that the port is free before the slow part of starting, and return it. 0 picks a free one."""
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
            probe.bind((host, port))
            return probe.getsockname()[1]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            problem = f"Port {port} is in use, perhaps by another GloveLab. Choose another with --port."
        elif error.errno == errno.EACCES:
            problem = f"You are not allowed to use port {port}. Choose one above 1023 with --port."
        else:
            problem = f"--host {host} is not an address of this machine. Use 0.0.0.0 for all of them."
        raise GloveLabError(problem) from None


def _announce(host: str, port: int, path: str, browser: bool) -> None:
    """Wait until the server is listening, then print its address and, if asked, open a browser."""
    local_host = _LOOPBACK_OF.get(host, host)
    while True:
        try:
            socket.create_connection((local_host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    print(*greeting(host, port, path), sep="\n", flush=True)
    if browser:
        webbrowser.open(_url(local_host, port) + path)


def _limit_malloc_arenas() -> None:
    """Limit glibc's malloc to one arena.

    By default threads get up to eight arenas a core, and what is freed in one is of no use to the others.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _warm_kernels() -> None:
    """Count and fit a tiny text, so that numba compiles or loads its kernels before the first request."""
    from glovelab.glove.cooccurrence import count
    from glovelab.glove.corpus import from_text
    from glovelab.glove.fit import fit
    from glovelab.glove.hyperparameters import FitSettings
    from glovelab.training.in_memory import fit_in_memory
    from glovelab.training.recipe import TUNED

    corpus = from_text("ice is cold and steam is hot", split="line")
    table = count(corpus, reach=2, distance="harmonic", side="both")
    fit(table, FitSettings(passes=1, order="exact"))
    fit(table, FitSettings(passes=1, order="blocked"))
    fit_in_memory(corpus, replace(TUNED, passes=1, thin=0.5))

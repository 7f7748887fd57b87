"""The app as a published site runs it: in Pyodide, asked by `static/js/published/worker.js`."""

import shutil
import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import anyio.to_thread
from fastapi import APIRouter, FastAPI

from glovelab.caching import cached_property
from glovelab.config import Config, Limits, using_config
from glovelab.storage import owners
from glovelab.web import in_process, library, widget_routes
from glovelab.web.app import assemble
from glovelab.web.static_site import SCOPE_KEY, StaticSite

OWNER = "0" * 32
"""A browser's own data folder has one library, so its owner needs no secret."""

# Work cannot be cancelled once it has begun, and takes longer than its estimate, which is for numba.
# A paste must stay below `MIN_SUBPROCESS_BYTES`.
LIMITS = Limits(read_only=True, request_seconds=5, cache_mb=300, paste_mb=3)
_ROUTES = ("completion", "download", "exercise", "present", "take_home")


class NotFetched(BaseException):
    """A request opened a large file that has yet to be downloaded. `except Exception` does not catch it."""


class BrowserApp:
    """The routes that a published page asks for. `built_in` is a data folder with the site's own corpus."""

    def __init__(self, settings: Mapping[str, str], data_dir: str, built_in: str) -> None:
        self._site = StaticSite(settings, engine=None)
        self._data_dir, self._built_in = Path(data_dir), Path(built_in)
        routers = [import_module(f"glovelab.web.routes.{name}_routes").router for name in _ROUTES]
        routers.append(widget_routes.lazy_router())
        self._reading = self._app(routers)
        # Warming up may not keep the reader waiting, so it goes without any long step.
        self._warming = self._app(routers, request_seconds=0.2, cache_mb=30)

    def _app(self, routers: list[APIRouter], **limits: float) -> FastAPI:
        return assemble(Config(data_dir=self._data_dir, limits=LIMITS.model_copy(update=limits)), routers)

    @cached_property
    def _pasting(self) -> FastAPI:
        """The one app that writes. The others are read-only, so that their pages offer no uploads or jobs."""
        from glovelab.web.routes import lab_routes

        return self._app([lab_routes.router], read_only=False)

    def restore_built_in(self) -> None:
        """Copy the site's corpus into the data folder, after each reading of the browser's storage."""
        if self._built_in.exists():
            shutil.copytree(self._built_in, self._data_dir, dirs_exist_ok=True)

    async def answer(
        self, link: str, headers: Mapping[str, str], body: str | None, is_idle: bool
    ) -> dict[str, Any]:
        """Return the status, headers and body of the reply, or else the path of a file that it `needs`.

        The reply to a POST comes with the names in the `library`, by id, for the menus of other pages.
        """
        try:
            reply = await in_process.request(
                self._pasting if body is not None else self._warming if is_idle else self._reading,
                self._site.address_of(link),
                {**headers, "cookie": f"{library.COOKIE}={OWNER}"},
                {SCOPE_KEY: self._site},
                None if body is None else body.encode(),
            )
        except NotFetched as missing:
            return {"needs": str(missing)}
        if body is None:
            return vars(reply)
        with using_config(Config(data_dir=self._data_dir)):
            return vars(reply) | {"library": {each.id: each.name for each in owners.list_items(OWNER)}}


def start(settings: Mapping[str, str], data_dir: str, built_in: str, large_files: list[str]) -> BrowserApp:
    """Prepare this interpreter, and return its app. Each of `large_files` stays empty until it is fetched."""
    unfetched = frozenset(large_files)

    def stop_at_unfetched(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and str(arguments[0]) in unfetched and not Path(arguments[0]).stat().st_size:
            raise NotFetched(arguments[0])

    anyio.to_thread.run_sync = _run_inline  # type: ignore[assignment]
    app = BrowserApp(settings, data_dir, built_in)
    for path in map(Path, large_files):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    sys.addaudithook(stop_at_unfetched)
    return app


async def _run_inline(function: Callable[..., Any], *arguments: Any, **_: Any) -> Any:
    """Call what Starlette would give to a thread. Pyodide has none."""
    return function(*arguments)

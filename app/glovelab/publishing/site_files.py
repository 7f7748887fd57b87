"""Every file of a published site. The server's own app renders them."""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from glovelab.config import Config, using_config
from glovelab.errors import GloveLabError
from glovelab.publishing.engine_files import engine_files
from glovelab.publishing.runtime import runtime_files
from glovelab.publishing.site_text import add_to_library
from glovelab.render import assets
from glovelab.render.contents import PARTS
from glovelab.resources import STATIC
from glovelab.training.progress import ProgressListener
from glovelab.web import in_process, library
from glovelab.web.app import create_app
from glovelab.web.in_browser import LIMITS, OWNER
from glovelab.web.static_site import SCOPE_KEY, StaticSite
from glovelab.widgets import widgets

# What a server would offer as a job is computed in the request, since no reader is waiting for it.
_LIMITS = LIMITS.model_copy(update={"request_seconds": LIMITS.job_seconds, "request_mb": LIMITS.job_mb})


def render_site(texts: dict[str, str], listener: ProgressListener) -> dict[str, bytes]:
    """Return the content of each file by its path in the folder. With no `texts`, the corpus is built in.

    The app has an empty data folder of its own, so nothing that the user has uploaded or fetched gets in.
    """
    runtime = runtime_files(listener)
    with TemporaryDirectory(prefix="glovelab-", ignore_cleanup_errors=True) as data_dir:
        with using_config(Config(data_dir=Path(data_dir))):
            settings = {"corpus": add_to_library(OWNER, texts)} if texts else {}
        manifest, engine = engine_files(runtime, settings, Path(data_dir))
        config = Config(data_dir=Path(data_dir), limits=_LIMITS)
        pages = asyncio.run(_fetch_all(config, StaticSite(settings, manifest), listener))
    # This file tells GitHub Pages to serve the folder as it is.
    return pages | engine | _static_files() | {".nojekyll": b""}


async def _fetch_all(config: Config, site: StaticSite, listener: ProgressListener) -> dict[str, bytes]:
    """Return the parts and the embeds, and then whatever they link to: slides, exports and programs."""
    app, files, lacking = create_app(config), dict[str, bytes](), []
    cookie = {"cookie": f"{library.COOKIE}={OWNER}"}
    for path in ["/", *(part.path for part in PARTS.values()), *(f"/embed/{name}" for name in widgets())]:
        site.link(path)
    listener.begin("Pages", len(site.addresses))
    while wanted := [file for file in site.addresses if file not in files]:
        for file in wanted:
            reply = await in_process.request(app, site.addresses[file], cookie, {SCOPE_KEY: site})
            if reply.status != 200 and not file.endswith(".html"):
                raise GloveLabError(f"{file} could not be made. {json.loads(reply.body)['detail']}")
            if reply.status != 200:
                lacking.append(file)
            files[file] = bytes(reply.body)
            listener.advance(1)
        listener.begin("Exports", len(site.addresses) - len(files))
    if lacking:
        listener.notice(f"These pages say why their figure could not be computed: {', '.join(lacking)}.")
    return files


def _static_files() -> dict[str, bytes]:
    """Return the scripts, the joined style sheet and the fonts, with the licences that must go with them."""
    files = {
        name: asset.body
        for name, asset in assets.assets().items()
        if asset.media_type != "text/css" or name == assets.STYLE_SHEET
    }
    files |= {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in STATIC.rglob("*.LICENSE")}
    return {f"static/{assets.fingerprint()}/{name}": body for name, body in sorted(files.items())}

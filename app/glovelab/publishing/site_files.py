"""Every file of a published site. The server's own app renders them."""

import asyncio
import json
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from glovelab.config import Config, Limits, using_config
from glovelab.errors import GloveLabError
from glovelab.publishing.site_text import add_to_library
from glovelab.render import assets
from glovelab.render.contents import PARTS
from glovelab.resources import STATIC
from glovelab.training.progress import ProgressListener
from glovelab.web import in_process, library
from glovelab.web.app import create_app
from glovelab.web.static_site import SCOPE_KEY, StaticSite
from glovelab.widgets import widgets

# What a server would offer as a job is computed in the request, since no reader is waiting for it.
_LIMITS = Limits(read_only=True, request_seconds=Limits().job_seconds, request_mb=Limits().job_mb)


def render_site(texts: dict[str, str], listener: ProgressListener) -> dict[str, bytes]:
    """Return the content of each file by its path in the folder. With no `texts`, the corpus is built in.

    The app has an empty data folder of its own, so nothing that the user has uploaded or fetched gets in.
    """
    owner = secrets.token_hex(16)
    with TemporaryDirectory(prefix="glovelab-", ignore_cleanup_errors=True) as data_dir:
        with using_config(Config(data_dir=Path(data_dir))):
            site = StaticSite({"corpus": add_to_library(owner, texts)} if texts else {})
        pages = asyncio.run(
            _fetch_all(Config(data_dir=Path(data_dir), limits=_LIMITS), site, owner, listener)
        )
    # This file tells GitHub Pages to serve the folder as it is.
    return pages | _static_files() | {".nojekyll": b""}


async def _fetch_all(
    config: Config, site: StaticSite, owner: str, listener: ProgressListener
) -> dict[str, bytes]:
    """Return the parts and the embeds, and then whatever they link to: slides, exports and programs."""
    app, files, lacking = create_app(config), dict[str, bytes](), []
    cookie = {"cookie": f"{library.COOKIE}={owner}"}
    for path in ["/", *(part.path for part in PARTS.values()), *(f"/embed/{name}" for name in widgets())]:
        site.link(path)
    listener.begin("Pages", len(site.addresses))
    while wanted := [file for file in site.addresses if file not in files]:
        for file in wanted:
            reply = await in_process.get(app, site.addresses[file], cookie, {SCOPE_KEY: site})
            if reply.status != 200 and reply.media_type != "text/html":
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

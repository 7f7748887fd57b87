"""The files from which a reader's browser runs the app: the runtime, our package, and the built-in data.

Each has a hash of its content in its path, so a browser may keep it for ever.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

import glovelab
from glovelab.publishing.zipping import zipped
from glovelab.resources import CORPUS, TEMPLATES

_PACKAGE = Path(glovelab.__file__).parent
_SHIPPED = "glovelab/_shipped"
_LARGE_BYTES = 50_000
"""Data of this size is fetched when a request first opens it, as .bin, since a host may unpack a .gz."""


def engine_files(
    runtime: Mapping[str, bytes], settings: Mapping[str, str], data_dir: Path
) -> tuple[str, dict[str, bytes]]:
    """Return the path of the manifest that the worker reads, and every file by its path in the site.

    `data_dir` holds the corpus that `settings` names, if they name one.
    """
    files: dict[str, bytes] = {}

    def add(name: str, content: bytes) -> str:
        files[path := f"engine/{_short_hash(content)}-{name}"] = content
        return path

    corpus = _read(CORPUS, "**/*", f"{_SHIPPED}/corpus")
    large = {name: body for name, body in corpus.items() if len(body) >= _LARGE_BYTES}
    app = _read(_PACKAGE, "**/*.py", "glovelab") | _read(TEMPLATES, "**/*", f"{_SHIPPED}/templates")
    app |= {name: body for name, body in corpus.items() if name not in large}
    app |= _read(data_dir, "items/**/*", "library") | _read(data_dir, "owners/**/*", "library")
    folder = f"engine/{_short_hash(b''.join(runtime.values()))}-python"
    files |= {f"{folder}/{name}": body for name, body in runtime.items()}
    manifest = {
        "runtime": folder,
        "app": add("glovelab.zip", zipped(app)),
        "kernel": add("exact.js", (_PACKAGE / "glove" / "kernels" / "exact.js").read_bytes()),
        "large": {
            name: {"file": add(f"{Path(name).name}.bin", body), "bytes": len(body)}
            for name, body in large.items()
        },
        "settings": settings,
    }
    return add("manifest.json", json.dumps(manifest, indent=1).encode()), files


def _read(folder: Path, pattern: str, prefix: str) -> dict[str, bytes]:
    paths = sorted(path for path in folder.glob(pattern) if path.is_file())
    return {f"{prefix}/{path.relative_to(folder).as_posix()}": path.read_bytes() for path in paths}


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]

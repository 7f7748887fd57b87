"""Python for a browser: Pyodide from npm, and the packages in `runtime-packages.txt` from pip.

Both clients use the user's own registries, mirrors and proxies. Every file is pinned by its hash, and is kept
in the user's cache folder, so it is fetched once.
"""

import gzip
import re
import shutil
import subprocess
import sys
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from glovelab.errors import GloveLabError
from glovelab.publishing.zipping import zipped
from glovelab.storage.store import file_digest
from glovelab.training.progress import ProgressListener

PYODIDE = "pyodide@314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
PACKAGES = Path(__file__).with_name("runtime-packages.txt")

# A plain file host may not know .mjs or .wasm, may compress nothing, and may unpack what is called .gz.
_WASM = "pyodide.asm.wasm.bin"
_PYODIDE_FILES = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    _WASM: "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}
# MarkupSafe has no wheel for browsers. Without its compiled module, any other wheel is its pure-Python form.
_PIP_TARGET = "--python-version 3.14 --platform pyemscripten_2026_0_wasm32 --platform win_amd64"
_NEVER_IMPORTED = re.compile(r"/(tests|f2py|include)/|\.(pyi|pyd|pxd|pyx|a|c)$|/RECORD$")
_CREDIT = f"""This folder holds {PYODIDE}, with its code unchanged.
Pyodide is under the Mozilla Public License 2.0, and its source is at https://github.com/pyodide/pyodide.
It contains Python, under the Python Software Foundation License.
Each package in packages.zip has its licence in its .dist-info folder.
"""


def cache_folder() -> Path:
    return user_cache_path("glovelab", appauthor=False) / "runtime"


def runtime_files(listener: ProgressListener) -> dict[str, bytes]:
    """Return Pyodide's files by name, and the packages as packages.zip."""
    npm = [shutil.which("npm") or "npm", "pack", PYODIDE, "--ignore-scripts", "--loglevel=error"]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    pip += [*_PIP_TARGET.split(), "--require-hashes", "--requirement", str(PACKAGES)]
    hashes = re.findall(r"sha256:(\w+)", PACKAGES.read_text("utf-8"))
    (archive,) = _cached([PYODIDE_SHA256], "Pyodide", npm, listener)
    with tarfile.open(archive) as tar:
        members = {name: tar.extractfile(f"package/{original}") for name, original in _PYODIDE_FILES.items()}
        files = {name: member.read() for name, member in members.items() if member}
    files[_WASM] = gzip.compress(files[_WASM], 6, mtime=0)
    packages: dict[str, bytes] = {}
    for path in _cached(hashes, "Python’s packages", pip, listener):
        with zipfile.ZipFile(path) as wheel:
            wanted = [
                name for name in wheel.namelist() if name[-1] != "/" and not _NEVER_IMPORTED.search(name)
            ]
            packages |= {name: wheel.read(name) for name in wanted}
    return files | {"packages.zip": zipped(packages), "README.txt": _CREDIT.encode()}


def _cached(hashes: Iterable[str], what: str, command: list[str], listener: ProgressListener) -> list[Path]:
    """Return the files with these hashes. If any is missing or damaged, `command` downloads them first."""
    paths = [cache_folder() / each for each in hashes]
    if all(map(_is_intact, paths)):
        return paths
    listener.begin(f"Fetching {what}", None)
    cache_folder().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache_folder()) as folder:
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        except FileNotFoundError:
            raise GloveLabError(
                f"Fetching {what} needs npm, which comes with Node.js. Install that."
            ) from None
        if done.returncode:
            said = "\n".join(done.stderr.strip().splitlines()[-6:])
            raise GloveLabError(f"{what} could not be fetched. That needs the network, once.\n{said}")
        for file in Path(folder).iterdir():
            if (path := cache_folder() / file_digest(file)) in paths:
                file.replace(path)
    if not all(map(_is_intact, paths)):
        raise GloveLabError(f"What came as {what} does not have the expected hash, so it was not kept.")
    return paths


def _is_intact(path: Path) -> bool:
    return path.is_file() and file_digest(path) == path.name

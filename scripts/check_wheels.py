"""Check that an install compiles nothing, on each system and Python that the README names.

python scripts/check_wheels.py

pip takes a newer release's source over an older one's wheel, so each package must have a wheel at the very
version that is chosen. uv chooses the versions, because `pip download --platform` would read the markers in
pyproject.toml as they apply to this machine. It needs the network, and takes a few minutes.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).parents[1] / "pyproject.toml"
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
_MANYLINUX = ("2014", *(f"_2_{minor}" for minor in range(17, 29)))


class System(NamedTuple):
    uv_platform: str
    wheel_tags: list[str]
    pythons: tuple[str, ...] = PYTHONS


SYSTEMS = {
    "Linux, x86-64": System("x86_64-manylinux_2_28", [f"manylinux{each}_x86_64" for each in _MANYLINUX]),
    "Linux, Arm": System("aarch64-manylinux_2_28", [f"manylinux{each}_aarch64" for each in _MANYLINUX]),
    "macOS, Apple silicon": System("aarch64-apple-darwin", ["macosx_13_0_arm64"]),
    "macOS, Intel": System("x86_64-apple-darwin", ["macosx_13_0_x86_64"], PYTHONS[:3]),
    "Windows, x86-64": System("x86_64-pc-windows-msvc", ["win_amd64"]),
}


def download_wheels(system: System, python: str, folder: Path) -> None:
    """Choose the versions for a system and download their wheels, or raise CalledProcessError."""
    pins = folder / "pins.txt"
    pins.unlink(missing_ok=True)
    choose = ["uv", "pip", "compile", str(PROJECT), "--python-platform", system.uv_platform, "-o", str(pins)]
    download = ["pip", "download", "--no-deps", "--only-binary=:all:", "-r", str(pins), "-d", str(folder)]
    for command in choose, [*download, *(f"--platform={tag}" for tag in system.wheel_tags)]:
        arguments = [sys.executable, "-m", *command, "--quiet", "--python-version", python]
        subprocess.run(arguments, check=True, capture_output=True, text=True)


def main() -> None:
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        for name, system in SYSTEMS.items():
            for python in system.pythons:
                try:
                    download_wheels(system, python, Path(folder))
                    outcome = "every package has a wheel"
                except subprocess.CalledProcessError as error:
                    failed, outcome = True, error.stderr.strip().splitlines()[-1]
                print(f"{name}, Python {python}: {outcome}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()

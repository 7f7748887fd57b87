"""`make run`, with stand-ins for Python and pip."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows installs with pip alone")


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def make(tmp_path):
    """make(python3=14) runs `make run` where that is the only Python, and is 3.14."""
    for name in "Makefile", "pyproject.toml", "scripts/install.sh":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    tools = tmp_path / "tools"
    write_script(tmp_path / "template" / "bin" / "pip", "! test -e offline")
    write_script(tmp_path / "template" / "bin" / "glovelab", "read minor < .venv/minor; echo on 3.$minor")
    tools.mkdir()
    for name in "make", "sh", "cp", "rm", "touch":
        (tools / name).symlink_to(shutil.which(name))

    def run(**pythons):
        for name, minor in pythons.items():
            check = f'exec "{sys.executable}" -S -c "import sys; sys.version_info = (3, {minor}); $2"'
            venv = f"cp -R template .venv; echo {minor} > .venv/minor"
            write_script(tools / name, f'if test "$1" = -c; then {check}; fi; {venv}')
        return subprocess.run(
            ["make", "-s", "run"], cwd=tmp_path, env={"PATH": str(tools)}, capture_output=True, text=True
        )

    return run


@pytest.mark.parametrize(
    ("pythons", "chosen"),
    [({"python3": 14}, 14), ({"python3": 14, "python3.12": 12}, 12), ({"python3": 9, "python3.14": 14}, 14)],
)
def test_a_python_that_has_gensim_is_preferred(make, pythons, chosen):
    assert make(**pythons).stdout == f"on 3.{chosen}\n"


def test_an_old_python_is_refused(make, tmp_path):
    assert "needs Python 3.11 or later" in make(python3=10).stderr
    assert not (tmp_path / ".venv").exists()


def test_a_failed_first_install_leaves_no_venv(make, tmp_path):
    (tmp_path / "offline").touch()
    assert "The install failed" in make(python3=14).stderr
    assert not (tmp_path / ".venv").exists()
    (tmp_path / "offline").unlink()
    assert make(python3=13).stdout == "on 3.13\n"


def test_a_failed_install_keeps_a_venv_that_was_there(make, tmp_path):
    shutil.copytree(tmp_path / "template", tmp_path / ".venv")
    (tmp_path / "offline").touch()
    assert "The install failed" in make(python3=13).stderr
    assert (tmp_path / ".venv" / "bin" / "glovelab").exists()

"""The shape of the project: its names, its wheel, and the example in its architecture page."""

import ast
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest

import glovelab
from glovelab.widgets import widgets

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "app" / "glovelab"
MODULES = [path for path in PACKAGE.rglob("*.py") if not path.stem.startswith("__")]


def repeated(names):
    return [name for name, times in Counter(names).items() if times > 1]


def test_no_two_modules_share_a_name():
    packages = [path.parent.name for path in PACKAGE.rglob("__init__.py")]
    assert repeated([*packages, *(path.stem for path in MODULES)]) == []


def test_no_two_classes_share_a_name():
    nodes = (node for path in MODULES for node in ast.walk(ast.parse(path.read_bytes())))
    assert repeated(node.name for node in nodes if isinstance(node, ast.ClassDef)) == []


def test_no_module_can_replace_a_public_name():
    """Importing `glovelab.train` would rebind the function of that name to the module."""
    assert {path.stem for path in PACKAGE.iterdir()} & set(glovelab.__all__) == set()


def test_each_widget_is_in_the_module_named_for_it():
    homes = {name: each.compute.__module__.rpartition(".")[2] for name, each in widgets().items()}
    assert homes == {name: f"{name}_widget" for name in widgets()}


def test_the_widgets_folder_holds_nothing_else():
    assert {path.stem for path in MODULES if path.is_relative_to(PACKAGE / "widgets")} == {
        f"{name}_widget" for name in widgets()
    }


def run(script, folder, path):
    environment = os.environ | {"PYTHONPATH": str(path)}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


CLIENT = """
from fastapi.testclient import TestClient
from glovelab.config import from_environment
from glovelab.web.app import create_app
client = TestClient(create_app(from_environment()), base_url="http://localhost")
"""


@pytest.mark.slow
def test_the_wheel_serves_the_whole_site_from_anywhere(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    # numba would take ten seconds to compile the kernels again. It trusts its cache by each source's date.
    kernels, installed = (
        package / "glove" / "kernels" for package in (PACKAGE, tmp_path / "site" / "glovelab")
    )
    for source in installed.glob("*.py"):
        shutil.copystat(kernels / source.name, source)
    (installed / "__pycache__").mkdir()
    for compiled in kernels.glob("__pycache__/*.nb?"):
        shutil.copy(compiled, installed / "__pycache__")
    script = """
import re
from glovelab.resources import STATIC
from glovelab.render.contents import PARTS
assets = re.findall(r'"(/static/[^"]+)"', client.get("/").text)
print(STATIC, {client.get(path).status_code for path in [*assets, *(part.path for part in PARTS.values())]})
"""
    assert run(CLIENT + script, tmp_path, tmp_path / "site").split() == [
        str(tmp_path.resolve() / "site" / "glovelab" / "_shipped" / "static"),
        "{200}",
    ]


@pytest.mark.slow
def test_the_documented_way_to_add_a_widget_works(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    module, template = (re.search(rf"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("python", "jinja"))
    (tmp_path / "busiest_widget.py").write_text(module)
    (tmp_path / "widgets").mkdir()
    (tmp_path / "widgets" / "busiest.html").write_text(template)
    script = """
from glovelab.web.templating import environment
environment().loader.searchpath.append(".")
print(client.get("/api/busiest?top=1").json()["partners"], end=" ")
print("5 commonest words" in client.get("/embed/busiest").text)
"""
    placed = "from glovelab.widgets import essay; essay.__path__.append('.')"
    assert run(f"{placed}{CLIENT}{script}", tmp_path, ROOT / "app").strip() == "{'the': 36} True"

"""The shape of the project: its layers, its wheel, and the example in its architecture page."""

import ast
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "app" / "glovelab"
WEB_STACK = {"fastapi", "starlette", "jinja2", "uvicorn", "plotly"}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("layer", "may_use", "may_not_use"),
    [
        ("engine", {"engine"}, WEB_STACK | {"pathlib", "shutil", "tempfile"}),
        ("files", {"engine", "files"}, WEB_STACK),
        ("widgets", {"engine", "files", "widgets"}, WEB_STACK - {"plotly"}),
    ],
)
def test_imports_point_one_way(layer, may_use, may_not_use):
    for path in (PACKAGE / layer).rglob("*.py"):
        for top, *rest in (name.split(".") for name in imported(path)):
            assert top not in may_not_use, path
            assert top != "glovelab" or rest[0] in may_use, path


def run(script, folder, path):
    environment = os.environ | {"PYTHONPATH": str(path)}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


CLIENT = """
from fastapi.testclient import TestClient
from glovelab.web.app import create_app
client = TestClient(create_app(), base_url="http://localhost")
"""


def test_the_wheel_serves_the_whole_site_from_anywhere(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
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


def test_the_documented_way_to_add_a_widget_works(tmp_path):
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    module, template = (re.search(rf"```{kind}\n(.*?)```", page, re.S)[1] for kind in ("python", "jinja"))
    (tmp_path / "busiest.py").write_text(module)
    (tmp_path / "widgets").mkdir()
    (tmp_path / "widgets" / "busiest.html").write_text(template)
    script = """
from glovelab.web.page import environment
environment().loader.searchpath.append(".")
print(client.get("/api/busiest?top=1").json()["partners"], end=" ")
print("5 commonest words" in client.get("/embed/busiest").text)
"""
    assert run(f"import busiest{CLIENT}{script}", tmp_path, ROOT / "app").strip() == "{'the': 36} True"

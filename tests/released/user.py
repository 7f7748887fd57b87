"""Take recorded steps as a user does: over HTTP, at the command line, or from `import glovelab`.

Nothing here imports a module inside the package, so any of them can be moved or renamed.
"""

import dataclasses
import io
import json
import os
import shlex
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib.metadata import entry_points
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import glovelab
from tests.released.compare import shorten
from tests.released.contents import read_file
from tests.released.replies import describe_reply
from tests.server import eventually


class Completed(NamedTuple):
    status: int
    stdout: bytes
    stderr: str


def run_command(words, stdin=b""):
    """Call the installed `glovelab` script in this process, which saves a second of imports each time."""
    (script,) = entry_points(group="console_scripts", name="glovelab")
    stdout, stderr = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with (
        patch.multiple(sys, argv=["glovelab", *words], stdin=io.TextIOWrapper(io.BytesIO(stdin))),
        patch.dict(os.environ),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
    ):
        try:
            status = script.load()()
        except SystemExit as stop:
            status = stop.code
    return Completed(status or 0, stdout.buffer.getvalue(), stderr.getvalue())


def await_job(client, job, state):
    """Follow a job until it is in this state, and return it. Fail at once if it ends in another."""

    def reached():
        now = client.get(f"/api/jobs/{job['id']}").json()
        assert now["state"] in (state, "queued", "running"), now
        return now["state"] == state and now

    return eventually(reached)


class User:
    """One user, with a working folder, a data folder `data` inside it, and a browser's cookies."""

    def __init__(self, folder, client):
        self.folder, self.client = folder, client
        self.names = {"glovelab": glovelab, "np": np}
        self.last_id = ""

    def take(self, step):
        """Take a step, and return what it gives in the form that is recorded."""
        act = self._request if "request" in step else self._run if "run" in step else self._evaluate
        with chdir(self.folder), patch.dict(os.environ, GLOVELAB_DATA_DIR=str(self.folder / "data")):
            return shorten(_without(act(step), step.get("omit", ())))

    def send(self, step):
        """Send a step's request. `{id}` in it stands for the id in the last JSON reply."""
        step = json.loads(json.dumps(step).replace("{id}", self.last_id))
        method, address = step["request"].split(" ", 1)
        files = [("files", (name, (self.folder / name).read_bytes())) for name in step.get("files", ())]
        return self.client.request(
            method,
            address,
            json=step.get("json"),
            data=step.get("form"),
            files=files or None,
            headers=step.get("headers"),
            follow_redirects=method == "GET",
        )

    def _request(self, step):
        found = describe_reply(self.send(step), step.get("look for", ()))
        if isinstance(found.get("json"), dict):
            self.last_id = found["json"].get("id", self.last_id)
        return found

    def _run(self, step):
        words, before = shlex.split(step["run"])[1:], self._files()
        done = run_command(words, Path(step["stdin"]).read_bytes() if "stdin" in step else b"")
        printed = read_file(step.get("prints", ".json" if "--json" in words else ""), done.stdout)
        if "by" in step:
            printed = {record[step["by"]]: record for record in printed}
        written = {name: read_file(name, data) for name, data in self._files().items() - before.items()}
        return {"status": done.status, "printed": printed, "wrote": dict(sorted(written.items()))}

    def _evaluate(self, step):
        try:
            return {"value": _as_json(eval(step["python"], self.names))}
        except glovelab.GloveLabError as error:
            return {"refused": error.setting}

    def _files(self):
        """The user's own files, which leaves out the data folder and a run's hidden folder."""
        paths = (path for path in Path().rglob("*") if path.is_file() and path.parts[0] != "data")
        return {path.as_posix(): path.read_bytes() for path in paths if ".unfinished" not in path.parts}


def _without(value, fields):
    if isinstance(value, dict):
        return {key: _without(item, fields) for key, item in value.items() if key not in fields}
    return [_without(item, fields) for item in value] if isinstance(value, list) else value


def _as_json(value):
    if isinstance(value, glovelab.Vectors):
        return {"words": list(value.words), "matrix": value.matrix.tolist()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Path):
        return value.as_posix()
    if dataclasses.is_dataclass(value):
        return {field.name: _as_json(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return {name: _as_json(item) for name, item in value._asdict().items()}
    return list(map(_as_json, value)) if isinstance(value, list | tuple) else value

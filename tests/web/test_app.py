"""An app is made from its config alone."""

import pytest
from fastapi.testclient import TestClient

from glovelab.config import Config, Limits
from glovelab.storage import subprocesses
from glovelab.web.app import create_app
from tests.job_samples import SHORT_JOB
from tests.server import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def client_of(tmp_path, monkeypatch):
    """client_of(name, **limits) reaches a new app. Any reading of the environment would fail."""
    monkeypatch.setenv("GLOVELAB_CELLS", "many")

    def make(name, **limits):
        config = Config(data_dir=tmp_path / name, limits=Limits(**limits), job_priority="normal")
        return TestClient(create_app(config), base_url="http://localhost")

    return make


def test_two_apps_share_no_limit_and_no_upload(client_of, tmp_path, monkeypatch):
    monkeypatch.setattr(subprocesses, "MIN_SUBPROCESS_BYTES", 1)
    first, second = client_of("first"), client_of("second", vocabulary=2)
    corpus = first.post("/api/corpora", json={"text": "ice is cold"}).json()["id"]
    assert [each.get(f"/api/fit?corpus={corpus}").status_code for each in (first, second)] == [200, 404]
    refused = second.post("/api/corpora", json={"text": "ice is cold"})
    assert (refused.status_code, "GLOVELAB_VOCABULARY" in refused.text) == (413, True)
    assert [path.parts[-3] for path in tmp_path.glob("*/items/*")] == ["first"]


def test_two_apps_share_no_result_and_a_job_has_its_apps_config(client_of, tmp_path):
    patient, hasty = client_of("patient"), client_of("hasty", request_seconds=0.05)
    assert [each.get("/api/fit", params=SHORT_JOB).status_code for each in (patient, hasty)] == [200, 409]
    job = hasty.post("/api/jobs", json={"widget": "fit", "settings": SHORT_JOB}).headers["location"]
    eventually(lambda: hasty.get(job).json()["state"] not in ("queued", "running"))
    assert hasty.get("/api/fit", params=SHORT_JOB).status_code == 200
    assert {path.parts[-3] for path in tmp_path.glob("*/results/*")} == {"hasty"}

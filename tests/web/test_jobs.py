import shutil
from pathlib import Path

import psutil
import pytest

from glovelab import config
from glovelab.jobs import job_records
from glovelab.jobs.job_process import MAX_CURVE_POINTS, StepProgress
from glovelab.storage import store
from tests.job_samples import SHORT_JOB, WIDGET, endless_job_settings, job_processes
from tests.server import eventually

pytestmark = pytest.mark.slow

STORED = Path(__file__).parents[1] / "stored" / "jobs-1"


@pytest.fixture(autouse=True)
def isolated_data_dir(tmp_path, configure, client):
    """Give each test its own data folder, and cancel its jobs afterwards."""
    configure(data_dir=tmp_path, request_seconds=0.05)
    yield
    with job_records.locked_jobs() as jobs:
        for job in jobs.active():
            jobs.update(job, state="cancelled")
    eventually(lambda: not job_processes() and not list(tmp_path.glob("jobs/*.lock")))


def post(client, settings, widget=WIDGET):
    return client.post("/api/jobs", json={"widget": widget, "settings": settings})


def start(client, settings):
    """Start a job and return its URL."""
    response = post(client, settings)
    assert response.status_code == 202, response.text
    return response.headers["location"]


def wait_until(client, job, condition):
    """Poll a job until `condition` is true of its JSON, and return that JSON."""
    return eventually(lambda: condition(state := client.get(job).json()) and state)


def wait_for_end(client, job):
    return wait_until(client, job, lambda state: state["state"] not in ("queued", "running"))


def test_a_job_turns_a_409_into_the_same_result_that_a_request_would_give(client, api, configure):
    refused = client.get(f"/api/{WIDGET}", params=SHORT_JOB)
    assert (refused.status_code, job_processes()) == (409, [])
    job = start(client, SHORT_JOB)
    done = wait_for_end(client, job)
    assert (done["state"], done["progress"], done["losses"][-1]["number"]) == ("done", 1, SHORT_JOB["passes"])
    assert done["estimated_seconds"] == refused.json()["seconds"]
    from_job = api(WIDGET, **SHORT_JOB)
    assert post(client, SHORT_JOB).json() == done

    shutil.rmtree(config.data_dir() / "results")
    configure()
    assert post(client, SHORT_JOB).json()["state"] == "queued"
    client.delete(job)
    configure(request_seconds=60)
    assert api(WIDGET, **SHORT_JOB) == from_job


def test_jobs_queue_in_order_and_can_be_cancelled(client, configure):
    configure(queued_jobs=3)
    settings = endless_job_settings(client)
    first, second, third = (start(client, settings | {"seed": seed}) for seed in range(3))
    assert start(client, settings | {"cap": "100.0", "width": "300"}) == first
    full = post(client, settings | {"seed": 3})
    assert (full.status_code, full.headers["retry-after"]) == (503, "30")
    assert "GLOVELAB_QUEUED_JOBS" in full.text

    running = wait_until(client, first, lambda state: len(state["losses"]) > 1)
    assert running["seconds_left"] > 0 and 0 < running["progress"] < 1
    (process,) = job_processes()
    assert [client.get(job).json()["state"] for job in (second, third)] == ["queued", "queued"]

    assert [client.delete(job).json()["state"] for job in (second, first)] == ["cancelled", "cancelled"]
    eventually(lambda: not process.is_running())
    wait_until(client, third, lambda state: state["state"] == "running")
    assert client.get(second).json()["state"] == "cancelled"


def test_a_job_whose_process_is_killed_says_so_and_can_be_started_again(client):
    job = start(client, settings := endless_job_settings(client))
    eventually(job_processes)[0].kill()
    killed = wait_for_end(client, job)
    assert (killed["state"], "killed" in killed["message"]) == ("interrupted", True)
    assert post(client, settings).json()["state"] == "queued"


def test_a_job_runs_at_idle_priority(client, configure):
    configure(job_priority="idle")
    start(client, endless_job_settings(client))
    (process,) = eventually(job_processes)
    eventually(lambda: process.nice() == getattr(psutil, "IDLE_PRIORITY_CLASS", 19))


def test_a_job_is_deleted_with_its_corpus(client):
    job = start(client, settings := endless_job_settings(client))
    (process,) = eventually(job_processes)
    store.remove(settings["corpus"])
    eventually(lambda: not process.is_running())
    assert client.get(job).status_code == 404


def test_a_job_that_fails_gives_the_reason(client):
    failed = wait_for_end(client, start(client, SHORT_JOB | {"rate": 1e9, "rule": "stanford"}))
    assert (failed["state"], "diverged" in failed["message"]) == ("failed", True)


def test_a_job_far_past_its_estimate_is_stopped(client, monkeypatch):
    monkeypatch.setattr("glovelab.jobs.queue._OVERRUN_FACTOR", 0)
    stopped = wait_for_end(client, start(client, endless_job_settings(client)))
    assert (stopped["state"], "GLOVELAB_JOB_SECONDS" in stopped["message"]) == ("failed", True)


@pytest.mark.parametrize(
    ("widget", "settings", "status", "message"),
    [
        ("nothing", {}, 422, "no widget"),
        (WIDGET, {"raech": 3}, 422, "raech"),
        (WIDGET, {"width": 0}, 422, "width"),
        (WIDGET, {"corpus": "missing"}, 404, "no corpus"),
        (WIDGET, SHORT_JOB | {"text": "ice is cold and steam is hot"}, 422, "never stored"),
        (WIDGET, SHORT_JOB | {"passes": 1000}, 422, "GLOVELAB_JOB_SECONDS"),
    ],
)
def test_an_impossible_job_is_refused_before_it_is_queued(
    client, configure, widget, settings, status, message
):
    configure(job_seconds=0.1)
    refused = post(client, settings, widget)
    assert (refused.status_code, message in refused.json()["detail"]) == (status, True)
    assert not list(config.data_dir().glob("jobs/*"))


def test_a_read_only_server_offers_no_button(client, configure):
    assert "<button>Start</button>" in client.get(f"/embed/{WIDGET}", params=SHORT_JOB).text
    configure(read_only=True)
    page = client.get(f"/embed/{WIDGET}", params=SHORT_JOB).text
    assert "read-only" in page and "<button>Start</button>" not in page
    assert post(client, SHORT_JOB).status_code == 403


def test_only_the_newest_ended_jobs_are_kept(client, monkeypatch):
    monkeypatch.setattr(job_records, "MAX_ENDED_JOBS", 2)
    jobs = [start(client, {"seed": seed}) for seed in range(5)]
    assert sum(client.get(job).status_code == 200 for job in jobs) == 2


def test_a_job_stored_in_format_1_by_a_server_that_was_killed(client):
    shutil.copytree(STORED, config.data_dir() / "jobs")
    (record,) = STORED.glob("*.json")
    job = client.get(f"/api/jobs/{record.name[:32]}").json()
    assert (job["state"], job["seconds_left"]) == ("interrupted", None)
    assert job["losses"] == [{"number": 1, "loss": 9.5}, {"number": 2, "loss": 4.25}]


def test_time_left_follows_the_pace_of_the_passes_and_long_curves_are_thinned():
    step = StepProgress("name", "fitting", seconds=100, now=0)
    assert (step.seconds_left(now=30), step.seconds_left(now=101)) == (70, None)
    for number in range(1, 501):
        step.report(number / 1000, 1 / number, now=50 + 2 * number)
    assert step.seconds_left(now=1051) == pytest.approx(999)
    losses = step.fields(now=1051)["losses"]
    assert (losses[0].number, losses[-1].number, len(losses) <= MAX_CURVE_POINTS + 1) == (1, 500, True)

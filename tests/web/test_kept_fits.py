"""Fits and running jobs in a browser's library."""

import html
import re
import shutil
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from fastapi.testclient import TestClient

from glovelab.jobs import job_records, queue, work
from glovelab.pipeline import fit_summary
from glovelab.web.library import COOKIE
from tests.lab_pages import add_text, keep, listed, text_of, widget_settings
from tests.server import eventually
from tests.text_samples import zipf_text

TEXT = zipf_text(12_000, 300)
MARKUP = '<img src=x onerror="alert(1)">'
SAMPLE = Path(__file__).parents[1] / "stored" / "fits-1"


@pytest.fixture(autouse=True)
def data_dir(tmp_path, configure):
    configure(data_dir=tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def corpus(client):
    return add_text(client, TEXT, "sea.txt")


@pytest.fixture
def other_client(client):
    """A second browser, with its own cookies."""
    return TestClient(client.app, base_url="http://localhost")


@pytest.fixture
def jobs(configure, monkeypatch, data_dir):
    """Every long fit needs a job. It waits until `jobs.finish()` runs it here, as its process would."""
    configure(request_seconds=0.001)
    tasks = {}

    def wait(record, task, lock):
        tasks[record.id] = task
        eventually(lambda: not queue.status(record.id).active)
        job_records.release(lock)

    def end(state, message=None):
        with job_records.locked_jobs() as table:
            for job in table.active():
                table.update(job, **job_records.final_state(state, message))

    def finish():
        with job_records.locked_jobs() as table:
            active = table.active()
        for job in active:
            listener = SimpleNamespace(step=job.step, begin=lambda *_: None, report=lambda *_: None)
            with work.using_context(work.WorkContext(listener)):
                eventually(lambda job=job: tasks.get(job.id))(job.widget, job.settings)
        end("done")

    monkeypatch.setattr(queue, "_supervise", wait)
    yield SimpleNamespace(finish=finish, end=end)
    end("cancelled")
    eventually(lambda: not list(data_dir.glob("jobs/*.lock")))


def press(client, page, button):
    """Send the job's form that has this button, on the page at this address."""
    forms = re.findall(r'<form method="post" action="/jobs">.*?</form>', client.get(page).text, re.S)
    form = next(form for form in forms if f">{button}<" in form)
    fields = {name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="(.*?)"', form)}
    return client.post("/jobs", data=fields)


def link(client, use, name):
    """The address of one of the links under a fit."""
    pattern = f'<a href="([^"]*)">{use}<span class="unseen"> {re.escape(name)}<'
    return html.unescape(re.search(pattern, client.get("/lab").text)[1])


def test_a_fit_is_named_after_its_text_and_settings_and_reopens_with_them(client, corpus):
    keep(client, corpus=corpus, recipe="best", width=7, distance="uniform")
    keep(client, corpus=corpus, recipe="paper", passes=2)
    fits = listed(client, "fit")
    assert list(fits) == [
        "sea.txt, paper’s recipe, epochs 2",
        "sea.txt, best recipe, distance uniform, width 7",
    ]
    for (name, address), expected in zip(
        fits.items(), [("paper", "50", "2"), ("best", "7", "8")], strict=True
    ):
        page = client.get(address)
        assert tuple(map(widget_settings(page).get, ("recipe", "width", "passes"))) == expected
        assert f"This fit is in your library, as {name}." in text_of(page)


def test_a_name_is_kept_as_text_and_only_its_owner_sees_it(client, other_client):
    item = keep(client, MARKUP, recipe="best")
    assert keep(client, "again", recipe="best") == item and list(listed(client, "fit")) == [MARKUP]
    for page in "/lab", "/lab?only=fit", f"/explorer?vectors={item}&compare.vectors={item}":
        own, foreign = client.get(page), other_client.get(page)
        assert "onerror" in own.text and MARKUP not in own.text
        assert foreign.status_code == 200 and "onerror" not in foreign.text
    for action in "rename", "delete":
        assert other_client.post(f"/lab/items/{item}/{action}", data={"name": "x"}).status_code == 404
    client.post(f"/lab/items/{item}/rename", data={"name": "First try"})
    assert list(listed(client, "fit")) == ["First try"]


def test_a_fit_is_compared_with_another_of_its_text_under_their_names(client, corpus):
    keep(client, "One", corpus=corpus, recipe="best", width=7)
    assert "compare.other=encyclopedia" in link(client, "Compare", "One")
    other = keep(client, "Two", corpus=corpus, recipe="paper", passes=2)
    keep(client, "Toy")
    address = link(client, "Compare", "One")
    assert f"compare.other={other}" in address
    view = text_of(client.get(address.replace("#compare", "&only=compare")))
    assert re.search("One.* in 7 dimensions.*Two.* in 50 dimensions", view)


def test_a_kept_fit_explains_its_neighbours_from_its_own_text(client, api, corpus):
    settings = {"corpus": corpus, "reach": 3, "passes": 2}
    own = api("why", vectors="fit", **settings)
    kept = api("why", vectors=keep(client, **settings), reach=1, first=own["first"])
    assert own["passages"] and {**kept, "settings": None} == {**own, "settings": None}


def test_a_fit_outlives_the_cache_and_its_text_until_it_is_deleted(client, api, configure, corpus, data_dir):
    item = keep(client, "Mine", corpus=corpus, recipe="best", width=7)
    before = client.get("/download/glove.txt", params={"vectors": item}).content
    client.post(f"/lab/items/{corpus}/delete")
    configure(request_seconds=0.001)
    assert client.get("/download/glove.txt", params={"vectors": item}).content == before
    assert client.get(listed(client, "fit")["Mine"]).url.path == "/explorer"
    for widget in "why", "export":
        assert "has been deleted" in api(widget, vectors=item)["reason"]
    assert client.get("/download/corpus.txt", params={"vectors": item}).status_code == 404

    client.post(f"/lab/items/{item}/delete")
    assert not listed(client, "fit") and not list(data_dir.glob("items/*"))
    assert client.get("/api/nearby", params={"vectors": item}).status_code == 404


def test_typed_text_and_an_untrained_fit_cannot_be_kept(client, configure, corpus, data_dir):
    assert "Keep it in my library" not in client.get("/lab", params={"text": "a b c"}).text
    assert "never stored" in client.post("/lab/fits", data={"settings": "text=a+b+c"}).text
    configure(request_seconds=0.001)
    assert client.post("/lab/fits", data={"settings": f"corpus={corpus}&passes=400"}).status_code == 409
    assert [path.name for path in data_dir.glob("items/*")] == [corpus]


def test_a_job_is_listed_by_name_wherever_the_sliders_are_and_then_its_fit(
    client, other_client, corpus, jobs
):
    page = f"/lab?corpus={corpus}&passes=30"
    offer = other_client.get(page)
    assert press(client, page, "Start").status_code == 204
    assert list(listed(client, "running")) == ["sea.txt, best recipe, epochs 30"]
    assert not listed(other_client, "running") and not listed(client, "fit")
    assert "best recipe" not in text_of(client.get("/embed/nearby"))  # it is not in the menu yet

    # Another browser presses Start on the page that it had open, and the first renames the fit.
    settings = html.unescape(re.search(r'name="settings" value="(.*?)"', offer.text)[1])
    other_client.post("/jobs", data={"widget": "fit", "settings": settings, "keep": "1"})
    item = re.search(r'id="item-(\w+)"', client.get("/lab/library").text)[1]
    client.post(f"/lab/items/{item}/rename", data={"name": "Long run"})
    jobs.finish()
    assert list(listed(client, "fit")) == ["Long run"] and not listed(client, "running")
    assert list(listed(other_client, "fit")) == [f"From a link ({corpus[:6]}), best recipe, epochs 30"]
    assert "Explore these vectors" in client.get(listed(client, "fit")["Long run"]).text


def test_after_its_job_a_fits_page_does_not_go_over_the_table_again(client, corpus, jobs, monkeypatch):
    press(client, page := f"/lab?corpus={corpus}&passes=30", "Start")
    jobs.finish()
    monkeypatch.delattr(fit_summary, "summarise_fit")
    assert "Explore these vectors" in client.get(page).text


def test_a_cancelled_fit_leaves_the_library_and_a_failed_one_says_why(client, corpus, jobs):
    press(client, page := f"/lab?corpus={corpus}&passes=30", "Start")
    assert press(client, "/lab", "Cancel").status_code == 204
    assert not listed(client, "running") and not listed(client, "fit")

    press(client, page, "Start again")
    jobs.end("interrupted", "The server stopped.")
    assert "It is not trained. The server stopped. Open it" in text_of(client.get("/lab/library"))
    press(client, *listed(client, "fit").values(), "Start again")
    jobs.finish()
    assert "not trained" not in client.get("/lab").text and len(listed(client, "fit")) == 1


def test_other_jobs_are_listed_but_store_no_fit(client, corpus, jobs, data_dir):
    query = urlencode({"corpus": corpus, "passes": 60})
    press(client, f"/embed/fit?{query}", "Start")
    client.post(
        "/api/jobs", json={"widget": "export", "settings": {"vectors": "fit", "corpus": corpus, "passes": 61}}
    )
    assert list(listed(client, "running")) == [
        "Training, epoch by epoch: sea.txt",
        "Take the vectors with you: sea.txt",
    ]
    jobs.finish()
    assert not listed(client, "fit") and [path.name for path in data_dir.glob("items/*")] == [corpus]


def test_a_full_library_refuses_a_fit_before_its_job_starts(client, configure, corpus, jobs):
    configure(library_items=1)
    reply = press(client, f"/lab?corpus={corpus}&passes=30", "Start")
    assert "Your library is full" in reply.json()["detail"] and not listed(client, "running")


def test_fits_stored_in_format_1_open(client, api, data_dir):
    shutil.copytree(SAMPLE, data_dir)
    client.cookies.set(COOKIE, "s" * 32)
    fits = listed(client, "fit")
    assert fits["Awaited"] == "/lab?corpus=wikipedia&fit.recipe=best#train"
    assert fits["Kept"] == "/lab?corpus=two-topics&fit.recipe=best&width=2#train"
    item = re.search(r"vectors=(\w+)", link(client, "Explore", "Kept"))[1]
    assert api("export", vectors=item)["command"].endswith("utf-8 --width 2")
    assert api("why", vectors=item, first="moon")["passages"]

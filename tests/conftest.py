import gc
import json
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from glovelab.config import from_environment, using_config
from glovelab.jobs.work import WorkContext, using_context
from glovelab.web.app import create_app

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_collection_finish():
    """What has been imported lives to the end, so the garbage collector need not keep scanning it."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """No test touches the real data folder."""
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GLOVELAB_DATA_DIR", str(folder))
        patch.setenv("GLOVELAB_JOB_PRIORITY", "normal")  # an idle job would starve on a busy machine
        yield folder


@pytest.fixture(scope="session", autouse=True)
def work_context(environment):
    """The cache of the tests that call the pipeline without an app."""
    with using_context(WorkContext()):
        yield


@pytest.fixture(scope="session")
def app(environment):
    return create_app(from_environment())


@pytest.fixture
def site(app):
    """Its `app` is the one that `client` reaches."""
    return SimpleNamespace(app=app)


@pytest.fixture
def configure(site):
    """configure(read_only=True) restarts the client's app with that too. The test shares its config."""
    flags = {}

    def restart(**changes):
        flags.update(changes)
        config = from_environment(**flags)
        configs.enter_context(using_config(config))
        site.app = create_app(config)

    with ExitStack() as configs:
        yield restart


@pytest.fixture
def client(site):
    async def current_app(scope, receive, send):
        await site.app(scope, receive, send)

    return TestClient(current_app, base_url="http://localhost")


@pytest.fixture
def api(client):
    """api("fit", reach=3) is that widget's JSON."""

    def get(name, /, **query):
        reply = client.get(f"/api/{name}", params=query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    return get


@pytest.fixture(scope="session")
def figures():
    """The two-topics corpus's figures, from an independent implementation."""
    return json.loads((Path(__file__).parent / "two-topics-figures.json").read_text())

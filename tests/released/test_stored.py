"""What each release stored still opens, whole."""

from contextlib import ExitStack
from functools import cache

import pytest

from tests.released import records
from tests.released.sample import SMALL_BUDGET
from tests.released.user import User
from tests.server import Server, connect

SAMPLES = {path.stem: records.load(path) for path in sorted(records.STORED.glob("*.json"))}


@pytest.fixture(scope="module")
def server_on(tmp_path_factory):
    """server_on(commit) serves the data folder that this release left."""
    with ExitStack() as servers:

        @cache
        def start(commit):
            folder = records.unpack_sample(commit, tmp_path_factory.mktemp(commit))
            return servers.enter_context(Server(folder / "data", *SMALL_BUDGET))

        yield start


@pytest.mark.parametrize(
    ("commit", "case"), [(commit, case) for commit in SAMPLES for case in SAMPLES[commit]]
)
def test_what_was_stored_opens(replay, server_on, tmp_path, commit, case):
    replay(SAMPLES[commit][case], records.unpack_sample(commit, tmp_path), server_on(commit))


@pytest.mark.parametrize("commit", SAMPLES)
def test_without_its_file_no_result_is_served(tmp_path, commit):
    """Otherwise the test above would pass on a result that was lost and computed again."""
    folder = records.unpack_sample(commit, tmp_path)
    for path in folder.glob("data/results/*"):
        path.unlink()
    steps = [steps[0] for case, steps in SAMPLES[commit].items() if case.startswith("result: ")]
    with Server(folder / "data", *SMALL_BUDGET) as server, connect(server.url) as client:
        statuses = {step["request"]: User(folder, client).send(step).status_code for step in steps}
    assert statuses and 200 not in statuses.values(), statuses

from importlib.util import find_spec

import pytest

from tests.released.compare import differences
from tests.released.user import User
from tests.server import Server, connect


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("released")) as server:
        yield server


@pytest.fixture
def replay():
    """replay(steps, folder, server) takes the steps in order, and fails if any breaks its record."""

    def take(steps, folder, server):
        for step in steps:
            if "needs" in step and not find_spec(step["needs"]):
                pytest.skip(f"{step['needs']} is not installed")
        with connect(server.url) as client:
            user = User(folder, client)
            broken = [
                f"{step.get('request') or step.get('run') or step['python']}: {difference}"
                for step in steps
                for difference in differences(step["gives"], user.take(step))
            ]
        if broken:
            pytest.fail("\n".join(broken), pytrace=False)

    return take

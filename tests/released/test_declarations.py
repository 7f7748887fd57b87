"""Every released route, parameter, JSON field, flag and Python name is still declared."""

import pytest

from tests.released import declarations, records
from tests.released.compare import differences
from tests.server import connect

FLAGS = records.load(records.DECLARED / "flags.json")


def test_the_json_api(served):
    with connect(served.url) as client:
        now = declarations.describe_api(client.get("/openapi.json").json())
    assert differences(records.load_api(), now) == []


@pytest.mark.parametrize("command", FLAGS)
def test_a_commands_flags(command):
    assert declarations.accepts(command, FLAGS[command])
    assert not declarations.accepts(command, [*FLAGS[command], "--no-such-flag"])


def test_the_python_names_and_signatures():
    assert differences(records.load(records.DECLARED / "python.json"), declarations.describe_python()) == []

"""Seeded requests from the OpenAPI schema, valid and not: none gives a 500 or breaks the schema."""

from types import SimpleNamespace

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from glovelab.config import Config, from_environment, using_config
from glovelab.jobs import job_records
from glovelab.web.app import create_app

pytestmark = pytest.mark.slow

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
HOST = {"Host": "localhost"}
CONFIG = {
    "seed": 0,
    "generation": {"mode": "all"},
    "phases": {"examples": {"enabled": False}, "coverage": {"enabled": False}},
}

site = SimpleNamespace(app=create_app(Config()))  # This one only lists the routes. Each test has its own.


async def current_app(scope, receive, send):
    await site.app(scope, receive, send)


schema = schemathesis.openapi.from_asgi(
    "/openapi.json", current_app, headers=HOST, config=schemathesis.Config.from_dict(CONFIG)
)


@pytest.fixture(autouse=True)
def short_time_limits(tmp_path):
    """Set short time limits, so that long work is refused at once and the time goes on many requests."""
    config = from_environment(data_dir=tmp_path, request_seconds=0.2, job_seconds=0.4)
    site.app = create_app(config)
    yield
    with using_config(config), job_records.locked_jobs() as jobs:
        for job in jobs.active():
            jobs.update(job, state="cancelled")


@schemathesis.hook("map_query")
def drop_most_made_up_names(context, query):
    """Drop generated names of corpora and vectors, except those of one character.

    A made-up name is a 404 before any widget runs.
    """
    named = ("corpus", "vectors")
    return query and {key: value for key, value in query.items() if key not in named or len(str(value)) == 1}


@schema.parametrize()
@settings(max_examples=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
def test_every_response_conforms_to_the_schema(case):
    case.call_and_validate(headers=HOST, checks=CHECKS)

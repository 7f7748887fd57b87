import re
from pathlib import Path
from typing import get_args

import pytest

from glovelab.config import (
    LimitName,
    Limits,
    environment_variable,
    format_limit,
    limits,
    require_within_limit,
)
from glovelab.errors import GloveLabError, LimitError
from glovelab.pipeline.settings import MAX_TEXT_LENGTH

MANUAL = Path(__file__).parents[1] / "docs" / "limits.md"


def test_a_refusal_names_the_limit_its_value_and_its_variable(monkeypatch):
    monkeypatch.setenv("GLOVELAB_UPLOAD_MB", "1500.5")
    require_within_limit("upload_mb", 1500.5, "Too big.")
    with pytest.raises(LimitError) as refused:
        require_within_limit("upload_mb", 1501, "Too big.", setting="files")
    assert str(refused.value) == (
        "Too big. The limit on the size of an upload is 1,500.5 MB; "
        "whoever runs the server can raise it with GLOVELAB_UPLOAD_MB."
    )
    assert refused.value.setting == "files"


@pytest.mark.parametrize("value", ["lots", "0", "-1", "nan", "1.5"])
def test_a_bad_value_names_its_variable(monkeypatch, value):
    monkeypatch.setenv("GLOVELAB_CELLS", value)
    with pytest.raises(GloveLabError, match=f"GLOVELAB_CELLS={value}"):
        limits()


def test_limit_name_lists_every_numeric_limit():
    assert set(get_args(LimitName)) == set(Limits.model_fields) - {"read_only"}


def test_the_manual_states_every_limit_at_its_default(monkeypatch):
    for name in get_args(LimitName):
        monkeypatch.delenv(environment_variable(name), raising=False)
    rows = dict(
        re.findall(r"^\| `(\w+)` \| (.+?) \|", MANUAL.read_text("utf-8").split("\n## ")[1], re.MULTILINE)
    )
    assert rows == {name: format_limit(name) for name in get_args(LimitName)} | {"read_only": "off"}


def test_typed_text_is_refused_just_past_the_documented_length(client):
    assert f"limit of {MAX_TEXT_LENGTH:,} characters" in MANUAL.read_text("utf-8")
    longest = ("a b " * MAX_TEXT_LENGTH)[:MAX_TEXT_LENGTH]
    assert client.get("/api/corpus", params={"text": longest}).status_code == 200
    assert client.get("/api/corpus", params={"text": f"{longest}c"}).status_code == 422

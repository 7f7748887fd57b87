import re
from pathlib import Path
from typing import get_args

import pytest

from glovelab.config import Limits, Name, limits, require, stated, variable
from glovelab.errors import GloveLabError, LimitError

MANUAL = Path(__file__).parents[1] / "docs" / "limits.md"


def test_a_refusal_names_the_limit_its_value_and_its_variable(monkeypatch):
    monkeypatch.setenv("GLOVELAB_UPLOAD_MB", "1500.5")
    require("upload_mb", 1500.5, "Too big.")
    with pytest.raises(LimitError) as refused:
        require("upload_mb", 1501, "Too big.", setting="files")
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


def test_every_limit_can_be_refused_by_name():
    assert set(get_args(Name)) == set(Limits.model_fields) - {"read_only"}


def test_the_manual_states_every_limit_at_its_default(monkeypatch):
    for name in get_args(Name):
        monkeypatch.delenv(variable(name), raising=False)
    rows = dict(
        re.findall(r"^\| `(\w+)` \| (.+?) \|", MANUAL.read_text("utf-8").split("\n## ")[1], re.MULTILINE)
    )
    assert rows == {name: stated(name) for name in get_args(Name)} | {"read_only": "off"}

"""The comparison lets an addition pass, and names every other change."""

import pytest

from tests.released.compare import all_of, differences, none_but, shorten

LOSSES = [100 / epoch for epoch in range(1, 21)]
RELEASED = {
    "loss": 1.5,
    "cells": 120,
    "words": ["ice", "steam"],
    "losses": LOSSES,
    "rows": [{"word": "ice", "cosine": 0.5}] * 5,
    "message": "There are no words in this text.",
    "seconds": 0.25,
    "fields": all_of(["loss", "words"]),
    "required": none_but(["source"]),
    "reach": {"at least": 1, "at most": 20},
    "seed": {"at least": 0, "at most": None},
}


def changes(now):
    return differences(shorten(RELEASED), shorten(now))


@pytest.mark.parametrize(
    "change",
    [
        {"epochs": 25},
        {"rows": [{"word": "ice", "cosine": 0.5, "count": 9}] * 5},
        {"fields": all_of(["loss", "words", "epochs"])},
        {"required": none_but([])},
        {"reach": {"at least": 0, "at most": None}},
        {"message": "This text is empty."},
        {"seconds": 9},
        {"loss": 1.50001},
    ],
    ids=lambda change: next(iter(change)),
)
def test_an_addition_a_rewording_or_rounding_passes(change):
    assert changes(RELEASED | change) == []


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("loss", 1.501),
        ("loss", "1.5"),
        ("loss", None),
        ("cells", 121),
        ("words", ["steam", "ice"]),
        ("words", ["ice", "steam", "gas"]),
        ("losses", LOSSES[:10] + LOSSES[11:]),
        ("losses", [*LOSSES[:10], 10.0, *LOSSES[11:]]),
        ("rows", [{"word": "ice"}] * 5),
        ("message", None),
        ("seconds", "soon"),
        ("fields", all_of(["loss"])),
        ("required", none_but(["source", "out"])),
        ("reach", {"at least": 2, "at most": 20}),
        ("reach", {"at least": 1, "at most": 19}),
        ("seed", {"at least": 0, "at most": 99}),
    ],
)
def test_any_other_change_is_named(field, value):
    found = changes(RELEASED | {field: value})
    assert found and all(line.startswith(f"/{field}") for line in found)


@pytest.mark.parametrize("field", RELEASED)
def test_a_removal_is_named(field):
    assert changes({name: value for name, value in RELEASED.items() if name != field}) == [
        f"/{field} is gone"
    ]

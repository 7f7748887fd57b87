"""The homework's checks. Each compares a student's function with values from GloveLab's engine."""

from collections.abc import Callable
from typing import Any

import numpy as np

from glovelab.teaching.take_home.plain import count, update, weight


def check_count(cases: list[Any]) -> None:
    for arguments, expected in cases:
        matrix = count(*arguments)
        assert isinstance(matrix, dict), "count should return a dict {(i, j): X}"
        for cell in sorted(expected.keys() | matrix.keys()):
            got, wanted = matrix.get(cell, "nothing"), expected.get(cell, "nothing")
            same = cell in matrix and cell in expected and np.isclose(got, wanted)
            assert same, f"count{arguments} has {got} in cell {cell}, and should have {wanted}"


def check_weight(cases: list[Any]) -> None:
    for arguments, expected in cases:
        got = weight(*arguments)
        assert got is not None, "weight should return a number"
        assert np.isclose(got, expected), f"weight{arguments} gives {got}, and should give {expected}"


def check_update(cases: list[Any]) -> None:
    for (values, sums, gradient, rate, rule), expected in cases:
        call = f"update({values}, {sums}, 1, {gradient}, {rate}, {rule!r})"
        arrays = {"values": np.array(values), "sums": np.array(sums)}
        update(arrays["values"], arrays["sums"], 1, np.array(gradient), rate, rule)
        for (name, got), wanted in zip(arrays.items(), expected, strict=True):
            assert np.allclose(got, wanted), f"{call} leaves {name} as {got.tolist()}, and not {wanted}"


def check_loss(got: float, expected: float) -> None:
    fault = f"the final loss is {got}. With TEXTS and SETTINGS as downloaded, it should be {expected}"
    assert np.isclose(got, expected, rtol=1e-4), fault


def passes(name: str, check: Callable[[], None]) -> bool:
    """Run one check, and say how it went."""
    try:
        check()
    except NotImplementedError:
        print(f"{name}: not written yet")
    except AssertionError as fault:
        print(f"{name}: wrong. {fault}")
    else:
        print(f"{name}: right")
        return True
    return False

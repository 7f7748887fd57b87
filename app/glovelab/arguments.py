"""Checks of the arguments that a program gives the Python API."""

import inspect
import math
import operator
import os
import re
import reprlib
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from glovelab.errors import ArgumentError, join_names

P = ParamSpec("P")
T = TypeVar("T")

StrPath = str | os.PathLike[str]

_MAX_NAME_BYTES, _MAX_PATH_LENGTH = 255, 1024
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxlist, _BRIEF.maxstring, _BRIEF.maxother = 2, 3, 60, 80


def briefly(value: object) -> str:
    """Return a value's `repr` on one line, shortened so that a whole corpus does not fill a message."""
    return " ".join(_BRIEF.repr(value).split())


def wrong_argument(name: str, value: object, wanted: str, *, setting: str | None = None) -> ArgumentError:
    """Return the error that quotes a value and says what is `wanted`. `setting` defaults to `name`."""
    return ArgumentError(f"{name} is {briefly(value)}, but must be {wanted}.", setting=setting or name)


def is_iterable(value: Any) -> bool:
    """Return whether a value is a list or the like. A string, bytes and a numpy scalar are not."""
    has_items = isinstance(value, Iterable) or hasattr(type(value), "__getitem__")
    return has_items and not isinstance(value, str | bytes | type) and getattr(value, "ndim", 1) != 0


def checked_integer(name: str, value: Any) -> int:
    """Return a whole number of any type as an int. It may be a float such as 1e4."""
    try:
        return int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        raise wrong_argument(name, value, "a whole number") from None


def checked_limit(name: str, value: Any) -> int | None:
    """Return a whole number, or None for no limit, which may also be given as infinity."""
    return (
        None
        if value is None or (isinstance(value, float) and value == math.inf)
        else checked_integer(name, value)
    )


def checked_strings(name: str, value: Any) -> list[str]:
    """Return one string, or an iterable of them, as a list."""
    if isinstance(value, str):
        return [value]
    if not is_iterable(value):
        raise wrong_argument(name, value, "a string or a list of strings")
    strings = list(value)
    for number, item in enumerate(strings, 1):
        if not isinstance(item, str):
            raise wrong_argument(f"Item {number:,} of {name}", item, "a string", setting=name)
    return strings


def checked_path(name: str, value: object, *, advice: str = "") -> str:
    """Return a path as a string. `advice` follows the error for anything else, such as a text."""
    path = os.fspath(value) if isinstance(value, os.PathLike) else value
    if isinstance(path, str) and (os.path.exists(path) or _could_be_path(path)):  # noqa: PTH110 (it never raises)
        return path
    raise ArgumentError(f"{wrong_argument(name, value, 'a path')} {advice}".rstrip(), setting=name)


def checks_call(function: Callable[P, T]) -> Callable[P, T]:
    """Make a call with a missing or unknown argument raise ArgumentError, which lists the right ones."""

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*arguments, **keywords)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:  # The call began, so it was well formed.
                raise
            names = [name for name in inspect.signature(function).parameters if name != "self"]
            raise ArgumentError(f"{error}. It takes {join_names(names) or 'no arguments'}.") from None

    return checked


def _could_be_path(text: str) -> bool:
    if len(text) > _MAX_PATH_LENGTH or "\n" in text or "\0" in text:
        return False
    try:
        return max(map(len, re.split(rb"[/\\]", os.fsencode(text)))) <= _MAX_NAME_BYTES
    except UnicodeEncodeError:
        return False

"""The server's `Config`: its data folder, limits and hosts. No other module reads the environment.

`create_app(config)` makes its config current for each of its requests, and for their jobs. Code that needs a
limit or the data folder calls `limits()` or `data_dir()`, and so two apps in one process keep apart.
"""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal, TypeVar

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from glovelab.errors import GloveLabError, LimitError

T = TypeVar("T")

MB = 1_000_000

LimitName = Literal[
    "upload_mb", "unpacked_mb", "text_mb", "paste_mb", "small_file_mb", "files", "library_items",
    "vocabulary", "cells", "request_seconds", "job_seconds", "queued_jobs", "disk_mb", "cache_mb",
    "running_jobs", "requests_in_flight", "request_mb", "reply_mb", "job_mb",
]  # fmt: skip


class ReadOnlyError(GloveLabError):
    """The server is read-only: it stores nothing and starts no jobs."""


class ServerLimitError(LimitError):
    """A request is past one of the `Limits`. The message already says which, and how to raise it."""


class Limits(BaseModel):
    """The limits that a host can set. Each description completes the sentence "The limit on … is".

    The ranges of a page's settings, and the length of its typed text, are in `pipeline.settings`.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")

    upload_mb: float = Field(2500, gt=0, description="the size of an upload")
    unpacked_mb: float = Field(6000, gt=0, description="the unpacked size of an upload")
    text_mb: float = Field(500, gt=0, description="the text of one corpus")
    paste_mb: float = Field(20, gt=0, description="pasted text")
    small_file_mb: float = Field(20, gt=0, description="a pair, question or CoNLL file")
    files: int = Field(50, gt=0, description="files or topics in one corpus")
    library_items: int = Field(200, gt=0, description="items in one browser's library")
    vocabulary: int = Field(2_500_000, gt=0, description="distinct words")
    cells: int = Field(100_000_000, gt=0, description="filled cells in a co-occurrence matrix")
    request_seconds: float = Field(2, gt=0, description="the work in one request")
    request_mb: float = Field(500, gt=0, description="the memory of one request")
    reply_mb: float = Field(10, gt=0, description="the size of a reply")
    job_seconds: float = Field(3600, gt=0, description="the work in one job")
    job_mb: float = Field(4000, gt=0, description="the memory of one job")
    running_jobs: int = Field(1, gt=0, description="jobs running at once")
    queued_jobs: int = Field(16, gt=0, description="jobs waiting or running")
    disk_mb: float = Field(20_000, gt=0, description="the size of the data folder")
    cache_mb: float = Field(1000, gt=0, description="results kept in memory")
    requests_in_flight: int = Field(256, gt=0, description="requests being answered at once")
    read_only: bool = Field(False, description="turns off uploads and jobs")


class Config(BaseModel):
    """Everything that tells one server from another."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    data_dir: Path = Field(default_factory=lambda: user_data_path("glovelab", appauthor=False))
    limits: Limits = Limits()
    allow_hosts: tuple[str, ...] = ()
    """The names to answer to, besides localhost and IP addresses."""
    prefix: str = ""
    """The path to serve under, such as "/glove"."""
    job_priority: str = "idle"
    """Or "normal", for a machine whose cores are always busy, where an idle job would never run."""

    @field_validator("allow_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, hosts: object) -> object:
        return hosts.split(",") if isinstance(hosts, str) else hosts

    @field_validator("prefix")
    @classmethod
    def _clean_prefix(cls, prefix: str) -> str:
        """Return the prefix in ASGI's form: "glove/" gives "/glove", and "/" gives the empty string."""
        clean = f"/{prefix.strip('/ ')}".rstrip("/")
        if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", clean, re.ASCII):
            raise GloveLabError(f"The prefix cannot be “{prefix}”. Give a plain path, such as /glove.")
        return clean


def environment_variable(name: str) -> str:
    """Return the variable that sets a limit or a field of `Config`: cells gives GLOVELAB_CELLS."""
    return f"GLOVELAB_{name.upper()}"


def from_environment(**flags: object) -> Config:
    """Return the config that the environment's variables give. `flags` override them, unless they are None.

    Each flag is named as a limit or as a field of `Config`.
    """
    names = [*Limits.model_fields, *Config.model_fields.keys() - {"limits"}]
    given: dict[str, object] = {
        name: value for name in names if (value := os.environ.get(environment_variable(name)))
    }
    given |= {name: value for name, value in flags.items() if value is not None}
    given["limits"] = {name: given.pop(name) for name in Limits.model_fields if name in given}
    try:
        return Config.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), GloveLabError):
            raise cause from None
        variable = environment_variable(str(first["loc"][-1]))
        raise GloveLabError(f"{variable}={first['input']}: {first['msg']}.") from None


_current = ContextVar[Config]("config")


@contextmanager
def set_temporarily(variable: ContextVar[T], value: T) -> Iterator[None]:
    """Give a context variable this value inside the block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def using_config(config: Config) -> AbstractContextManager[None]:
    """Make `config` the current one inside the block."""
    return set_temporarily(_current, config)


def current_config() -> Config:
    """Return the running app's config or, for a command or the Python API, the environment's."""
    return _current.get(None) or from_environment()


def limits() -> Limits:
    return current_config().limits


def data_dir() -> Path:
    return current_config().data_dir


def format_limit(name: LimitName) -> str:
    """Return a limit with its unit: "2,500 MB"."""
    unit = {"mb": " MB", "seconds": " s"}.get(name.rpartition("_")[2], "")
    return f"{getattr(limits(), name):,.12g}{unit}"


def limit_error(name: LimitName, problem: str, *, setting: str | None = None) -> LimitError:
    """Return an error that states `problem` (whole sentences, with any advice) and then names the limit."""
    about = Limits.model_fields[name].description
    way_out = f"whoever runs the server can raise it with {environment_variable(name)}"
    if sys.platform == "emscripten":
        way_out = "for more than a browser can do, the lab says how to run GloveLab yourself"
    message = f"{problem} The limit on {about} is {format_limit(name)}; {way_out}."
    return ServerLimitError(message, setting=setting)


def require_within_limit(name: LimitName, amount: float, problem: str, *, setting: str | None = None) -> None:
    """Raise ServerLimitError if `amount`, in the limit's own unit, is past the limit."""
    if amount > getattr(limits(), name):
        raise limit_error(name, problem, setting=setting)


def require_writable() -> None:
    """Raise ReadOnlyError if the server is read-only."""
    if limits().read_only:
        raise ReadOnlyError(
            "This server is read-only: it stores no uploads and starts no jobs. "
            "To use your own text, run GloveLab on your own machine."
        )

"""The server's limits and data folder. An environment variable sets each: `cells` is GLOVELAB_CELLS."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from glovelab.errors import GloveLabError, LimitError

MB = 1_000_000

LimitName = Literal[
    "upload_mb", "unpacked_mb", "text_mb", "paste_mb", "small_file_mb", "files", "library_items",
    "vocabulary", "cells", "request_seconds", "job_seconds", "queued_jobs", "disk_mb", "cache_mb",
    "running_jobs", "requests_in_flight",
]  # fmt: skip


class ReadOnlyError(GloveLabError):
    """The server is read-only: it stores nothing and starts no jobs."""


class ServerLimitError(LimitError):
    """A request is past one of the `Limits`. The message already says which, and how to raise it."""


class Limits(BaseModel):
    """The server's limits. Each description completes the sentence "The limit on … is"."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid")

    upload_mb: float = Field(2500, gt=0, description="the size of an upload")
    unpacked_mb: float = Field(6000, gt=0, description="the unpacked size of an upload")
    text_mb: float = Field(500, gt=0, description="the text of one corpus")
    paste_mb: float = Field(20, gt=0, description="pasted text")
    small_file_mb: float = Field(20, gt=0, description="a pair, question or CoNLL file")
    files: int = Field(50, gt=0, description="files or topics in one corpus")
    library_items: int = Field(200, gt=0, description="items in one browser's library")
    vocabulary: int = Field(2_500_000, gt=0, description="distinct words")
    cells: int = Field(100_000_000, gt=0, description="filled cells in a table")
    request_seconds: float = Field(2, gt=0, description="the work in one request")
    job_seconds: float = Field(3600, gt=0, description="the work in one job")
    running_jobs: int = Field(1, gt=0, description="jobs running at once")
    queued_jobs: int = Field(16, gt=0, description="jobs waiting or running")
    disk_mb: float = Field(20_000, gt=0, description="the size of the data folder")
    cache_mb: float = Field(1000, gt=0, description="results kept in memory")
    requests_in_flight: int = Field(256, gt=0, description="requests being answered at once")
    read_only: bool = Field(False, description="turns off uploads and jobs")


def environment_variable(name: str) -> str:
    """Return the name of the environment variable that sets a limit."""
    return f"GLOVELAB_{name.upper()}"


_VARIABLES = {name: environment_variable(name) for name in Limits.model_fields}


def limits() -> Limits:
    """Return the limits in force, read from the environment at each call."""
    return _parse_limits(tuple(map(os.environ.get, _VARIABLES.values())))


@lru_cache(maxsize=1)
def _parse_limits(values: tuple[str | None, ...]) -> Limits:
    try:
        return Limits.model_validate(
            {name: value for name, value in zip(_VARIABLES, values, strict=True) if value}
        )
    except ValidationError as error:
        first = error.errors()[0]
        raise GloveLabError(
            f"{environment_variable(str(first['loc'][0]))}={first['input']}: {first['msg']}."
        ) from None


def format_limit(name: LimitName) -> str:
    """Return a limit with its unit: "2,500 MB"."""
    unit = {"mb": " MB", "seconds": " s"}.get(name.rpartition("_")[2], "")
    return f"{getattr(limits(), name):,.12g}{unit}"


def limit_error(name: LimitName, problem: str, *, setting: str | None = None) -> LimitError:
    """Return an error that states `problem` (whole sentences, with any advice) and then names the limit."""
    about = Limits.model_fields[name].description
    return ServerLimitError(
        f"{problem} The limit on {about} is {format_limit(name)}; whoever runs the server can raise it with "
        f"{environment_variable(name)}.",
        setting=setting,
    )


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


def data_dir() -> Path:
    """Return the data folder: GLOVELAB_DATA_DIR, or else the platform's folder for the user's data."""
    return Path(os.environ.get("GLOVELAB_DATA_DIR") or user_data_path("glovelab", appauthor=False))

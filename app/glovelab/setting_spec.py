"""How a setting is declared: as a dataclass field, with its help, aliases, range and defaults.

Flags and Python keywords are made from these declarations. `pipeline.settings` makes URL parameters of
some, and a test compares the table in docs/training.md with them.
"""

import math
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from typing import Any, Literal, Self, TypeVar, get_args, get_origin

from glovelab.arguments import briefly, is_iterable
from glovelab.errors import GloveLabError

T = TypeVar("T")

Preset = Literal["essay", "large", "plain", "tuned", "long"]
"""A set of defaults.

    essay  the page's, and `train`'s for a small text
    large  the page's for a large corpus
    plain  those of the C program's demo, for `train --plain` and `count`
    tuned  `train`'s, chosen by measured quality on real text: see docs/speed.md
    long   the same, for a text of millions of words
"""


@dataclass(frozen=True)
class SettingSpec:
    """One declared setting. `setting` explains its fields."""

    help: str
    defaults: Mapping[Preset, Any]
    aliases: tuple[str, ...]
    gt: float | None
    ge: float | None
    le: float | None
    extension: bool
    name: str = ""
    type: Any = None

    def checked(self, value: Any) -> Any:
        """Return the value as a plain Python one, or raise an error that says what it must be."""
        if self.type is bool:
            return checked_boolean(self.name, value)
        if get_origin(self.type) is Literal:
            choices = get_args(self.type)
            require_setting(
                self.name, value, isinstance(value, str) and value in choices, " or ".join(choices)
            )
            return value
        if self.type is float:
            require_setting(self.name, value, isinstance(value, Real), "a number")
            value = math.inf if isinstance(value, int) and abs(value) > sys.float_info.max else float(value)
        else:
            require_setting(self.name, value, isinstance(value, Integral), "a whole number")
            value = int(value)
        if self.gt is not None:
            require_setting(self.name, value, self.gt < value < math.inf, f"a number above {self.gt}")
        elif self.ge is not None and self.le is not None:
            require_setting(self.name, value, self.ge <= value <= self.le, f"from {self.ge} to {self.le}")
        elif self.ge is not None:
            require_setting(self.name, value, self.ge <= value < math.inf, f"at least {self.ge}")
        return value

    def format_default(self, preset: Preset) -> str:
        """Return a preset's default as the help and the manual print it."""
        return format_setting(self.defaults[preset])


def format_setting(value: object) -> str:
    """Return a setting's value as prose has it: True gives "on", and None "all"."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str("all" if value is None else value)


def format_settings(settings: Mapping[str, object]) -> str:
    """Return settings as prose has them: "reach 12, side left"."""
    return ", ".join(f"{name} {format_setting(value)}" for name, value in settings.items())


def setting(
    default: Any,
    help: str,
    *,
    aliases: tuple[str, ...] = (),
    gt: float | None = None,
    ge: float | None = None,
    le: float | None = None,
    extension: bool = False,
    **presets: Any,
) -> Any:
    """Declare a field of a `SettingGroup`.

    `default` is the essay's, and that of each `Preset` not named in `presets`, except that `long` follows
    `tuned`. The value must be greater than `gt`, or else from `ge` to `le`. An `extension` is a step that is
    not in the paper. It is off at 0, and `--plain` refuses any other value.
    """
    presets.setdefault("long", presets.get("tuned", default))
    defaults: dict[Any, Any] = dict.fromkeys(get_args(Preset), default) | presets
    return field(
        default=default, metadata={"spec": SettingSpec(help, defaults, aliases, gt, ge, le, extension)}
    )


@dataclass(frozen=True)
class SettingGroup:
    """The base of a dataclass of settings. It checks their values."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            if (value := getattr(self, name)) is not spec.defaults["essay"]:
                object.__setattr__(self, name, spec.checked(value))

    @classmethod
    @cache
    def specs(cls) -> dict[str, SettingSpec]:
        """Return the declared settings, by name."""
        return {
            each.name: replace(each.metadata["spec"], name=each.name, type=each.type)
            for each in fields(cls)
            if "spec" in each.metadata
        }

    @classmethod
    def preset(cls, preset: Preset) -> Self:
        """Return the settings at a preset's defaults."""
        return cls(**{name: spec.defaults[preset] for name, spec in cls.specs().items()})

    def as_dict(self) -> dict[str, Any]:
        """Return the value of each declared setting."""
        return {name: getattr(self, name) for name in self.specs()}


def require_setting(name: str, value: object, is_valid: bool, wanted: str) -> None:
    """Raise an error that quotes a setting's value and what is `wanted`, unless it `is_valid`."""
    if not is_valid:
        raise GloveLabError(f"{name} is {briefly(value)}, but must be {wanted}.", setting=name)


def checked_boolean(name: str, value: object) -> bool:
    """Return True or False, or raise an error for anything else, such as "false", which would be true."""
    require_setting(name, value, not is_iterable(value) and value in (True, False, None), "True or False")
    return bool(value)


def aliases_of(specs: Iterable[SettingSpec]) -> dict[str, str]:
    """Return the name of the setting that each alias stands for."""
    return {alias: spec.name for spec in specs for alias in spec.aliases}


def resolve_aliases(given: Mapping[str, T], aliases: Mapping[str, str]) -> dict[str, T]:
    """Return `given` with each alias replaced by its setting's name: {"epochs": 3} gives {"passes": 3}.

    Raise GloveLabError if one setting is given under two names.
    """
    spellings: dict[str, str] = {}
    for key in given:
        name = aliases.get(key, key)
        if spellings.setdefault(name, key) != key:
            raise GloveLabError(
                f"{spellings[name]} and {key} are two names for the same setting. Give only one.",
                setting=name,
            )
    return {name: given[key] for name, key in spellings.items()}

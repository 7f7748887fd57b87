"""What the product declares: its JSON API, its commands' flags, and its Python signatures."""

import inspect
import math
import re
from pathlib import Path

import glovelab
from tests.released.compare import all_of, none_but
from tests.released.user import run_command


def describe_api(openapi):
    """For each route in an OpenAPI document, its parameters and the fields of its replies.

    The names of the schemas are left out: they are class names, and no reply holds them.
    """
    schemas = openapi["components"]["schemas"]
    return {
        f"{method.upper()} {path}": _operation(operation, schemas)
        for path, methods in openapi["paths"].items()
        for method, operation in methods.items()
    }


def _operation(operation, schemas):
    inputs = {each["name"]: each["schema"] for each in operation.get("parameters", ())}
    required = [each["name"] for each in operation.get("parameters", ()) if each.get("required")]
    for media, content in operation.get("requestBody", {}).get("content", {}).items():
        (body,) = _options(content["schema"], schemas)
        inputs |= {f"{media} {name}": schema for name, schema in body["properties"].items()}
        required += [f"{media} {name}" for name in body.get("required", ())]
    success = next(reply for status, reply in operation["responses"].items() if status.startswith("2"))
    return {
        "parameters": {name: _parameter(schema, schemas) for name, schema in inputs.items()},
        "required": none_but(required),
        "statuses": all_of(operation["responses"]),
        "fields": all_of(_fields(success["content"]["application/json"]["schema"], schemas)),
    }


def _options(schema, schemas):
    """The alternatives that a schema allows, with references followed."""
    if "$ref" in schema:
        return _options(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    if "anyOf" in schema:
        return [option for each in schema["anyOf"] for option in _options(each, schemas)]
    return [schema]


def _parameter(schema, schemas):
    first = _options(schema, schemas)[0]
    found = {"type": first.get("type"), "default": schema.get("default")}
    if "enum" in first:
        return found | all_of(first["enum"])
    above, below = first.get("exclusiveMinimum"), first.get("exclusiveMaximum")
    return found | {
        "at least": first.get("minimum") if above is None else math.nextafter(above, math.inf),
        "at most": first.get("maximum", first.get("maxLength"))
        if below is None
        else math.nextafter(below, -math.inf),
    }


def _fields(schema, schemas, path=""):
    """Yield a line such as "neighbours[].word: string" for each value that a reply can hold."""
    options = _options(schema, schemas)
    kinds = sorted({option.get("type", "any") for option in options})
    if kinds not in (["object"], ["array"]):
        yield f"{path}: {' or '.join(kinds)}"
    for option in options:
        parts = {f"{path}.{name}".lstrip("."): each for name, each in option.get("properties", {}).items()}
        parts |= {f"{path}[{number}]": each for number, each in enumerate(option.get("prefixItems", ()))}
        parts |= {f"{path}[]": option.get("items"), f"{path}.*": option.get("additionalProperties")}
        for name, part in parts.items():
            if isinstance(part, dict):
                yield from _fields(part, schemas, name)


def accepts(command, flags):
    """Whether a command's parser takes these flags. `--help` stops it before it looks at their values."""
    return run_command([command, *(word for flag in flags for word in (flag, "1")), "--help"]).status == 0


def list_flags():
    """For each command in `glovelab --help`, the flags that its own help mentions and its parser takes."""

    def help_of(*command):
        return run_command([*command, "--help"]).stdout.decode()

    return {
        command: [
            flag
            for flag in sorted(set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", help_of(command))))
            if accepts(command, [flag])
        ]
        for command in re.findall(r"^\W ([a-z]+) ", help_of().partition("Commands")[2], re.M)
    }


def describe_python():
    """The signature of each public name, and of each public method of a public class."""
    found = {}
    for name in glovelab.__all__:
        value = getattr(glovelab, name)
        found[name] = _signature(value)
        if inspect.isclass(value):
            for member, attribute in inspect.getmembers(value):
                if not member.startswith("_") and not hasattr(ValueError, member):
                    found[f"{name}.{member}"] = _signature(attribute) if callable(attribute) else {}
    return found


def _signature(function):
    """`**options` is left out, because a signature does not list them. The recorded calls give each one."""
    named = [
        each for each in inspect.signature(function).parameters.values() if each.kind != each.VAR_KEYWORD
    ]
    in_order = [each for each in named if each.kind != each.KEYWORD_ONLY]
    single = [each for each in named if each.kind != each.VAR_POSITIONAL]
    return {
        "by position": {
            str(place): each.name if each in single else "*" for place, each in enumerate(in_order)
        },
        "by name": all_of(each.name for each in single if each.kind != each.POSITIONAL_ONLY),
        "defaults": {each.name: _default(each.default) for each in single if each.default is not each.empty},
        "required": none_but(each.name for each in single if each.default is each.empty),
    }


def _default(value):
    return "<path>" if isinstance(value, Path) else repr(value)

"""The OpenAPI schema, rearranged for a page that a person reads."""

import json
from dataclasses import dataclass
from typing import Any

Schema = dict[str, Any]

_BOUNDS = {
    "minimum": "at least {}",
    "exclusiveMinimum": "above {}",
    "maximum": "at most {}",
    "exclusiveMaximum": "below {}",
    "maxLength": "at most {} characters",
}


@dataclass(frozen=True)
class TypeDoc:
    """A type in words, with the named shapes that those words mention."""

    words: str
    shapes: tuple[str, ...] = ()


@dataclass(frozen=True)
class FieldDoc:
    """A parameter, or a field of a shape."""

    name: str
    kind: TypeDoc
    default: str
    description: str


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    summary: str
    description: str
    parameters: list[FieldDoc]
    takes_common: bool
    bodies: list[FieldDoc]
    replies: list[FieldDoc]

    @property
    def anchor(self) -> str:
        return f"{self.method.lower()}{self.path}".translate(str.maketrans("/", "-", "{}"))

    @property
    def can_be_opened(self) -> bool:
        return self.method == "GET" and all(entry.default != "required" for entry in self.parameters)


@dataclass(frozen=True)
class SchemaDoc:
    name: str
    description: str
    fields: list[FieldDoc]


@dataclass(frozen=True)
class ApiReference:
    common: list[FieldDoc]
    """The parameters that most GET routes share, which are told once."""
    groups: dict[str, list[Operation]]
    shapes: list[SchemaDoc]


def reference(schema: Schema) -> ApiReference:
    found = [(path, *pair) for path, methods in schema["paths"].items() for pair in methods.items()]
    lists = [[_parameter(p) for p in spec.get("parameters", [])] for _, _, spec in found]
    reads = sum(method == "get" for _, method, _ in found)
    distinct = dict.fromkeys(entry for entries in lists for entry in entries)
    common = [entry for entry in distinct if 2 * sum(entry in entries for entries in lists) > reads]
    groups: dict[str, list[Operation]] = {}
    for (path, method, spec), entries in zip(found, lists, strict=True):
        takes_common = bool(common) and {entry.name for entry in common} <= {entry.name for entry in entries}
        operation = Operation(
            method.upper(),
            path,
            spec.get("summary", ""),
            spec.get("description", ""),
            [entry for entry in entries if not (takes_common and entry in common)],
            takes_common,
            [FieldDoc(media, body, "", "") for media, body in _contents(spec.get("requestBody", {})).items()],
            [_reply(status, reply) for status, reply in spec["responses"].items()],
        )
        groups.setdefault(spec.get("tags", ["other"])[0], []).append(operation)
    shapes = schema.get("components", {}).get("schemas", {})
    groups = dict(sorted(groups.items(), key=lambda group: -len(group[1])))
    return ApiReference(common, groups, [_shape(name, shape) for name, shape in shapes.items()])


def kind(schema: Schema) -> TypeDoc:
    """{"type": "integer", "minimum": 1} gives "integer, at least 1"."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return TypeDoc(name, (name,))
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return _joined("{}", " or ", options)
    if "enum" in schema or "const" in schema:
        return TypeDoc(" or ".join(map(json.dumps, schema.get("enum") or [schema["const"]])))
    if "prefixItems" in schema:
        return _joined("[{}]", ", ", schema["prefixItems"])
    if "items" in schema:
        return _joined("list of {}", "", [schema["items"]])
    if isinstance(schema.get("additionalProperties"), dict):
        return _joined("names to {}", "", [schema["additionalProperties"]])
    if "properties" in schema:
        return TypeDoc(f"object with {', '.join(schema['properties'])}")
    bounds = [words.format(f"{schema[key]:,.12g}") for key, words in _BOUNDS.items() if key in schema]
    return TypeDoc(", ".join([schema.get("type", "anything"), *bounds]))


def _joined(frame: str, between: str, schemas: list[Schema]) -> TypeDoc:
    kinds = [kind(schema) for schema in schemas]
    words = frame.format(between.join(one.words for one in kinds))
    return TypeDoc(words, tuple(shape for one in kinds for shape in one.shapes))


def _entry(name: str, schema: Schema, required: bool, description: str = "") -> FieldDoc:
    default = "" if schema.get("default") is None else json.dumps(schema["default"], ensure_ascii=False)
    description = description or schema.get("description", "")
    return FieldDoc(name, kind(schema), "required" if required else default, description)


def _parameter(spec: Schema) -> FieldDoc:
    return _entry(
        spec["name"], spec.get("schema", {}), spec.get("required", False), spec.get("description", "")
    )


def _contents(spec: Schema) -> dict[str, TypeDoc]:
    return {media: kind(content.get("schema", {})) for media, content in spec.get("content", {}).items()}


def _reply(status: str, spec: Schema) -> FieldDoc:
    contents = _contents(spec)
    return FieldDoc(
        status, contents.get("application/json", TypeDoc(", ".join(contents))), "", spec["description"]
    )


def _shape(name: str, schema: Schema) -> SchemaDoc:
    fields = [_entry(field, spec, False) for field, spec in schema.get("properties", {}).items()]
    return SchemaDoc(name, schema.get("description", "" if fields else kind(schema).words), fields)
